"""The options that several commands share, and the parsing of NAME=VALUE arguments."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from typer import Argument, Option

from eventdb.errors import UsageError

# The client's parameters that a command passes separately, so that a recipe parameter cannot have their names.
_RESERVED_SETTINGS = {"model", "name", "weights", "folds", "split"}

DatabaseUrl: TypeAlias = Annotated[
    str | None,
    Option("--db", metavar="URL", help="A PostgreSQL 15+ server. Default: EVENTDB_URL, or the embedded one."),
]
Model: TypeAlias = Annotated[str, Argument(help="A name, for its newest version, or name@3.")]
NewModel: TypeAlias = Annotated[str, Argument(help="The name under which to store the next version.")]
Corpus: TypeAlias = Annotated[str, Option(help="The corpus's name.")]
Corpora: TypeAlias = Annotated[list[str], Option(help="A corpus to learn from. Repeat it for several.")]
Format: TypeAlias = Annotated[
    str | None,
    Option(
        "--from",
        help="text, jsonl, json, csv, tsv, xlsx, parquet, docx, pdf, html, nexis, timeml, brat, bionlp, webanno, bio, "
        "conllu or spacy. Default: by extension.",
    ),
]
Encoding: TypeAlias = Annotated[str | None, Option(help="The files' encoding, if it is not UTF-8.")]
TextField: TypeAlias = Annotated[str, Option(help="The column, or dotted path of a field, that holds the text.")]
IdField: TypeAlias = Annotated[str | None, Option(help="The field or column that holds the id. Default: id.")]
LabelField: TypeAlias = Annotated[str | None, Option(help="The field, column or layer that holds the labels, or none.")]
DateField: TypeAlias = Annotated[str | None, Option(help="The field or column that holds the date. Default: date.")]
DateOrder: TypeAlias = Annotated[
    Literal["dmy", "mdy"] | None,
    Option(help="The order in 05/07/2020, if the file's other dates do not determine it."),
]
Workers: TypeAlias = Annotated[int | None, Option(min=1, help="Parsing processes. Default: one for each core.")]
Parser: TypeAlias = Annotated[str | None, Option(help="A spaCy pipeline's name or directory. Default: en_core_web_sm.")]
Threshold: TypeAlias = Annotated[
    float | None, Option(min=0, max=1, help="The probability above which a span is an event. Default: the model's.")
]
Replace: TypeAlias = Annotated[
    bool, Option("--replace", help="Let a document replace one with the same id from another file.")
]
Sync: TypeAlias = Annotated[bool, Option("--sync", help="Delete the stored documents that these paths no longer have.")]
OutputFormatName: TypeAlias = Annotated[
    str | None, Option(help="text, jsonl, csv, xlsx, parquet, timeml, brat, conllu, bio or spacy.")
]
Output: TypeAlias = Annotated[Path | None, Option(help="A file; for brat and timeml, a directory.")]
Folds: TypeAlias = Annotated[int, Option(min=2, help="The number of folds.")]
Split: TypeAlias = Annotated[Literal["document", "token"], Option(help="The unit that is assigned to folds.")]
Positive: TypeAlias = Annotated[Path | None, Option(help="Seeds of the class, one a line. Default: built-in events.")]
Negative: TypeAlias = Annotated[
    Path | None, Option(help="Seeds outside the class. Default: built in for events. Optional for another class.")
]
Candidates: TypeAlias = Annotated[str | None, Option(help="Take new seeds only from this corpus's terms.")]
Recipe: TypeAlias = Annotated[str, Option(help="A built-in recipe, or a TOML file of parameters.")]
Settings: TypeAlias = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Override one of the recipe's parameters.")
]


def parse_assignments(assignments: list[str] | None, flag: str) -> dict[str, list[str]]:
    """Return the values of each name in the NAME=VALUE `assignments` of the option `flag`."""
    values_by_name: dict[str, list[str]] = {}
    for assignment in assignments or ():
        name, separator, value = assignment.partition("=")
        if not separator:
            raise UsageError(f"{flag} takes NAME=VALUE, and '{assignment}' has no =.")
        values_by_name.setdefault(name.strip(), []).append(value)
    return values_by_name


def parse_values(assignments: list[str] | None, flag: str) -> dict[str, Any]:
    """Return the last value of each name in `assignments`, parsed as TOML if it is valid TOML."""
    return {name: _parse_toml_value(values[-1]) for name, values in parse_assignments(assignments, flag).items()}


def merge_overrides(settings: list[str] | None, **options: Any) -> dict[str, Any]:
    """Return keyword arguments for the client: the values of `--set`, overridden by the `options` that are not None."""
    overrides = parse_values(settings, "--set")
    if reserved_names := sorted(_RESERVED_SETTINGS & overrides.keys()):
        raise UsageError(f"{', '.join(reserved_names)} is not set with --set. See the command's --help.")
    return overrides | {name: value for name, value in options.items() if value is not None}


def resolve_output_path(file: Path | None, output: Path | None) -> Path | None:
    """Return the path that was specified as the argument FILE or as `--output`. Raises `UsageError` if they differ."""
    if file and output and file != output:
        raise UsageError(f"FILE is {file}, but --output is {output}. Specify only one.")
    return file or output


def _parse_toml_value(text: str) -> object:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text
