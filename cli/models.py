"""The `models` commands."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from . import options
from .registration import Invocation, create_group, register_command

logger = logging.getLogger(__name__)
app = create_group("List, compare, reproduce and move model versions.")


@register_command(app, "list")
def list_versions(invocation: Invocation) -> None:
    """List the stored versions."""
    versions = invocation.db.models.list()
    invocation.print_result(versions)
    if not versions:
        logger.info(
            "Nothing is stored yet. The model 'starter' ships with eventdb, and is stored when you first name it."
        )


@register_command(app, "show")
def show_version(invocation: Invocation, model: options.Model) -> None:
    """Show a version's parameters, sizes and provenance."""
    invocation.print_result(invocation.db.models.show(model))


@register_command(app, "diff")
def diff_versions(invocation: Invocation, first: options.Model, second: options.Model) -> None:
    """Show what differs between two versions."""
    invocation.print_result(invocation.db.models.diff(first, second))


@register_command(app, "reproduce")
def reproduce_version(invocation: Invocation, model: options.Model) -> None:
    """Build a version again from the data that it pins. The exit code is 0 if the two match."""
    reproduction = invocation.db.models.reproduce(model)
    invocation.print_result(reproduction.checks)
    if not reproduction.matches:
        logger.error("%s", reproduction.failure_message)
        raise Exit(1)
    is_partial = any(check["result"] == "not checked" for check in reproduction.checks)
    qualifier = ", as far as it could be checked" if is_partial else ""
    logger.info("%s matches%s. Fingerprint: %s", reproduction.model, qualifier, reproduction.fingerprint)


@register_command(app, "export", prints_result=False)
def export_version(
    invocation: Invocation,
    model: options.Model,
    file: Annotated[Path | None, Argument(help="The file to write. Default: NAME.eventdb.")] = None,
    output: Annotated[Path | None, Option(help="An alternative to the argument FILE.")] = None,
) -> None:
    """Write a version to one file of plain data."""
    logger.info("Wrote %s", invocation.db.models.export(model, options.resolve_output_path(file, output)))


@register_command(app, "import")
def import_version(
    invocation: Invocation,
    file: Annotated[Path, Argument(help="A file made by `models export`.")],
    name: Annotated[str | None, Option(help="The model name. Default: the one in the file.")] = None,
) -> None:
    """Store an exported version as the next version of its name."""
    invocation.print_version_summary(invocation.db.models.import_(file, name))


@register_command(app, "delete")
def delete_versions(
    invocation: Invocation, models: Annotated[list[str], Argument(help="Versions, each as name@3.")]
) -> None:
    """Delete versions, with their mentions and evaluations."""
    invocation.print_result(invocation.db.models.delete(models))
