"""The commands that read text: `load`, `tag` and `concordance`."""

import logging
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from eventdb.names import STARTER

from . import options
from .registration import Invocation, create_group, register_command

if TYPE_CHECKING:
    from eventdb.corpus.report import LoadReport

logger = logging.getLogger(__name__)
app = create_group()


@register_command(app, "load")
def load_documents(
    invocation: Invocation,
    paths: Annotated[list[str], Argument(help="Files, directories or archives; - is standard input.")],
    corpus: Annotated[str, Option(help="The corpus to add to. It is created if necessary.")],
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    label_field: options.LabelField = None,
    date_field: options.DateField = None,
    date_order: options.DateOrder = None,
    as_gold: Annotated[bool, Option("--as-gold", help="Store a model's predictions as gold labels.")] = False,
    workers: options.Workers = None,
    scheduler: Annotated[str | None, Option(metavar="URL", help="Parse on this Dask cluster.")] = None,
    parser: options.Parser = None,
    replace: options.Replace = False,
    sync: options.Sync = False,
) -> None:
    """Parse documents and store them. Running it again resumes, and adds nothing twice."""
    report = invocation.db.load(
        paths,
        corpus=corpus,
        format=format,
        encoding=encoding,
        text_field=text_field,
        id_field=id_field,
        label_field=label_field,
        date_field=date_field,
        date_order=date_order,
        as_gold=as_gold,
        workers=workers,
        scheduler=scheduler,
        parser=parser,
        replace=replace,
        sync=sync,
    )
    names = ("corpus", "added", "revised", "unchanged", "missing", "removed", "tokens")
    counts = {name: getattr(report, name) for name in names}
    invocation.print_result([counts | {"problems": report.problem_count}])
    _finish_report(report)


@register_command(app, "tag", prints_result=False)
def tag_documents(
    invocation: Invocation,
    paths: Annotated[list[str] | None, Argument(help="Files, directories or archives; - is standard input.")] = None,
    corpus: Annotated[str | None, Option(help="Load the files into this corpus, and store the mentions.")] = None,
    model: Annotated[
        list[str] | None,
        Option(help="A name, name@3, or an .eventdb file. Repeat it for several. Default: the corpus's, or starter."),
    ] = None,
    threshold: options.Threshold = None,
    to: options.OutputFormatName = None,
    output: options.Output = None,
    column: Annotated[list[str] | None, Option(help="In a table, give this metadata field its own column.")] = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    label_field: options.LabelField = None,
    date_field: options.DateField = None,
    date_order: options.DateOrder = None,
    workers: options.Workers = None,
    parser: options.Parser = None,
    replace: options.Replace = False,
    sync: options.Sync = False,
) -> None:
    """Find events in files or in a stored corpus. Without --corpus, nothing is stored."""
    from eventdb.formats.writer import resolve_output_format

    resolve_output_format(to, output, paths or (), column or (), len(set(model or ())))
    is_export = not paths and bool(to or output)
    if not paths and not corpus and not sys.stdin.isatty():
        paths = ["-"]
    tagged_documents = invocation.db.tag(
        paths or None,
        corpus=corpus,
        model=model or (None if paths or is_export or threshold is not None else STARTER),
        threshold=threshold,
        format=format,
        encoding=encoding,
        text_field=text_field,
        id_field=id_field,
        label_field=label_field,
        date_field=date_field,
        date_order=date_order,
        workers=workers,
        parser=parser,
        replace=replace,
        sync=sync,
        retag=not is_export,
    )
    if output or is_export:
        tagged_documents.write(to, output, column or ())
    elif paths:
        tagged_documents.select_changed().write(to, output, column or ())
    if tagged_documents.stored_mentions is not None:
        logger.info(
            "These documents have %s stored mentions by %s. See the view current_events.",
            f"{tagged_documents.stored_mentions:,}",
            " and ".join(tagged_documents.models),
        )
    _finish_report(tagged_documents.report)


@register_command(app, "concordance")
def show_concordance(
    invocation: Invocation,
    term: Annotated[str, Argument(help="A common noun, in the singular.")],
    corpus: options.Corpus,
    limit: Annotated[int, Option(min=0, help="The maximum number of lines.")] = 20,
) -> None:
    """Show a term in its sentences."""
    invocation.print_result(invocation.db.concordance(term, corpus=corpus, limit=limit))


def _finish_report(report: "LoadReport") -> None:
    """Log the notes of `report`, and exit with code 1 if it has problems. The loader has logged those."""
    for note, count in report.notes.items():
        logger.warning("%s: %s", note, f"{count:,}")
    if report.problem_count > len(report.problems):
        logger.error("and %s more like these", f"{report.problem_count - len(report.problems):,}")
    if report.problem_count:
        raise Exit(1)
