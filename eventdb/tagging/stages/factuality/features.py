"""The features from which the score is predicted: one value of each, for each event."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from eventdb.arrays import Ints, compute_offsets
from eventdb.documents import FACTUALITIES
from eventdb.parsing.languages.english.factuality.context import find_context_tokens
from eventdb.parsing.languages.english.factuality.derivation import Derivation
from eventdb.parsing.languages.english.factuality.lexicon import get_lexicon
from eventdb.parsing.languages.english.grammar import factorize_instance_attributes
from eventdb.parsing.parse import Parse
from eventdb.parsing.patterns import merge_bits
from eventdb.tagging.stages.hashed_features import Column, compute_buckets, create_token_column

_ROLES_BY_FIELD = {
    "form": (
        *("event", "subject", "auxiliary", "marker", "object", "adverb", "negation"),
        *("governor's subject", "governor's auxiliary", "adverbial clause's marker", "first word", "last word"),
        *("second previous word", "previous word", "next word", "second next word"),
        *("preceding finite verb", "preceding modal", "preceding verb", "preceding pronoun", "preceding conditional"),
    ),
    "lemma": ("event", "governor", "second governor", "main verb"),
    "tag": (
        *("event", "subject", "object", "complement", "adverbial clause"),
        *("previous word", "next word", "preceding finite verb", "preceding verb"),
    ),
    "relation": ("event",),
    "verb form": ("event", "governor", "main verb"),
}
_CHAIN_ROLES = ("event", "governor")
_CHAIN_FIELDS = ("label by rule", "context rule", "operator", "link")
_SENTENCE_CUES = ("past", "present_verb", "modal", "will", "would", "if", "question", "imperative", "negation")

FEATURE_NAMES = (
    *(f"{field} of the {role}" for field, roles in _ROLES_BY_FIELD.items() for role in roles),
    *(f"{field} of the {role}" for field in _CHAIN_FIELDS for role in _CHAIN_ROLES),
    *(f"sentence has the cue {cue}" for cue in _SENTENCE_CUES),
)
_NAME_COLUMN = Column.from_values(FEATURE_NAMES, np.arange(len(FEATURE_NAMES)))


@dataclass(frozen=True)
class Features:
    """The features of some events.

    Attributes:
        values: The values of all features, with an `index` of shape `(n_features, n_events)`.
    """

    values: Column

    def compute_buckets(self) -> Ints:
        """Return the bucket of each feature of each event, with shape `(n_features, n_events)`."""
        shape = self.values.index.shape
        names = _NAME_COLUMN.select(_NAME_COLUMN.index.repeat(shape[1]))
        values = Column(self.values.values, self.values.value_hashes, self.values.index.ravel())
        return compute_buckets({"name": names, "value": values}, (("name", "value"),)).reshape(shape)

    def format_feature(self, feature_index: int, event_index: int) -> str:
        """Return one feature of one event, such as `form of the auxiliary: will`."""
        value = self.values.values[self.values.index[feature_index, event_index]]
        return f"{FEATURE_NAMES[feature_index]}: {value or '(none)'}"


def extract_features(parse: Parse, derivation: Derivation) -> Features:
    """Return the features of the events of `derivation`, in the order of `FEATURE_NAMES`."""
    tokens_by_role = find_context_tokens(parse, derivation)
    tokens = {field: np.array([tokens_by_role[role] for role in roles]) for field, roles in _ROLES_BY_FIELD.items()}
    columns = [
        *(create_token_column(parse, field, tokens[field]) for field in ("form", "lemma", "tag", "relation")),
        _build_verb_form_column(parse, tokens["verb form"]),
        *_build_rule_columns(parse, derivation),
    ]
    return Features(_stack_columns(columns))


def _stack_columns(columns: list[Column]) -> Column:
    """Return one column of all the values of `columns`, whose index is theirs, concatenated along the first axis."""
    offsets = compute_offsets([len(column.values) for column in columns[:-1]]).tolist()
    return Column(
        list(chain.from_iterable(column.values for column in columns)),
        np.concatenate([column.value_hashes for column in columns]),
        np.concatenate([column.index + offset for column, offset in zip(columns, offsets, strict=True)]),
    )


def _build_verb_form_column(parse: Parse, tokens: Ints) -> Column:
    """Return the tense, aspect and polarity of `tokens`, in which -1 is a missing token."""
    is_used = np.zeros(len(parse) + 1, bool)
    is_used[tokens] = True
    instances, instance_index = factorize_instance_attributes(parse, is_used[:-1].nonzero()[0])
    index = np.append(instance_index, len(instances))[is_used.cumsum()[tokens] - 1]
    return Column.from_values([*("{tense} {aspect} {polarity}".format_map(item) for item in instances), ""], index)


def _build_rule_columns(parse: Parse, derivation: Derivation) -> list[Column]:
    """Return the columns of `_CHAIN_FIELDS`, and then that of `_SENTENCE_CUES`."""
    chain_tokens = derivation.tokens[: len(_CHAIN_ROLES)]
    cues_by_sentence = merge_bits(parse.sentence_index, derivation.cues.bits, len(parse.sentence_offsets))
    cue_bits = np.array([[get_lexicon().patterns.bits[cue]] for cue in _SENTENCE_CUES])
    indices = [
        derivation.label_index[: len(_CHAIN_ROLES)],
        derivation.context_index[: len(_CHAIN_ROLES)],
        derivation.operator_index[: len(_CHAIN_ROLES)],
        derivation.governors.link_index[chain_tokens],
        np.sign(cues_by_sentence[parse.sentence_index[chain_tokens[0]]] & cue_bits),
    ]
    lexicon = get_lexicon()
    vocabularies = [FACTUALITIES, lexicon.contexts.names, lexicon.operators.names, lexicon.links, ("no", "yes")]
    return list(map(Column.from_constants, map(tuple, vocabularies), indices))
