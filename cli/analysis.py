"""The commands that analyse models: `explain`, `experiment` and `report`."""

import logging
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from . import options
from .output import Record
from .registration import Invocation, create_group, register_command

if TYPE_CHECKING:
    from eventdb.models.explanations import AttributeRow

logger = logging.getLogger(__name__)
app = create_group()


@register_command(app, "explain")
def explain_score(
    invocation: Invocation,
    model: Annotated[str | None, Argument(help="A name, for its newest version, or name@3.")] = None,
    term: Annotated[str | None, Argument(help="A singular noun, or a verb such as 'to strike'.")] = None,
    mention: Annotated[int | None, Option(help="A mention_id from the view current_events.")] = None,
    examples: Annotated[int, Option(min=0, help="The number of example sentences.")] = 3,
) -> None:
    """Show the evidence behind a term's score, or behind one mention and its record."""
    explanation = invocation.db.explain(model, term, mention=mention, examples=examples)
    sentences = [" ".join(f"{row['before']}[{row['text']}]{row['after']}".split()) for row in explanation.examples]
    if invocation.output_format == "text":
        summary = {
            "model": explanation.model,
            "subject": explanation.subject,
            "label": explanation.label,
            "log odds": explanation.score,
        }
        example_rows = [
            {"document": row["document"], "sentence": text}
            for row, text in zip(explanation.examples, sentences, strict=True)
        ]
        sections = {
            "attributes": _abbreviate_attributes(explanation.attributes),
            "stored stage versions": explanation.stage_versions,
            "examples": example_rows,
        }
        invocation.print_result(
            summary | {"evidence": explanation.evidence} | {name: rows for name, rows in sections.items() if rows}
        )
    else:
        # One table. The further rows contribute nothing, so the contributions still sum to the score.
        further_rows: list[dict[str, object]] = [
            {"kind": "attribute", "evidence": row["reason"]}
            | {key: value for key, value in row.items() if key != "reason"}
            for row in explanation.attributes
        ]
        further_rows += [{"kind": "example", "evidence": text} for text in sentences]
        defaults = dict.fromkeys(explanation.evidence.columns) | {"contribution": 0.0}
        invocation.print_result([*explanation.evidence, *(defaults | row for row in further_rows)])
    for note in explanation.notes:
        logger.info("%s", note)


@register_command(app, "experiment")
def run_experiment(
    invocation: Invocation,
    name: Annotated[
        str,
        Argument(
            help="creswell2006, or one of its parts: modes, recall, rounds, seeds, lexicons. jeong2013, or selections."
        ),
    ],
    corpus: options.Corpora,
    test: Annotated[str | None, Option(help="The labelled corpus on which bootstrapping is scored.")] = None,
    positive: options.Positive = None,
    negative: options.Negative = None,
    rounds: Annotated[int | None, Option(min=0, help="The number of rounds of bootstrapping.")] = None,
    candidates: options.Candidates = None,
    word_list: Annotated[list[Path] | None, Option(help="A baseline lexicon: a word a line, or NOMLEX.")] = None,
    draws: Annotated[int, Option(min=1, help="Random samples of each fraction of the seeds.")] = 10,
    folds: options.Folds = 5,
    split: options.Split = "document",
    recipe: Annotated[str | None, Option(help="A built-in recipe or a TOML file. Default: the paper's.")] = None,
    settings: options.Settings = None,
    plots: Annotated[Path | None, Option(help="A directory in which to save the charts.")] = None,
    plot_format: Annotated[Literal["svg", "png"], Option(help="The charts' format.")] = "svg",
) -> None:
    """Rerun a paper's experiments on stored corpora. The results are stored too."""
    seed_options = {"positive": positive, "negative": negative, "rounds": rounds, "candidates": candidates}
    data_options = {
        "corpus": corpus,
        "test": test,
        "word_lists": word_list,
        "draws": draws,
        "folds": folds,
        "split": split,
    }
    arguments = options.merge_overrides(
        settings, recipe=recipe, plots=plots, plot_format=plot_format, **seed_options, **data_options
    )
    tables: Record = invocation.db.experiment(name, **arguments)
    if invocation.output_format == "csv":
        invocation.print_result([{"table": table_name} | row for table_name, rows in tables.items() for row in rows])
    else:
        invocation.print_result(tables)


@register_command(app, "report", prints_result=False)
def write_report(
    invocation: Invocation,
    models: Annotated[list[str], Argument(help="A version; or several, each compared with the one before.")],
    output: Annotated[Path, Option(help="The HTML file to write.")],
    corpus: Annotated[
        str | None, Option(help="Show tagged documents from here and, if it is labelled, errors.")
    ] = None,
) -> None:
    """Write one self-contained HTML page about a version, or about what differs between versions."""
    logger.info("Wrote %s", invocation.db.report(models, corpus=corpus, output=output))


def _abbreviate_attributes(rows: "Sequence[AttributeRow]") -> list[Record]:
    """Return `rows` for display, with each attribute and its value only on the first of its reasons."""
    return [
        {"attribute": "" if index else attribute, "value": "" if index else value}
        | {"weight": row["weight"], "reason": row["reason"]}
        for (attribute, value), group in groupby(rows, key=itemgetter("attribute", "value"))
        for index, row in enumerate(group)
    ]
