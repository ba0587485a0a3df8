"""What the package knows of English nouns and verbs before it sees a corpus. `tools/build_vocabulary.py` builds it."""

from collections import defaultdict
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eventdb.arrays import Floats, Ints, Sparse
from eventdb.models.lexicon.archives import Archive
from eventdb.parsing.triples import Counts, Feature

QUANTIZATION_SCALE = 200
"""A component of a unit vector is stored as an `int8`, multiplied by this."""
MEANING_COLUMNS = slice(0, 192)
"""The unit vector that combines three pretrained embeddings. It is whitened, so it separates narrow classes."""
DEPENDENCY_COLUMNS = slice(192, 256)
"""The unit vector of a term's contexts in Wikipedia. Its leading components separate broad classes, such as events."""


class PretrainedVocabulary:
    """The content of one immutable data file. The rows of each matrix are `terms`."""

    def __init__(self, path: Path) -> None:
        self._archive = Archive(path)

    @cached_property
    def terms(self) -> list[str]:
        """The nouns and verbs, sorted."""
        return list(self._archive.read_json("terms"))

    @cached_property
    def row_by_term(self) -> dict[str, int]:
        """The index of each of `terms`."""
        return dict(zip(self.terms, range(len(self.terms)), strict=True))

    @cached_property
    def description(self) -> dict[str, Any]:
        """The `SnapshotDescription` of the text that was counted."""
        return dict(self._archive.read_json("description"))

    @cached_property
    def features(self) -> list[Feature]:
        """The columns of the counts."""
        return list(map(Feature._make, self._archive.read_json("features")))

    @cached_property
    def repeated_counts(self) -> Sparse:
        """The triple counts that are 2 or more. They are a minority of the entries, and so are fast to read."""
        return self._archive.read_sparse("repeated_counts")

    def read_counts(self) -> Counts:
        """Return all triple counts, which are those of the corpus `starter`. A few terms have none."""
        return Counts(self.terms, self.features, self.repeated_counts + self._archive.read_sparse("single_counts"))

    @cached_property
    def totals(self) -> Ints:
        """The triple count of each term."""
        return self._archive.read_array("totals")

    @cached_property
    def ambiguities(self) -> Floats:
        """The entropy of each term's senses in WordNet, in nats: 0 for "sword", and over 2 for "to give"."""
        return self._archive.read_array("ambiguities")

    @cached_property
    def vectors(self) -> NDArray[np.int8]:
        """The quantized `MEANING_COLUMNS` and `DEPENDENCY_COLUMNS`."""
        return self._archive.read_array("vectors")

    @cached_property
    def wordnet_names(self) -> list[str]:
        """The hypernym or lexicographer file of each column of `wordnet_classes`."""
        return list(self._archive.read_json("wordnet_names"))

    @cached_property
    def wordnet_classes(self) -> Sparse:
        """The percentage of each term's senses that lie under each of `wordnet_names`."""
        return self._archive.read_sparse("wordnet_classes")

    @cached_property
    def derived_terms(self) -> dict[str, list[str]]:
        """The verbs that are derivationally related to each noun of an action, and the converse."""
        terms_by_term: dict[str, list[str]] = defaultdict(list)
        for noun, verb in self._archive.read_json("derivations"):
            terms_by_term[noun].append(verb)
            terms_by_term[verb].append(noun)
        return dict(terms_by_term)

    @cached_property
    def verb_by_inflection(self) -> dict[str, str]:
        """The term of each inflected verb, such as "to strike" for "struck"."""
        return dict(self._archive.read_json("inflections"))

    def get_total(self, term: str) -> int:
        """Return the triple count of `term`, which is at least 1 if it is known."""
        return max(int(self.totals[self.row_by_term[term]]), 1) if term in self.row_by_term else 0


def get_vocabulary_path(name: str) -> Path:
    """Return the data file of the vocabulary `name`."""
    return Path(str(files("eventdb.data") / f"{name}.npz"))


@cache
def load_vocabulary(name: str) -> PretrainedVocabulary:
    """Return this process's instance of the vocabulary `name`."""
    return PretrainedVocabulary(get_vocabulary_path(name))


def quantize_vectors(vectors: NDArray[Any]) -> NDArray[np.int8]:
    """Return `vectors` in the stored form."""
    return np.asarray(np.clip(np.rint(vectors * QUANTIZATION_SCALE), -127, 127), np.int8)
