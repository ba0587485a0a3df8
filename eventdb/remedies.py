"""The remedy for an error, as data that each front end renders in its own syntax.

The library never spells a command-line flag. It refers to an `Option` or a `Command`, and the front end supplies a
`ReferenceFormatter`: `Option("text_field")` is `--text-field` on the command line and `text_field` in Python.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Option:
    """A parameter of the failed call.

    Attributes:
        name: The parameter's name in `eventdb.client`.
        value: The suggested value: `True` for a flag, or `None` to name the parameter only.
    """

    name: str
    value: str | bool | None = None


@dataclass(frozen=True)
class Command:
    """Another operation.

    Attributes:
        name: Its path in the command tree, such as `models delete`.
        arguments: Its positional arguments, if the remedy suggests any.
    """

    name: str
    arguments: tuple[str, ...] = ()


Reference: TypeAlias = Option | Command
ReferenceFormatter: TypeAlias = Callable[[Reference], str]


def format_python_reference(reference: Reference) -> str:
    """Return `reference` in the syntax of the Python client, such as `corpus='starter'` or `db.models.list()`."""
    if isinstance(reference, Option):
        return f"`{reference.name}`" if reference.value is None else f"`{reference.name}={reference.value!r}`"
    method = ".".join("import_" if word == "import" else word for word in reference.name.split())
    return f"`db.{method}({list(reference.arguments) or ''})`"


@dataclass(frozen=True, init=False)
class Remedy:
    """One or more complete sentences, as literal text and references.

    Literal text is never interpreted as a template, so it may contain file names and other user input.

    Example:
        `Remedy("Specify the column with ", Option("text_field"), ".")`
    """

    parts: tuple[str | Reference, ...]

    def __init__(self, *parts: str | Reference) -> None:
        object.__setattr__(self, "parts", parts)

    def render(self, format_reference: ReferenceFormatter = format_python_reference) -> str:
        """Return the sentences, with each reference formatted by `format_reference`."""
        return "".join(part if isinstance(part, str) else format_reference(part) for part in self.parts)

    def __str__(self) -> str:
        return self.render()
