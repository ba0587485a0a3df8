"""WordNet 3.0 as lookup tables. NLTK is slow to load it, so the tables are built once and stored in the cache."""

import json
import warnings
from bisect import bisect_left
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from eventdb.cache import get_or_create_cache_entry
from eventdb.downloads import get_wordnet_directory
from eventdb.remedies import Remedy

WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
"""WordNet's part-of-speech code for each universal part of speech that it covers."""

_CACHE_ENTRY_NAME = "wordnet-3.0-tables-2"  # Increment the suffix when the format of a table changes.
_CACHE_ENTRY_DIGEST = "9dfce8726c399222"


class WordNet:
    """The WordNet tables in `directory`. A synset is an integer: its index in the sorted synset names.

    Each table is read on first access. All are flat lists of strings, which load much faster than nested JSON.
    """

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._ancestor_cache: dict[int, dict[int, int]] = {}

    @cached_property
    def names(self) -> list[str]:
        """Each synset's name, such as `strike.n.01`."""
        return self._read_table("names")

    @cached_property
    def categories(self) -> list[str]:
        """Each synset's lexicographer file, such as `noun.act`."""
        return self._read_table("categories")

    @cached_property
    def glosses(self) -> list[str]:
        """Each synset's lemmas, definition and examples, joined by spaces."""
        return self._read_table("glosses")

    def get_parents(self, synset: int) -> list[int]:
        """Return the direct hypernyms of `synset`, including instance hypernyms."""
        return list(map(int, self._parent_rows[synset].split()))

    def has_lemma(self, lemma: str) -> bool:
        """Return whether the lower-case word or space-separated phrase `lemma` has a sense in any part of speech."""
        return lemma.replace(" ", "_") in self._lemmas

    def get_senses(self, lemma: str, pos: str) -> dict[int, int]:
        """Return the synsets of `lemma`, most frequent first, each with its count in WordNet's sense-tagged texts.

        Args:
            lemma: A word or a space-separated phrase, in any case.
            pos: A value of `WORDNET_POS`. The result is empty for any other code, and for an unknown lemma.
        """
        prefix = f"{lemma.lower().replace(' ', '_')}.{pos}\t"
        row = self._sense_rows[min(bisect_left(self._sense_rows, prefix), len(self._sense_rows) - 1)]
        if not row.startswith(prefix):
            return {}
        integers = list(map(int, row[len(prefix) :].split()))
        return dict(zip(integers[::2], integers[1::2], strict=True))

    def get_ancestors(self, synset: int) -> dict[int, int]:
        """Return `synset` and all its hypernyms, each with the length of the shortest path to it from `synset`."""
        if synset not in self._ancestor_cache:
            # Breadth-first search. The hypernym graph has a cycle, so visited synsets must be skipped.
            distances, queue = {synset: 0}, [synset]
            for child in queue:
                for parent in self.get_parents(child):
                    if parent not in distances:
                        distances[parent] = distances[child] + 1
                        queue.append(parent)
            self._ancestor_cache[synset] = distances
        return self._ancestor_cache[synset]

    def is_descendant(self, synset: int, *ancestor_names: str) -> bool:
        """Return whether the name of `synset`, or of any of its hypernyms, is one of `ancestor_names`."""
        return any(self.names[ancestor] in ancestor_names for ancestor in self.get_ancestors(synset))

    @cached_property
    def _lemmas(self) -> frozenset[str]:
        return frozenset(row.rpartition(".")[0] for row in self._sense_rows)

    @cached_property
    def _parent_rows(self) -> list[str]:
        """Each synset's direct hypernyms, joined by spaces."""
        return self._read_table("parents")

    @cached_property
    def _sense_rows(self) -> list[str]:
        """Sorted rows of the form `LEMMA.POS<tab>SYNSET COUNT SYNSET COUNT ...`."""
        return self._read_table("senses")

    def _read_table(self, name: str) -> list[str]:
        return list(json.loads((self._directory / f"{name}.json").read_bytes()))


@cache
def get_wordnet() -> WordNet:
    """Return this process's `WordNet`, downloading the database and building the tables on first use.

    Raises:
        ResourceError: The download failed, or the tables could not be written.
    """
    directory = get_or_create_cache_entry(
        _CACHE_ENTRY_NAME,
        _write_tables,
        known_digest=_CACHE_ENTRY_DIGEST,
        progress_message="Preparing WordNet",
        remedy=Remedy("Check that the cache directory has free space, and retry."),
    )
    return WordNet(directory)


def _write_tables(output_directory: Path) -> Path:
    """Write each table of `WordNet` to `output_directory` as a JSON file, and return that directory."""
    database_directory = get_wordnet_directory()
    reader = open_nltk_reader(database_directory)
    synsets = sorted(reader.all_synsets(), key=lambda synset: synset.name())
    index_by_synset = {synset: index for index, synset in enumerate(synsets)}
    parent_indices = (
        sorted(index_by_synset[parent] for parent in synset.hypernyms() + synset.instance_hypernyms())
        for synset in synsets
    )
    tables = {
        "names": [synset.name() for synset in synsets],
        "categories": [synset.lexname() for synset in synsets],
        "parents": [" ".join(map(str, indices)) for indices in parent_indices],
        "glosses": [" ".join([*synset.lemma_names(), synset.definition(), *synset.examples()]) for synset in synsets],
        "senses": _build_sense_rows(reader, index_by_synset, _read_sense_counts(database_directory)),
    }
    for name, rows in tables.items():
        (output_directory / f"{name}.json").write_text(json.dumps(rows, separators=(",", ":")))
    return output_directory


def open_nltk_reader(database_directory: Path) -> Any:
    """Return NLTK's reader of the database files in `database_directory`. It takes seconds to open."""
    import nltk.data
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class StandaloneReader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """Do nothing. The base class loads a second WordNet, `version`, to map this one to."""

    nltk.data.path.append(str(database_directory))  # NLTK reads files only under these directories.
    with warnings.catch_warnings(action="ignore"):  # NLTK warns that the multilingual data is missing.
        return StandaloneReader(str(database_directory), None)


def _read_sense_counts(database_directory: Path) -> dict[str, int]:
    """Return the count in the sense-tagged texts of each sense key."""
    lines = (database_directory / "cntlist.rev").read_text().splitlines()
    return {sense_key: int(count) for sense_key, _, count in map(str.split, lines)}


def _build_sense_rows(reader: Any, index_by_synset: dict[Any, int], count_by_sense_key: dict[str, int]) -> list[str]:
    rows = []
    for pos in "nvar":
        for lemma in reader.all_lemma_names(pos):
            synset_counts = " ".join(
                f"{index_by_synset[sense.synset()]} {count_by_sense_key.get(sense.key(), 0)}"
                for sense in reader.lemmas(lemma, pos)
            )
            rows.append(f"{lemma}.{pos}\t{synset_counts}")
    return sorted(rows)
