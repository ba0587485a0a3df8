"""The seed sets of a lexicon: their history, differences, examples and export."""

import csv
from pathlib import Path
from typing import Literal, TypedDict

from xopen import xopen

from eventdb import progress
from eventdb.errors import UsageError
from eventdb.files import require_replaceable
from eventdb.formats.delimited import format_csv_lines
from eventdb.formats.sink import write_csv
from eventdb.models.lexicon import repository
from eventdb.models.lexicon.repository import ReviewRow, SeedChangeRow, SeedRow
from eventdb.models.registry import LEXICON_FAMILY, require_family
from eventdb.provenance.versions import ModelReference, Version
from eventdb.remedies import Remedy
from eventdb.rows import Rows
from eventdb.services.context import ServiceContext
from eventdb.services.lookup import resolve_version


class SeedExportRow(TypedDict):
    """A `ReviewRow` with one example sentence, and an empty `decision` for the user to fill in."""

    term: str
    label: str
    decision: None
    round: int | None
    score: float
    example: str
    pos: str
    count: int
    tagged: Literal["yes", "no"]


def list_seeds(context: ServiceContext, model: ModelReference, round_number: int | None) -> Rows[SeedRow]:
    """Return every seed of `model`, or only the seed set after `round_number`."""
    version = _resolve_lexicon(context, model)
    _resolve_round(version, round_number)
    return repository.list_seed_history(context.connection, version, round_number=round_number)


def diff_seeds(
    context: ServiceContext,
    first: ModelReference,
    second: ModelReference | None,
    first_round: int | None,
    second_round: int | None,
) -> Rows[SeedChangeRow]:
    """Return the changes between two seed sets. Without `second`, both belong to `first`, by default from round 0."""
    first_version, second_version = _resolve_lexicon(context, first), _resolve_lexicon(context, second or first)
    if second is None and first_round is None:
        first_round = 0
    return repository.compare_seed_sets(
        context.connection,
        first_version,
        _resolve_round(first_version, first_round),
        second_version,
        _resolve_round(second_version, second_round),
    )


def list_seed_examples(context: ServiceContext, model: ModelReference, example_count: int) -> Rows[ReviewRow]:
    """Return the terms of `model` that are worth reviewing, each with up to `example_count` sentences."""
    version = _resolve_lexicon(context, model)
    with progress.start_task("Finding examples"):
        return repository.list_review_terms(context.connection, version, example_count)


def export_seeds(context: ServiceContext, model: ModelReference, path: str | Path | None) -> Rows[SeedExportRow]:
    """Return the terms to review in the form that a revision reads, and write them to `path` as CSV."""
    if path:
        require_replaceable(Path(path), "an export of seeds without decisions", _is_unedited_export)
    rows = Rows(
        SeedExportRow(
            term=seed["term"],
            label=seed["label"],
            decision=None,
            round=seed["round"],
            score=seed["score"],
            example=" ".join(" ".join(seed["examples"]).split()),
            pos=seed["pos"],
            count=seed["count"],
            tagged="yes" if seed["is_tagged"] else "no",
        )
        for seed in list_seed_examples(context, model, 1)
    )
    if path:
        write_csv(format_csv_lines(rows.columns, (list(row.values()) for row in rows)), Path(path))
    return rows


def _is_unedited_export(path: Path) -> bool:
    with xopen(path, "rt", encoding="utf-8-sig", errors="replace", newline="", threads=0) as stream:
        rows = csv.DictReader(stream)
        return list(rows.fieldnames or ())[:6] == list(SeedExportRow.__annotations__)[:6] and not any(
            row["decision"] for row in rows
        )


def _resolve_lexicon(context: ServiceContext, model: ModelReference) -> Version:
    return require_family(resolve_version(context, model), LEXICON_FAMILY)


def _resolve_round(version: Version, round_number: int | None) -> int:
    """Return `round_number`, or the last round if it is `None`. Raises `UsageError` if `version` has no such round."""
    last_round: int = version.summary["rounds"]
    if round_number is not None and not 0 <= round_number <= last_round:
        raise UsageError(f"{version} has no round {round_number}.", Remedy(f"Choose a round from 0 to {last_round}."))
    return last_round if round_number is None else round_number
