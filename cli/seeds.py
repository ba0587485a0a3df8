"""The `seeds` commands."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from eventdb import progress
from eventdb.formats.values import escape_control_characters
from eventdb.names import NOUN_SUFFIX, VERB_PREFIX

from . import options
from .output import print_result
from .registration import Invocation, create_group, register_command

if TYPE_CHECKING:
    from eventdb.models.lexicon.repository import ReviewRow

_ANSWER_ALIASES = {"y": "a", "n": "r", "": "s"}

app = create_group("Read and revise a bootstrapped version's seeds.")


@register_command(app, "show")
def show_seeds(
    invocation: Invocation,
    model: options.Model,
    round: Annotated[int | None, Option(help="Show the seed set as it stood after this round.")] = None,
) -> None:
    """List each seed with the round in which it entered."""
    invocation.print_result(invocation.db.seeds.show(model, round))


@register_command(app, "diff")
def diff_seeds(
    invocation: Invocation,
    first: options.Model,
    second: Annotated[str | None, Argument(help="Another version. Without it, two rounds of the first.")] = None,
    from_round: Annotated[int | None, Option(help="The first's round. Default: its last, or 0 if it is alone.")] = None,
    to_round: Annotated[int | None, Option(help="The second's round. Default: its last.")] = None,
) -> None:
    """Compare the seeds of two versions, or of two rounds."""
    invocation.print_result(invocation.db.seeds.diff(first, second, from_round=from_round, to_round=to_round))


@register_command(app, "export")
def export_seeds(
    invocation: Invocation,
    model: options.Model,
    output: Annotated[Path | None, Option(help="The CSV file to write. Default: standard output.")] = None,
) -> None:
    """Write the tagged and borderline terms as CSV. Put accept or reject in its decision column for `seeds revise`."""
    rows = invocation.db.seeds.export(model, output)
    if not output:
        print_result(rows, "json" if invocation.output_format == "json" else "csv")


@register_command(app, "revise")
def revise_seeds(
    invocation: Invocation,
    model: options.Model,
    file: Annotated[Path | None, Argument(help="An edited `seeds export` file. Without it, you are asked.")] = None,
    accept: Annotated[list[str] | None, Option(metavar="TERM[=LABEL]", help="A word or phrase to make a seed.")] = None,
    reject: Annotated[list[str] | None, Option(metavar="TERM[=LABEL]", help="A term to exclude permanently.")] = None,
    by: Annotated[str | None, Option(help="The author of the decisions. Default: your account's name.")] = None,
    name: Annotated[str | None, Option(help="Store the child version under this name.")] = None,
    encoding: options.Encoding = None,
) -> None:
    """Accept or reject terms, and bootstrap a child version from the result."""
    if not (file or accept or reject):
        seeds = invocation.db.seeds.list_examples(model, 3)
        with progress.pause_display():
            accept, reject = _prompt_for_decisions(
                [seed for seed in seeds if seed["source"] not in ("given", "accepted")]
            )
    revised = invocation.db.seeds.revise(
        model, file, accept=accept or (), reject=reject or (), by=by, name=name, encoding=encoding
    )
    invocation.print_version_summary(revised)


def _prompt_for_decisions(seeds: list["ReviewRow"]) -> tuple[list[str], list[str]]:
    """Prompt for each of `seeds`. Returns the accepted and the rejected, as TERM=LABEL."""
    seeds_by_answer: dict[str, list[str]] = {"a": [], "r": [], "s": []}
    for number, seed in enumerate(seeds, 1):
        term = VERB_PREFIX * (seed["pos"] == "VERB") + seed["term"]
        status = "tagged" if seed["is_tagged"] else "not tagged"
        heading = f"\n{term} as {seed['label']}, now {status} ({number} of {len(seeds)})"
        sentences = [" ".join(example.split()) for example in seed["examples"]]
        print(escape_control_characters("\n  ".join([heading, *sentences])), file=sys.stderr)
        answer = _read_answer()
        if answer == "q":
            break
        seeds_by_answer[answer].append(f"{term}{NOUN_SUFFIX * (seed['pos'] == 'NOUN')}={seed['label']}")
    return seeds_by_answer["a"], seeds_by_answer["r"]


def _read_answer() -> str:
    """Prompt until the input is valid, and return `a`, `r`, `s` or `q`. The end of input is `q`."""
    while True:
        print("[a]ccept, [r]eject, [s]kip, or [q]uit and build: ", end="", file=sys.stderr, flush=True)
        initial = (sys.stdin.readline() or "q").strip().lower()[:1]
        if (answer := _ANSWER_ALIASES.get(initial, initial)) in ("a", "r", "s", "q"):
            return answer
