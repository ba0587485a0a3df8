"""The evidence for a recogniser's score of a word or a mention. Only the weights of its features are read."""

import numpy as np
from sqlalchemy import Connection

from eventdb.arrays import Ints
from eventdb.documents import Token
from eventdb.models.explanations import MAX_EVIDENCE_ROWS, EvidenceRow, Explanation, sum_contributions
from eventdb.models.linear.concepts import ConceptVocabulary
from eventdb.models.linear.keys import FeatureName, unpack_keys
from eventdb.models.linear.model import extract_weighted_features
from eventdb.models.linear.recipe import TrainRecipe
from eventdb.models.linear.repository import get_tree_path
from eventdb.models.linear.senses import get_first_sense
from eventdb.models.linear.storage import load_feature_weights
from eventdb.models.linear.vectors import LEXICON_SCORE_SLOT, NOUN_VECTOR_SLOT
from eventdb.models.linear.weights import EVENT_COLUMN, FIRST_CLASS_COLUMN
from eventdb.parsing.parse import Parse
from eventdb.parsing.spans import Spans
from eventdb.provenance.versions import Version
from eventdb.rows import Rows


def explain_term(connection: Connection, version: Version, term: str) -> Explanation:
    """Return the weights of the context-free features of `term`: as a noun, or as a verb if WordNet has only that."""
    is_verb = get_first_sense(f"{term}/n") < 0 <= get_first_sense(f"{term}/v")
    pos, tag = ("VERB", "VB") if is_verb else ("NOUN", "NN")
    parse = Parse.from_sentences([(term, [[Token(0, len(term), term, pos, tag, 0, "")]])])
    vocabulary = ConceptVocabulary()
    _, keys = extract_weighted_features(parse, np.array([0]), TrainRecipe(**version.parameters), vocabulary)
    _, slots, _ = unpack_keys(keys)
    keys = keys[np.isin(slots, vocabulary.get_ids(["", LEXICON_SCORE_SLOT, NOUN_VECTOR_SLOT]))]
    weights = _FeatureWeights(connection, version, vocabulary, keys, with_tree_paths=True)
    evidence = weights.list_evidence(keys, weights.predict_class(), MAX_EVIDENCE_ROWS)
    note = f"This is the {pos.lower()} alone, without any sentence. For a complete decision, explain a stored mention."
    return Explanation(str(version), term, None, sum_contributions(evidence), Rows(evidence), notes=[note])


def explain_spans(
    connection: Connection, version: Version, parse: Parse, spans: Spans, max_rows: int, *, with_tree_paths: bool
) -> list[Rows[EvidenceRow]]:
    """Return, for each span, its `max_rows` features with the largest weights, the remainder, and its token vector."""
    vocabulary, recipe = ConceptVocabulary(), TrainRecipe(**version.parameters)
    span_indices, keys = extract_weighted_features(parse, spans.focus_token, recipe, vocabulary)
    weights = _FeatureWeights(connection, version, vocabulary, keys, with_tree_paths=with_tree_paths)
    evidence_by_span = []
    for index, label in enumerate(spans.labels):
        evidence = weights.list_evidence(keys[span_indices == index], label, max_rows)
        if recipe.token_vectors:
            evidence.append(
                weights.create_row("vector", "the parser's token vector", label, *spans.context_scores[index])
            )
        evidence_by_span.append(Rows(evidence))
    return evidence_by_span


class _FeatureWeights:
    """The stored weights of some feature `keys`, formatted as evidence."""

    def __init__(
        self,
        connection: Connection,
        version: Version,
        vocabulary: ConceptVocabulary,
        keys: Ints,
        *,
        with_tree_paths: bool,
    ) -> None:
        self._connection = connection
        self._version = version
        self._with_tree_paths = with_tree_paths
        self._classes: list[str] = version.summary["classes"]
        self._weights_by_key = load_feature_weights(connection, version, vocabulary, np.unique(keys))
        feature_names = vocabulary.decode_keys(np.array(list(self._weights_by_key), np.int64))
        self._name_by_key = dict(zip(self._weights_by_key, feature_names, strict=True))

    def predict_class(self) -> str:
        """Return the class with the highest total weight over all keys."""
        class_scores = np.sum(list(self._weights_by_key.values()), axis=0)[FIRST_CLASS_COLUMN:]
        return self._classes[int(class_scores.argmax())]

    def list_evidence(self, keys: Ints, label: str, max_rows: int) -> list[EvidenceRow]:
        """Return the `max_rows` of `keys` with the largest weights for an event and for `label`, and the remainder."""
        class_column = FIRST_CLASS_COLUMN + self._classes.index(label)
        contributions = {
            key: (weights[EVENT_COLUMN], weights[class_column])
            for key in keys.tolist()
            if (weights := self._weights_by_key.get(key))
        }
        ranked_keys = sorted(
            contributions, key=lambda key: (-sum(map(abs, contributions[key])), str(self._name_by_key[key]))
        )
        evidence = [
            self.create_row("feature", self._name_by_key[key], label, *contributions[key])
            for key in ranked_keys[:max_rows]
        ]
        if remainder := [contributions[key] for key in ranked_keys[max_rows:]]:
            evidence.append(
                self.create_row("feature", f"({len(remainder)} other features)", label, *np.sum(remainder, axis=0))
            )
        return evidence

    def create_row(
        self, kind: str, name: FeatureName | str, label: str, event_contribution: float, class_contribution: float
    ) -> EvidenceRow:
        """Return one row of evidence. Only a `FeatureName` has a path in the tree."""
        row: EvidenceRow = {
            "kind": kind,
            "evidence": str(name),
            "contribution": float(event_contribution),
            "class": label,
            "class_contribution": float(class_contribution),
        }
        if self._with_tree_paths:
            path = get_tree_path(self._connection, self._version, name) if isinstance(name, FeatureName) else []
            row["tree_path"] = " > ".join(["root", *path[:-1]]) if path else ""
        return row
