"""Registration of commands with Typer, which adds the options `--db`, `--json` and `--csv` to each."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from typer import Option

import eventdb
from eventdb.errors import UsageError

from .options import DatabaseUrl
from .output import OutputFormat, Result, print_result

if TYPE_CHECKING:
    from eventdb.client import Database
    from eventdb.provenance.versions import Version

FunctionT = TypeVar("FunctionT", bound=Callable[..., None])


@dataclass(frozen=True)
class Invocation:
    """The values of the shared options. It is the first argument of every command."""

    url: str | None
    output_format: OutputFormat

    @property
    def db(self) -> "Database":
        """The client for the selected database."""
        return eventdb.connect(self.url)

    def print_result(self, result: Result) -> None:
        """Print a record or a table in the selected format."""
        print_result(result, self.output_format)

    def print_version_summary(self, version: "Version") -> None:
        """Print one row with the name, scalar sizes and fingerprint of a new `version`."""
        sizes = {name: value for name, value in version.summary.items() if not isinstance(value, list | dict)}
        self.print_result(
            [{"model": version.name, "version": version.version, **sizes, "fingerprint": version.fingerprint}]
        )


def create_group(help_text: str = "") -> typer.Typer:
    """Return an empty group of commands."""
    return typer.Typer(
        help=help_text,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        add_completion=False,
    )


def register_command(app: typer.Typer, name: str, *, prints_result: bool = True) -> Callable[[FunctionT], FunctionT]:
    """Return a decorator that adds a function to `app` as the command `name`.

    The function's first parameter is an `Invocation`, and its docstring is the help. If `prints_result` is set, the
    command accepts `--json` and `--csv`.
    """
    shared_parameters = [_create_parameter("context", typer.Context, None), _create_parameter("url", DatabaseUrl, None)]
    if prints_result:
        shared_parameters += [
            _create_parameter("as_json", Annotated[bool, Option("--json", help="Print JSON.")], False),
            _create_parameter("as_csv", Annotated[bool, Option("--csv", help="Print CSV.")], False),
        ]

    def register_function(function: FunctionT) -> FunctionT:
        def invoke_function(
            context: typer.Context, url: str | None, as_json: bool = False, as_csv: bool = False, **arguments: Any
        ) -> None:
            if as_json and as_csv:
                raise UsageError("--json and --csv are mutually exclusive.")
            function(Invocation(url or context.obj, "json" if as_json else "csv" if as_csv else "text"), **arguments)

        _, *command_parameters = inspect.signature(function).parameters.values()
        parameters = command_parameters + shared_parameters
        invoke_function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        invoke_function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        # Without an explicit summary, Click truncates the first sentence in the list of commands.
        summary = (function.__doc__ or "").partition(". ")[0].rstrip(".") + "."
        app.command(name, help=function.__doc__, short_help=summary)(invoke_function)
        return function

    return register_function


def _create_parameter(name: str, annotation: object, default: object) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
