"""A lexicon as the parts of a bundle. The part names and their order are the bundle format."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import starmap

import numpy as np
import scipy

from eventdb.models.base import BundleParts
from eventdb.models.lexicon.evidence import Evidence
from eventdb.models.lexicon.kernel.model import KernelLexicon, Sense
from eventdb.models.lexicon.model import Lexicon, TermTable
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.seeds import Decision, Round, Seed
from eventdb.parsing.triples import Counts, Feature
from eventdb.provenance.versions import Version

_EVIDENCE_FIELD_BY_PART = {
    "evidence/clues": "clues",
    "evidence/bounds": "offsets",
    "evidence/clue": "clue_index",
    "evidence/strength": "strength",
    "evidence/contribution": "contribution",
}


def pack_lexicon(lexicon: Lexicon) -> BundleParts:
    """Return the parts of `lexicon`, which must have its evidence and its counts, as a loaded one does."""
    assert lexicon.evidence is not None
    assert lexicon.counts.terms
    matrix = lexicon.counts.matrix
    kernel_parts = {}
    if isinstance(lexicon, KernelLexicon):
        kernel_parts = {f"table/{name}": part for name, part in lexicon.table._asdict().items()} | {
            "senses": lexicon.senses
        }
    return (
        kernel_parts
        | {
            "terms": lexicon.counts.terms,
            "features": lexicon.counts.features,
            "counts/data": matrix.data,
            "counts/steps": np.diff(matrix.indices, prepend=0)
            % max(matrix.shape[1], 1),  # Delta coding halves the size.
            "counts/indptr": matrix.indptr,
            "seeds": lexicon.seeds,
            "rounds": lexicon.rounds,
            "scores": lexicon.scores,
            "context_weights": lexicon.context_weights,
            "decisions": [
                (*decision[:4], decision.decided_at.isoformat(), decision.class_index) for decision in lexicon.decisions
            ],
            **{part: getattr(lexicon.evidence, field) for part, field in _EVIDENCE_FIELD_BY_PART.items()},
        }
    )


def unpack_lexicon(version: Version, parts: BundleParts, *, with_evidence: bool) -> Lexicon:
    """Invert `pack_lexicon`. The evidence is the largest part, and prediction does not need it."""
    recipe, evidence = BootstrapRecipe(**version.parameters), None
    if with_evidence:
        evidence = Evidence(**{field: parts[part] for part, field in _EVIDENCE_FIELD_BY_PART.items()})
    is_kernel = recipe.method == "kernel"
    create_lexicon: Callable[..., Lexicon] = Lexicon
    if is_kernel:
        table = TermTable(*(parts[f"table/{name}"] for name in TermTable._fields))
        create_lexicon = partial(KernelLexicon, table=table, senses=list(map(Sense._make, parts["senses"])))
    lexicon = create_lexicon(
        recipe=recipe,
        counts=Counts.create_empty() if is_kernel and not with_evidence else unpack_counts(parts),
        seeds=[Seed(*values) for values in parts["seeds"]],  # Format 1 has no `class_index`.
        rounds=list(map(Round._make, parts["rounds"])),
        scores=parts["scores"],
        context_weights=parts["context_weights"],
        evidence=evidence,
        decisions=tuple(
            decision._replace(decided_at=datetime.fromisoformat(str(decision.decided_at)))
            for decision in starmap(Decision, parts["decisions"])
        ),
    )
    if lexicon.scores.shape != (len(lexicon.term_table.terms),):
        raise ValueError("it does not have one score for each term")
    return lexicon


def unpack_counts(parts: BundleParts) -> Counts:
    """Return only the training counts of a packed lexicon."""
    terms, features = parts["terms"], [Feature(*feature) for feature in parts["features"]]
    indices = parts["counts/steps"].cumsum(dtype=np.int64) % max(len(features), 1)
    csr_arrays = tuple(array.astype(np.int32) for array in (parts["counts/data"], indices, parts["counts/indptr"]))
    matrix = scipy.sparse.csr_array(csr_arrays, shape=(len(terms), len(features)))
    matrix.check_format()
    return Counts(terms, features, matrix)
