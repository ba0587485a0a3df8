"""The revision of a lexicon: a user's verdicts on its seeds, and the child version that applies them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from eventdb.documents import Problem
from eventdb.errors import InputError
from eventdb.formats.delimited import read_rows, unescape_cell
from eventdb.formats.discovery import open_sources
from eventdb.formats.source import ReadOptions, UnreadableError
from eventdb.models.base import FitResult, TrainingSpec
from eventdb.models.lexicon import repository
from eventdb.models.lexicon.dataset import TrainingData, read_dataset
from eventdb.models.lexicon.kernel.dataset import KernelData
from eventdb.models.lexicon.kernel.seeds import resolve_word
from eventdb.models.lexicon.model import Lexicon
from eventdb.models.lexicon.recipe import BootstrapRecipe, Side
from eventdb.models.lexicon.seeds import Decision, Seed
from eventdb.models.lexicon.trainer import fit_version
from eventdb.names import NOUN_SUFFIX, VERB_PREFIX, is_verb
from eventdb.parsing.passages import normalize_text
from eventdb.provenance.repository import get_inputs
from eventdb.provenance.versions import Version
from eventdb.remedies import Command, Remedy

REVISED_PARENT_ROLE = "revises"

_ACCEPT_WORDS = ("accept", "accepted", "a", "yes", "y", "keep")
_REJECT_WORDS = ("reject", "rejected", "r", "no", "n", "drop")


@dataclass(frozen=True)
class RevisionRequest:
    """A user's verdicts.

    Attributes:
        accept: Seeds to accept, each as `TERM` or `TERM=LABEL`.
        reject: Seeds to reject, in the same form.
        path: An edited seed export with further verdicts, or `None`.
        encoding: The encoding of `path`, by default UTF-8.
    """

    accept: Sequence[str] = ()
    reject: Sequence[str] = ()
    path: Path | None = None
    encoding: str | None = None


class _Entry(NamedTuple):
    """A verdict as the user wrote it. `accepted` is `None` for a row of a file with no decision."""

    word: str
    side: Side | None
    """`None` if the user gave no label. It then defaults to the term's class, and is ambiguous for a negative seed."""
    accepted: bool | None
    is_new_row: bool = False
    pos: str = ""
    """The lower-case part of speech, if the user or an export stated it."""


class _Verdict(NamedTuple):
    term: str
    side: Side
    accepted: bool


def fit_revision(
    connection: Connection, parent: Version, request: RevisionRequest, decided_by: str
) -> tuple[TrainingSpec, FitResult[Lexicon]]:
    """Bootstrap again on the inputs of `parent`, with its decisions and the new verdicts in `request`.

    Raises:
        InputError: There is no verdict, or one is invalid, ambiguous or contradictory.
    """
    recipe = BootstrapRecipe(**parent.parameters)
    entries = _read_entries(request.path, request.encoding, recipe) if request.path else []
    entries += [_parse_argument(argument, recipe, accepted=True) for argument in request.accept]
    entries += [_parse_argument(argument, recipe, accepted=False) for argument in request.reject]
    spec = TrainingSpec(parent.parameters, get_inputs(connection, parent), parent.parser, {REVISED_PARENT_ROLE: parent})
    data = read_dataset(connection, spec)
    verdicts = _resolve_entries(connection, parent, recipe, data, entries)
    decided_at = datetime.now(UTC)
    decision_by_term = {decision.term: decision for decision in repository.list_decisions(connection, parent)}
    for term, side, accepted in verdicts:
        positive, class_index = recipe.parse_side(side)
        decision_by_term[term] = Decision(term, positive, accepted, decided_by, decided_at, class_index)
    spec = replace(spec, parameters=_apply_verdicts(recipe, verdicts).to_json())
    result = fit_version(connection, spec, data)
    return spec, replace(result, model=replace(result.model, decisions=tuple(sorted(decision_by_term.values()))))


def _get_sides(recipe: BootstrapRecipe) -> dict[str, Side | None]:
    """Return the side of each valid upper-case label."""
    class_sides = {label.upper(): _get_class_side(recipe, index) for index, label in enumerate(recipe.labels)}
    return {**class_sides, recipe.complement_label.upper(): False, "": None}


def _get_class_side(recipe: BootstrapRecipe, class_index: int) -> Side:
    return recipe.labels[class_index] if recipe.classes else True


def _format_valid_labels(recipe: BootstrapRecipe) -> str:
    return " or ".join(filter(None, _get_sides(recipe)))


def _parse_argument(argument: str, recipe: BootstrapRecipe, *, accepted: bool) -> _Entry:
    word, _, label = argument.rpartition("=") if "=" in argument else (argument, "", "")
    label, sides = label.strip().upper(), _get_sides(recipe)
    if label not in sides:
        raise InputError(f"In '{argument}', the label must be {_format_valid_labels(recipe)}.")
    if not (word := normalize_text(word).lower()):
        raise InputError(f"'{argument}' has no term.")
    return _Entry(word.removesuffix(NOUN_SUFFIX), sides[label], accepted, pos="noun" * word.endswith(NOUN_SUFFIX))


def _read_entries(path: Path, encoding: str | None, recipe: BootstrapRecipe) -> list[_Entry]:
    entries = []
    with open_sources(path, ReadOptions(encoding=encoding), Counter()) as (source, *_):
        try:
            _, rows = read_rows(source, "term", Remedy("Edit a file that ", Command("seeds export"), " wrote."))
            for row in rows:
                if isinstance(row, Problem):
                    raise row.to_error()
                entries.append(_parse_row(row.line, row.cells, recipe))
        except UnreadableError as error:
            raise source.create_problem(error).to_error() from None
    return [entry for entry in entries if entry.word]


def _parse_row(line: int, cells: Mapping[str, str], recipe: BootstrapRecipe) -> _Entry:
    word, label, decision, pos = (
        normalize_text(unescape_cell(cells.get(name, ""))).lower() for name in ("term", "label", "decision", "pos")
    )
    sides = _get_sides(recipe)
    if label.upper() not in sides or decision not in ("", *_ACCEPT_WORDS, *_REJECT_WORDS):
        raise UnreadableError(
            f"the label must be {_format_valid_labels(recipe)}, and the decision accept, reject or empty", line
        )
    if word and pos == "verb" and not is_verb(word):
        word = VERB_PREFIX + word
    accepted = decision not in _REJECT_WORDS if decision else None
    return _Entry(word, sides[label.upper()], accepted, not (cells.get("round") or cells.get("score")), pos)


def _resolve_entries(
    connection: Connection, parent: Version, recipe: BootstrapRecipe, data: TrainingData, entries: Sequence[_Entry]
) -> list[_Verdict]:
    """Return one term, side and acceptance for each term with a verdict. A new row or a changed label is accepted."""
    class_index_by_term = repository.find_class_indices(
        connection, parent, [term for entry in entries for term in (entry.word, _resolve_word(entry, recipe, data))]
    )
    seed_by_term = {seed.term: seed for seed in repository.list_seeds(connection, parent) if seed.sign}
    verdict_by_term: dict[str, _Verdict] = {}
    for entry in entries:
        term = _resolve_word(entry, recipe, data)
        seed, class_index = seed_by_term.get(term), class_index_by_term.get(term)
        class_side = _get_class_side(recipe, class_index or 0)
        if entry.accepted is None and not _is_edited(entry, seed, class_side, term in dict(recipe.rejected)):
            continue
        if class_index is None and recipe.method != "kernel":
            raise InputError(f"The version has no term '{term}'.", Remedy("Check the spelling. Terms are singular."))
        accepted, is_negative_seed = entry.accepted is not False, seed is not None and not seed.positive
        needs_label = entry.side is None and len(recipe.labels) > 1 and not _is_near_class(connection, parent, term)
        if needs_label or (entry.side is None and is_negative_seed):
            status = f"a {recipe.complement_label} seed" if is_negative_seed else "not in or near a class"
            raise InputError(
                f"'{term}' is {status}, so the label as which it is {'accepted' if accepted else 'rejected'} is "
                "ambiguous.",
                Remedy(
                    f"Write {term}={recipe.labels[0]} or {term}={recipe.complement_label} or, in a file, "
                    "fill in its label."
                ),
            )
        verdict = _Verdict(term, class_side if entry.side is None else entry.side, accepted)
        if verdict_by_term.setdefault(term, verdict) != verdict:
            raise InputError(f"There are two different decisions on '{term}'.", Remedy("Remove one."))
    if not verdict_by_term:
        raise InputError(
            "No seed was accepted or rejected, so no version was created.",
            Remedy("In a file, fill in the decision column."),
        )
    return [verdict_by_term[term] for term in sorted(verdict_by_term)]


def _is_near_class(connection: Connection, version: Version, term: str) -> bool:
    row = repository.find_term_score(connection, version, term)
    return row is not None and row["term"] == term and row["score"] > repository.MIN_BORDERLINE_LOG_ODDS


def _resolve_word(entry: _Entry, recipe: BootstrapRecipe, data: TrainingData) -> str:
    if not isinstance(data, KernelData) or (entry.pos and not entry.is_new_row):
        return entry.word
    if entry.pos == "noun":
        recipe = recipe.override_parameters(pos=["noun"])
    return resolve_word(entry.word, recipe, data.vocabulary, data.get_frequency)


def _is_edited(entry: _Entry, seed: Seed | None, class_side: Side, was_rejected: bool) -> bool:
    """Return whether a row with no decision differs from what an export has."""
    if seed is None:
        return not was_rejected if entry.is_new_row else entry.side not in (None, class_side)
    if entry.side is None:  # A negative seed in a new row, which the user may intend to be positive.
        return entry.is_new_row and not seed.positive
    if seed.positive:
        return entry.side != class_side
    # An export proposes the class for an automatic negative seed that is near the cut-off.
    return entry.side is not False and (entry.is_new_row or seed.source in ("given", "accepted"))


def _apply_verdicts(recipe: BootstrapRecipe, verdicts: Iterable[_Verdict]) -> BootstrapRecipe:
    """Return `recipe` with `verdicts` added. Each replaces the previous verdicts on its term that it contradicts."""
    new_verdict_by_term = {verdict.term: verdict for verdict in verdicts}
    previous_verdicts = [
        *(_Verdict(term, side, True) for term, side in recipe.accepted),
        *(_Verdict(term, side, False) for term, side in recipe.rejected),
    ]
    retained_verdicts = [
        verdict
        for verdict in previous_verdicts
        if verdict.term not in new_verdict_by_term or _are_compatible(verdict, new_verdict_by_term[verdict.term])
    ]
    latest_verdicts = sorted([*retained_verdicts, *new_verdict_by_term.values()], key=lambda verdict: verdict[:2])
    return recipe.override_parameters(
        accepted=[(term, side) for term, side, accepted in latest_verdicts if accepted],
        rejected=[(term, side) for term, side, accepted in latest_verdicts if not accepted],
    )


def _are_compatible(first: _Verdict, second: _Verdict) -> bool:
    """Return whether two verdicts on one term concern different classes, and at least one is a rejection."""
    are_classes = isinstance(first.side, str) and isinstance(second.side, str)
    return are_classes and first.side != second.side and not (first.accepted and second.accepted)
