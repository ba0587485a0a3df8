"""The features of events and of their candidates. The names of the columns appear in explanations."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from eventdb.arrays import Ints, factorize
from eventdb.parsing.languages.english.compounds import find_particles
from eventdb.parsing.languages.english.content_tree import ContentTree
from eventdb.parsing.languages.english.names import Names
from eventdb.parsing.languages.english.word_classes import CACHED_WORD_COUNT, classify_word, get_word_classes
from eventdb.parsing.parse import Parse, Word
from eventdb.tagging.stages.arguments.candidates import Candidates, PathTrie
from eventdb.tagging.stages.hashed_features import Column, Template, create_token_column, select_words

EVENT_TEMPLATES: tuple[Template, ...] = (
    ("event",),
    ("event_category",),
    ("event_cluster",),
    ("event_tag",),
    ("event_dependents",),
    ("event_voice",),
    ("event_relation",),
    ("event_marker",),
    ("event_governor",),
    ("event", "event_particle"),
)
"""The features that all candidates of an event share."""
CANDIDATE_TEMPLATES: tuple[Template, ...] = (
    ("path",),
    ("last_step",),
    ("word",),
    ("category",),
    ("cluster",),
    ("tag",),
    ("marker",),
    ("dependents",),
    ("distance",),
    ("previous_word",),
    ("next_tag",),
    ("via",),
    ("via_category",),
    ("via_cluster",),
    ("via_dependents",),
    ("path", "event_voice"),
    ("path", "event_dependents"),
    ("path", "via"),
    ("last_step", "category"),
    ("marker", "category"),
    ("event", "last_step", "marker"),
    ("event", "function"),
    ("event_cluster", "function"),
)
"""The features of one candidate. `via` is the word before it on the path, such as a control or support verb."""

PLACE_CATEGORY = "place"

_RELATIONS_BY_DEPENDENT = {
    "subject": ("nsubj", "csubj", "nsubjpass", "csubjpass"),
    "object": ("dobj",),
    "clause": ("ccomp",),
    "complement": ("xcomp", "oprd", "acomp", "attr"),
    "possessor": ("poss",),
    "compound": ("compound",),
}
_DEPENDENTS = (*_RELATIONS_BY_DEPENDENT, "of-phrase", "relative-subject", "relative-object")
_DISTANCE_BOUNDS = (-12, -6, -3, -2, -1, 0, 2, 3, 4, 7, 13)
_DISTANCES = (
    f"under {_DISTANCE_BOUNDS[0]}",
    *(f"{start} to {end - 1}" for start, end in pairwise(_DISTANCE_BOUNDS)),
    f"{_DISTANCE_BOUNDS[-1]} or more",
)
_VOICES = ("noun", "other", "passive", "infinitive", "active", "participle", "gerund")
_FUNCTIONS = ("other", "subject", "object", "clause")


class FeatureColumns(NamedTuple):
    """The columns that the templates refer to, with one row for each event or for each candidate."""

    events: dict[str, Column]
    candidates: dict[str, Column]


def extract_columns(
    tree: ContentTree, names: Names, event_tokens: Ints, candidates: Candidates, trie: PathTrie
) -> FeatureColumns:
    """Return the columns of `event_tokens`, and of the `candidates` that `trie` found for them."""
    parse = tree.parse
    tokens, candidate_events = candidates.token, event_tokens[candidates.event_index]
    via_tokens = np.where(candidates.via_token == candidate_events, -1, candidates.via_token)
    governors = np.where(tree.heads[event_tokens] == event_tokens, -1, tree.heads[event_tokens])
    sentence_index = np.append(parse.sentence_index, -1)
    previous_tokens, next_tokens = (
        np.where(sentence_index[neighbours] == sentence_index[tokens], neighbours, -1)
        for neighbours in (tokens - 1, tokens + 1)
    )
    all_tokens = np.append(np.arange(len(parse)), -1)
    lemmas, tags = (create_token_column(parse, field, all_tokens) for field in ("lemma", "tag"))
    dependents = _describe_dependents(tree)
    voices = _classify_voices(tree, event_tokens)
    event_categories, event_clusters = _split_classes(*_map_words(parse, event_tokens, _classify_predicate))
    categories, clusters = _split_classes(*_classify_tokens(tree, names, np.append(tokens, via_tokens)))
    candidate_rows, via_rows = np.arange(2 * len(tokens)).reshape(2, -1)

    event_columns = {
        "event": Column.from_values(*_map_words(parse, event_tokens, _get_predicate)),
        "event_category": event_categories,
        "event_cluster": event_clusters,
        "event_tag": tags.select(event_tokens),
        "event_dependents": dependents.select(event_tokens),
        "event_voice": Column.from_constants(_VOICES, voices),
        "event_relation": Column.from_values(parse.relations, tree.relation_index[event_tokens]),
        "event_marker": lemmas.select(tree.markers[event_tokens]),
        "event_governor": lemmas.select(governors),
        "event_particle": lemmas.select(find_particles(parse)[event_tokens]),
    }
    distances = np.searchsorted(_DISTANCE_BOUNDS, tokens - candidate_events, "right")
    candidate_columns = {
        **{name: column.select(candidates.event_index) for name, column in event_columns.items()},
        "path": Column.from_constants(trie.paths, candidates.path_index),
        "last_step": Column.from_constants(trie.last_steps, candidates.path_index),
        "word": lemmas.select(tokens),
        "category": categories.select(candidate_rows),
        "cluster": clusters.select(candidate_rows),
        "tag": tags.select(tokens),
        "marker": lemmas.select(tree.markers[tokens]),
        "dependents": dependents.select(tokens),
        "distance": Column.from_constants(_DISTANCES, distances),
        "previous_word": lemmas.select(previous_tokens),
        "next_tag": tags.select(next_tokens),
        "via": lemmas.select(via_tokens),
        "via_category": categories.select(via_rows),
        "via_cluster": clusters.select(via_rows),
        "via_dependents": dependents.select(via_tokens),
        "function": Column.from_constants(_FUNCTIONS, _classify_functions(tree, candidates, voices)),
    }
    return FeatureColumns(event_columns, candidate_columns)


def _map_words(parse: Parse, tokens: Ints, get_value: Callable[[Word], str]) -> tuple[list[str], Ints]:
    """Return the distinct results of `get_value` for `tokens`, which may include -1, and each one's index in them."""
    words, index = select_words(parse, tokens)
    values, codes = factorize([*map(get_value, words), ""])
    return values, codes[index]


@lru_cache(maxsize=CACHED_WORD_COUNT)
def _get_predicate(word: Word) -> str:
    """Return the lemma of `word` or, for a noun of action, of its verb, so that the two share their weights."""
    lemma = word.lemma.lower()
    return get_word_classes().derivation.get(lemma, lemma) if word.pos == "NOUN" else lemma


@lru_cache(maxsize=CACHED_WORD_COUNT)
def _classify_predicate(word: Word) -> str:
    return get_word_classes().verb.get(_get_predicate(word)) or classify_word(word)


def _classify_tokens(tree: ContentTree, names: Names, tokens: Ints) -> tuple[list[str], Ints]:
    """Return `_map_words` of `classify_word`, except that the names of people and of places have their own classes."""
    word_classes, index = _map_words(tree.parse, tokens, classify_word)
    is_person = names.is_given_name | tree.has_dependent(names.is_given_name & tree.match_relations("compound"))
    is_person &= tree.parse.match_tokens("pos", "PROPN")
    index[is_person[tokens] & (tokens >= 0)] = len(word_classes)
    index[(names.place_starts[tokens] >= 0) & (tokens >= 0)] = len(word_classes) + 1
    return [*word_classes, "noun.person name", f"{PLACE_CATEGORY} name-of-place"], index


def _split_classes(word_classes: list[str], index: Ints) -> tuple[Column, Column]:
    """Return the columns of the categories and of the clusters of the `word_classes` at `index`."""
    categories, _, clusters = zip(*(word_class.partition(" ") for word_class in word_classes), strict=True)
    return Column.from_values(categories, index), Column.from_values(clusters, index)


def _describe_dependents(tree: ContentTree) -> Column:
    """Return the column of each token's set of `_DEPENDENTS`, with a last row for a missing token."""
    is_relative = tree.is_relative_pronoun
    masks = [
        *(tree.match_relations(*relations) & ~is_relative for relations in _RELATIONS_BY_DEPENDENT.values()),
        tree.parse.match_tokens("lemma", "of")[tree.anchors],
        is_relative & tree.match_relations(*_RELATIONS_BY_DEPENDENT["subject"]),
        is_relative & tree.match_relations("dobj"),
    ]
    bit_sets = np.zeros(len(tree.parse) + 1, np.int64)
    for bit, mask in enumerate(masks):
        bit_sets[tree.heads[mask]] |= 1 << bit
    return Column.from_constants(_list_dependent_sets(), bit_sets)


@cache
def _list_dependent_sets() -> tuple[str, ...]:
    """Return the name of each subset of `_DEPENDENTS`, by its bit set."""
    subsets = [""]
    for dependent in _DEPENDENTS:
        subsets += [f"{subset}+{dependent}".removeprefix("+") for subset in subsets]
    return tuple(subsets)


def _classify_voices(tree: ContentTree, event_tokens: Ints) -> Ints:
    """Return the index in `_VOICES` of each of `event_tokens`."""
    parse = tree.parse
    masks = [
        parse.match_tokens("pos", "NOUN", "PROPN"),
        ~parse.match_tokens("pos", "VERB", "AUX"),
        tree.has_dependent(tree.match_relations("auxpass", "nsubjpass", "agent")),
        tree.has_dependent(parse.match_tokens("tag", "TO")),
        tree.has_dependent(tree.match_relations("aux")) | ~parse.match_tokens("tag", "VBN", "VBG"),
        parse.match_tokens("tag", "VBN"),
        np.ones(len(parse), bool),
    ]
    voices: Ints = np.argmax([mask[event_tokens] for mask in masks], axis=0)
    return voices


def _classify_functions(tree: ContentTree, candidates: Candidates, voices: Ints) -> Ints:
    """Return the index in `_FUNCTIONS` that each of `candidates` would have in an active clause."""
    tokens = candidates.token
    is_passive = ((voices == _VOICES.index("passive")) | (voices == _VOICES.index("participle")))[
        candidates.event_index
    ]
    is_subject = tree.match_relations("nsubj", "nsubjpass")[tokens] | (tree.heads[candidates.via_token] == tokens)
    is_object = tree.match_relations("dobj") | tree.parse.match_tokens("lemma", "of")[tree.anchors]
    conditions = [
        (is_subject & ~is_passive) | tree.match_relations("agent", "poss")[tokens],
        is_subject | is_object[tokens],
        tree.match_relations("ccomp", "xcomp")[tokens],
    ]
    return np.select(conditions, [1, 2, 3])
