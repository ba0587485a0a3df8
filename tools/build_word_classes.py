"""Rebuild eventdb/data/english-classes.txt: classes of nouns and verbs, place names and given names.

python tools/build_word_classes.py DATA/wikipedia

The weights of the arguments stage depend on these classes, so run tools/build_arguments.py afterwards.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans

from eventdb.documents import Document
from eventdb.formats.reader import read_inputs
from eventdb.formats.source import ReadOptions
from eventdb.models.lexicon.pretrained import PretrainedVocabulary, load_vocabulary
from eventdb.models.lexicon.vectors import compute_sense_shares
from eventdb.names import VERB_PREFIX, is_verb
from eventdb.parsing.languages.english.casing import get_usual_forms
from eventdb.parsing.languages.english.word_classes import CLASSES_PATH, MAX_PLACE_WORD_COUNT
from eventdb.parsing.languages.english.wordnet import get_wordnet

VOCABULARY = "english-1"
NOUN_CLUSTER_COUNT = 200
VERB_CLUSTER_COUNT = 120
MIN_LOCATIVE_COUNT = 2
MIN_LOCATIVE_SHARE = 0.18
MIN_WORDNET_LOCATIVE_SHARE = 0.12
ADDITIONAL_PLACES = ("u.s.", "u.s")  # WordNet's first sense is the government.
# The vocabulary has only common nouns. "March" is one, and the stage recognizes the month by its part of speech.
CALENDAR_NAMES = {
    "weekday": "monday tuesday wednesday thursday friday saturday sunday",
    "month": "january february april may june july august september october november december"
    " jan. feb. mar. apr. aug. sep. sept. oct. nov. dec.",
    "today": "yesterday today tonight tomorrow",
}
PLACE_SYNSETS = ("location.n.01", "land.n.04", "body_of_water.n.01", "geological_formation.n.01")

# A name that does not start a sentence, and the word before it.
NAME_PATTERN = re.compile(r" ([a-z]+,?) ([A-Z][a-z]+(?: [A-Z][a-z]+)*+)(?![\w'-])")


def classify_terms(vocabulary: PretrainedVocabulary, terms: list[str], cluster_count: int) -> Iterator[tuple[str, str]]:
    """Yield each of `terms` with its WordNet category and its cluster, which is named after its most frequent terms."""
    rows = np.array([vocabulary.row_by_term[term] for term in terms])
    totals = vocabulary.totals[rows]
    k_means = KMeans(cluster_count, n_init=1, max_iter=30, random_state=0)
    clusters = k_means.fit_predict(vocabulary.vectors[rows].astype(np.float32), sample_weight=np.log(totals + 2))
    lemmas = [term.removeprefix(VERB_PREFIX) for term in terms]
    members = defaultdict(list)
    for index in np.argsort(-totals, kind="stable"):
        members[clusters[index]].append(lemmas[index])
    for term, lemma, cluster in zip(terms, lemmas, clusters, strict=True):
        share_by_category: dict[str, float] = defaultdict(float)
        for synset, share in compute_sense_shares(term).items():
            share_by_category[get_wordnet().categories[synset]] += share
        category = max(share_by_category, key=share_by_category.__getitem__, default="unknown")
        yield lemma, f"{category} {'/'.join(members[cluster][:3])}"


def count_names(input_path: str) -> tuple[Counter[str], Counter[str]]:
    """Return how often each lower-cased name occurs at `input_path`, and how often it follows "in" or "near"."""
    counts: Counter[str] = Counter()
    locative_counts: Counter[str] = Counter()
    for document in read_inputs([input_path], ReadOptions(), Counter()):
        if isinstance(document, Document):
            matches = NAME_PATTERN.findall(document.text)
            counts.update(name.lower() for _, name in matches)
            locative_counts.update(name.lower() for previous, name in matches if previous in ("in", "near"))
    return counts, locative_counts


def list_instance_names() -> Iterator[tuple[str, int]]:
    """Yield each capitalized lemma of WordNet's nouns, in lower case and with spaces, and its synset."""
    wordnet = get_wordnet()
    for synset, gloss in enumerate(wordnet.glosses):
        if wordnet.categories[synset] in ("noun.location", "noun.object", "noun.person", "noun.group"):
            for word in gloss.split():  # A gloss starts with the synset's lemmas.
                if synset not in wordnet.get_senses(word, "n"):
                    break
                if word[0].isupper():
                    yield word.lower().replace("_", " "), synset


def select_places(counts: Counter[str], locative_counts: Counter[str]) -> set[str]:
    """Return WordNet's place names whose use as a place is usual, and the other names that often follow "in"."""
    wordnet, instances = get_wordnet(), set(list_instance_names())

    def is_locative(name: str, min_share: float) -> bool:
        return locative_counts[name] >= max(MIN_LOCATIVE_COUNT, min_share * counts[name])

    places = {
        name
        for name, synset in instances
        if wordnet.is_descendant(synset, *PLACE_SYNSETS)
        and (synset == next(iter(wordnet.get_senses(name, "n"))) or is_locative(name, MIN_WORDNET_LOCATIVE_SHARE))
    }
    for name in locative_counts:
        last_word = name.rpartition(" ")[2]
        senses = [
            (word, synset) for word in (name, last_word) for pos in "nvar" for synset in wordnet.get_senses(word, pos)
        ]
        if is_locative(name, MIN_LOCATIVE_SHARE) and not is_common_word(last_word) and instances.issuperset(senses):
            places.add(name)
    places.update(ADDITIONAL_PLACES)
    return {name for name in places if len(name) > 1 and len(name.split()) <= MAX_PLACE_WORD_COUNT}


def select_given_names(counts: Counter[str], places: set[str]) -> set[str]:
    """Return the words that start the names of several people in WordNet, or precede many different surnames."""
    wordnet = get_wordnet()
    names = {name for name, synset in list_instance_names() if wordnet.categories[synset] == "noun.person"}
    full_names = [name.split() for name in names if " " in name]
    surnames = {words[-1] for words in full_names if not is_common_word(words[-1])} - places
    corpus_names = [words for name in counts if len(words := name.split()) == 2 and words[1] in surnames]
    first_word_counts = Counter(words[0] for words in [*full_names, *full_names, *corpus_names])
    return {
        word
        for word, count in first_word_counts.items()
        if count >= 4 and word.isalpha() and word not in places and not is_common_word(word)
        if not wordnet.get_senses(word, "a")
    }


def is_common_word(word: str) -> bool:
    """Return whether the lower-case `word` is usually written in lower case."""
    return get_usual_forms().get(word) == word


def main(input_path: str) -> None:
    """Classify the pretrained vocabulary and the names of the documents at `input_path`, and write the list."""
    vocabulary = load_vocabulary(VOCABULARY)
    calendar_names = {name for names in CALENDAR_NAMES.values() for name in names.split()}
    nouns = [term for term in vocabulary.terms if " " not in term and term not in calendar_names]
    verbs = [term for term in vocabulary.terms if is_verb(term) and term.count(" ") == 1]
    counts, locative_counts = count_names(input_path)
    places = select_places(counts, locative_counts) - calendar_names

    words_by_class = defaultdict(list)
    for table, terms, cluster_count in ("noun", nouns, NOUN_CLUSTER_COUNT), ("verb", verbs, VERB_CLUSTER_COUNT):
        for lemma, word_class in classify_terms(vocabulary, terms, cluster_count):
            words_by_class[table, word_class].append(lemma)
    for cluster, names in CALENDAR_NAMES.items():
        words_by_class["noun", f"noun.time {cluster}"] += names.split()
    for noun in nouns:
        if derived_verbs := vocabulary.derived_terms.get(noun):
            verb = max(derived_verbs, key=vocabulary.get_total).removeprefix(VERB_PREFIX)
            if verb != noun:
                words_by_class["derivation", verb].append(noun)
    for name in places:
        is_ambiguous = is_common_word(name) or len(name) <= 2
        words_by_class["name", "ambiguous_place" if is_ambiguous else "place"].append(name)
    words_by_class["name", "given_name"] += select_given_names(counts, places) - calendar_names
    lines = (f"{table}\t{value}\t{'|'.join(sorted(words))}\n" for (table, value), words in words_by_class.items())
    Path(str(CLASSES_PATH)).write_text("".join(sorted(lines)), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
