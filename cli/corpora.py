"""The `corpora` commands."""

import re
from pathlib import Path
from typing import Annotated, TypeAlias

from typer import Argument, Option

from eventdb.errors import UsageError

from .registration import Invocation, create_group, register_command

_CONDITION = re.compile(r"(.+?)([<>]=?|=)(.*)", re.DOTALL)

app = create_group("List, describe, divide, rename and delete corpora.")
Name: TypeAlias = Annotated[str, Argument(help="The corpus's name.")]


@register_command(app, "list")
def list_corpora(invocation: Invocation) -> None:
    """List the corpora and their sizes."""
    invocation.print_result(invocation.db.corpora.list())


@register_command(app, "show")
def show_corpus(invocation: Invocation, name: Name) -> None:
    """Show a corpus's size, classes and loads, and the versions that depend on it."""
    invocation.print_result(invocation.db.corpora.show(name))


@register_command(app, "subset")
def create_subset(
    invocation: Invocation,
    name: Annotated[str, Argument(help="The name for the subset.")],
    corpus: Annotated[str, Option(help="The corpus that it is part of.")],
    where: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=VALUE",
            help="Documents with this metadata. * matches anything, LOW..HIGH is a range of numbers or dates, and "
            "<, <=, > and >= compare. Repeat a key to allow several values.",
        ),
    ] = None,
    ids: Annotated[Path | None, Option(help="A file of document ids, one a line.")] = None,
    fraction: Annotated[float | None, Option(help="A random fraction of the documents, from 0 to 1.")] = None,
    seed: Annotated[int, Option(help="The seed of the random sample.")] = 0,
    rest: Annotated[bool, Option("--rest", help="Select the documents that do not match.")] = False,
) -> None:
    """Create a subset of a corpus, without copying its text."""
    # `date>=2020` is the key `date>=` with the value `2020`.
    conditions: dict[str, list[str]] = {}
    for condition in where or ():
        match = _CONDITION.fullmatch(condition)
        if not match:
            raise UsageError(f"--where takes KEY=VALUE or a comparison such as KEY>=VALUE, and not '{condition}'.")
        key, operator, value = match.groups()
        conditions.setdefault(key.strip() + ("" if operator == "=" else operator), []).append(value)
    invocation.print_result(
        invocation.db.corpora.subset(
            name, corpus=corpus, where=conditions, ids=ids, fraction=fraction, seed=seed, rest=rest
        )
    )


@register_command(app, "rename")
def rename_corpus(invocation: Invocation, name: Name, new_name: Annotated[str, Argument(help="Its new name.")]) -> None:
    """Rename a corpus or a subset."""
    invocation.print_result(invocation.db.corpora.rename(name, new_name))


@register_command(app, "delete")
def delete_corpus(invocation: Invocation, name: Name) -> None:
    """Erase a corpus, its mentions and the words that only it had, unless a version depends on it."""
    invocation.print_result(invocation.db.corpora.delete(name))
