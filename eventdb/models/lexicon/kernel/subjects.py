"""Selectional preference: if people perform a class's actions, an inanimate subject marks another sense of a verb."""

from functools import cached_property

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.models.lexicon.kernel.space import TermSpace
from eventdb.parsing.triples import Feature

# A country or a number can stand for people, as in "thousands marched".
_ANIMATE_CLASSES = ("person.n.01", "group.n.01", "location.n.01", "noun.quantity")
_MAX_INANIMATE_SHARE = 0.1
_MIN_NOUN_LENGTH = 3  # WordNet has the nouns "he", "I" and "it".
_MIN_CLASS_ANIMACY = 0.7
_MIN_SUBJECT_COUNT = 8
_MIN_AMBIGUITY = 0.9
_VETO_COUNT = 2500
_VETO_WEIGHT = -2.0


class SubjectPreferences:
    """The subjects that are evidence against an ambiguous verb of a class, as in "a rocket struck"."""

    def __init__(self, space: TermSpace) -> None:
        self._space = space

    def list_vetoes(self, row: int, member_rows: Ints) -> dict[Feature, float]:
        """Return the negative weights for the term `row`, given the terms `member_rows` of its class."""
        space = self._space
        if not space.is_verb[row] or space.ambiguities[row] < _MIN_AMBIGUITY:
            return {}
        columns, noun_rows = self._subjects
        peer_rows = member_rows[space.is_verb[member_rows] & (member_rows != row)]
        counts = space.get_counts(peer_rows)[:, columns]
        animate_counts = counts @ self._is_animate[noun_rows].astype(np.int64)
        totals = animate_counts + counts @ self._is_inanimate[noun_rows].astype(np.int64)
        is_reliable = totals >= _MIN_SUBJECT_COUNT
        # The median, because the subjects of an ambiguous peer are mostly those of its other senses.
        if is_reliable.any() and np.median(animate_counts[is_reliable] / totals[is_reliable]) >= _MIN_CLASS_ANIMACY:
            return self._vetoes
        return {}

    @cached_property
    def _is_animate(self) -> Mask:
        return self._space.compute_sense_shares(*_ANIMATE_CLASSES) > _MAX_INANIMATE_SHARE

    @cached_property
    def _is_inanimate(self) -> Mask:
        is_long = np.array([len(term) >= _MIN_NOUN_LENGTH for term in self._space.terms])
        return np.asarray((self._space.compute_sense_shares("entity.n.01") > 0) & is_long & ~self._is_animate)

    @cached_property
    def _subjects(self) -> tuple[Ints, Ints]:
        """The columns of the features whose subject is a term, and the rows of those terms."""
        space = self._space
        columns = np.flatnonzero([feature[:2] == ("head", "subject") for feature in space.features])
        rows = space.get_rows(space.features[column].other for column in columns.tolist())
        return columns[rows >= 0], rows[rows >= 0]

    @cached_property
    def _vetoes(self) -> dict[Feature, float]:
        rows = np.flatnonzero(self._is_inanimate)
        frequent_rows = rows[np.argsort(-self._space.frequencies[rows], kind="stable")[:_VETO_COUNT]]
        return {Feature("head", "subject", self._space.terms[row]): _VETO_WEIGHT for row in frequent_rows.tolist()}
