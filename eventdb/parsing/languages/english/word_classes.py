"""Semantic classes of English words, and names of places and people. `tools/build_word_classes.py` builds the list."""

from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from eventdb.parsing.parse import Word

CLASSES_PATH = files("eventdb.data") / "english-classes.txt"
"""Each line has a table's name, a value, and the lower-case words with that value, which `|` separates."""
MAX_PLACE_WORD_COUNT = 3
CACHED_WORD_COUNT = 16_384
TIME_CATEGORY = "noun.time"
YEAR_CLASS = f"{TIME_CATEGORY} year"
UNKNOWN_CLUSTER = "unknown-noun"

_NAME_CATEGORIES = (TIME_CATEGORY, "noun.group", "noun.person")  # Those that a word keeps when it ends a name.


class WordClasses(NamedTuple):
    """Tables by lower-case word.

    Attributes:
        noun: A lemma's WordNet category and its cluster of similar words, such as `noun.act attack/raid/assault`.
        verb: The same for a verb.
        derivation: The verb of a noun of action, if it is spelled differently: `die` for `death`.
        name: `given_name`, `place`, or `ambiguous_place` for a place name that is also a common word.
        first_place_words: The first word of each place name of several words.
        last_place_words: The last word of each.
    """

    noun: dict[str, str]
    verb: dict[str, str]
    derivation: dict[str, str]
    name: dict[str, str]
    first_place_words: set[str]
    last_place_words: set[str]


@cache
def get_word_classes() -> WordClasses:
    """Return this process's tables."""
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    for line in CLASSES_PATH.read_text("utf-8").splitlines():
        table, value, words = line.split("\t")
        tables[table] |= dict.fromkeys(words.split("|"), value)
    places = [name.split() for name in tables["name"] if " " in name]
    return WordClasses(
        **tables, first_place_words={words[0] for words in places}, last_place_words={words[-1] for words in places}
    )


@lru_cache(maxsize=CACHED_WORD_COUNT)
def classify_word(word: Word) -> str:
    """Return the category and the cluster of `word`, with a space between them. Its part of speech is the default."""
    lemma = word.lemma.lower()
    if word.pos in ("VERB", "AUX"):
        return get_word_classes().verb.get(lemma, "VERB VERB")
    if word.pos == "NUM" and len(lemma) == 4 and "1600" <= lemma < "2100" and lemma.isdigit():
        return YEAR_CLASS
    if word.pos not in ("NOUN", "PROPN"):
        return f"{word.pos} {word.pos}"
    word_class = get_word_classes().noun.get(lemma, f"NOUN {UNKNOWN_CLUSTER}")
    if word.pos == "NOUN" or word_class.startswith(_NAME_CATEGORIES):
        return word_class
    return f"{TIME_CATEGORY} month" if lemma == "march" else f"name {word_class.partition(' ')[2]}"
