"""The usual capitalization of English words, and its restoration in upper-case text, which the parser misreads."""

import re
from functools import cache
from importlib.resources import files

_MIN_KNOWN_SHARE = 0.8
_MIN_INTERNAL_RUN_LENGTH = 3

_UPPER_CASE_PAIR_PATTERN = re.compile(r"[A-Z][A-Z]\S{0,3} (?:\S++ )?[A-Z][A-Z]")
# Consecutive whitespace-delimited words that have no lower-case letter, starting at one that has a capital.
_UPPER_CASE_RUN_PATTERN = re.compile(r"(?<!\S)(?=[^\sa-z]*?[A-Z])[^\sa-z]++(?!\S)(?: [^\sa-z]++(?!\S))*")
_WORD_PATTERN = re.compile(r"(?:[A-Z]\.){2,}|[^\W\d_]+(?:'[^\W\d_]+)?")
_SENTENCE_START_PATTERN = re.compile(r"""(?:\A|(?<![A-Z]\.[A-Z])[.!?]["')]* |, (?=["`]))["'`(]*[a-z]""")
_CLITICS = frozenset({"s", "t", "d", "m", "ll", "re", "ve"})
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "sen", "rep", "gov", "gen", "lt", "col", "sgt", "prof"})


@cache
def get_usual_forms() -> dict[str, str]:
    """Return the usual form of each frequent word and two-word name, by its lower-case form."""
    lines = (files("eventdb.data") / "english-words.txt").read_text("utf-8").splitlines()
    return {line.lower(): line for line in lines}


def restore_case(paragraph: str) -> str:
    """Return `paragraph` with ordinary capitalization in its upper-case phrases. An acronym on its own is kept."""
    if not _UPPER_CASE_PAIR_PATTERN.search(paragraph):
        return paragraph
    return _UPPER_CASE_RUN_PATTERN.sub(_restore_run, paragraph)


def _restore_run(run: re.Match[str]) -> str:
    text, forms = run[0], get_usual_forms()
    words = [word.lower() for word in _WORD_PATTERN.findall(text)]
    is_whole_paragraph = len(text) == len(run.string)
    if not is_whole_paragraph and sum(len(word) > 1 for word in words) < _MIN_INTERNAL_RUN_LENGTH:
        return text
    restored_words = [_restore_word(word) for word in words]
    is_known = [word.partition("'")[0] in forms or word.endswith(".") for word in words]
    if sum(is_known) < _MIN_KNOWN_SHARE * len(words):  # Perhaps another language, whose words must not become names.
        restored_words = [word if flag else word.upper() for word, flag in zip(restored_words, is_known, strict=True)]
    for index in range(len(words) - 1):
        if name := forms.get(f"{words[index]} {words[index + 1]}"):
            restored_words[index : index + 2] = name.split()
    iterator = iter(restored_words)
    restored = _WORD_PATTERN.sub(lambda _: next(iterator), text)
    starts_sentence = run.start() == 0 or not run.string[run.start() - 2].isalpha()
    restored = _SENTENCE_START_PATTERN.sub(
        lambda match: match[0].upper() if match.start() or starts_sentence else match[0], restored
    )
    return restored if len(restored) == len(text) else text  # The lower case of `İ` is two characters.


def _restore_word(word: str) -> str:
    """Return the usual form of the lower-case `word`. An unknown word is a name, unless its suffix is a verb's."""
    stem, apostrophe, suffix = word.partition("'")
    if word.endswith("."):
        return word if word in ("a.m.", "p.m.") else word.upper()
    if suffix == "t":
        return word
    if stem in _TITLES:
        return word.capitalize()
    is_inflected = len(stem) > 5 and stem.endswith(("ed", "ing", "tion", "tions", "ly"))
    form = get_usual_forms().get(stem) or (stem if is_inflected else stem.capitalize())
    if apostrophe and suffix not in _CLITICS:
        return word.title()
    return f"{form}{apostrophe}{suffix}"
