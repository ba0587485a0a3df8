"""The design rules that import-linter and mypy cannot check."""

import ast
import inspect
import re
import textwrap

import pytest

import eventdb
from eventdb.cli.messages import format_cli_reference
from eventdb.client import Admin, Corpora, Database, Documents, Features, Models, Seeds
from eventdb.models import registry
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.linear.recipe import TrainRecipe
from eventdb.remedies import Command, Option, format_python_reference
from eventdb.tagging.results import TaggedDocuments
from tests.support import PROJECT_ROOT, list_commands

SYNTAX_TREES = {
    path.relative_to(PROJECT_ROOT).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for package in ("eventdb", "cli", "migrations")
    for path in sorted((PROJECT_ROOT / package).rglob("*.py"))
}
COMMANDS = list_commands()
CLI_FLAGS = {
    flag
    for command in COMMANDS.values()
    for parameter in command.params
    for flag in parameter.opts
    if flag.startswith("--")
}
CLIENT_FUNCTIONS = {
    function.__qualname__: function
    for client_class in (Database, Corpora, Documents, Models, Seeds, Features, Admin, TaggedDocuments)
    for name, function in inspect.getmembers(client_class, inspect.isfunction)
    if not name.startswith("_")
} | {"connect": eventdb.connect, "load_model": eventdb.load_model}


def iterate_nodes(path_prefix="", excluded_prefixes=()):
    """Yield the location, as `path:line`, and the syntax node of everything in the matching source files."""
    for path, tree in SYNTAX_TREES.items():
        if path.startswith(path_prefix) and not path.startswith(excluded_prefixes):
            yield from ((f"{path}:{getattr(node, 'lineno', 0)}", node) for node in ast.walk(tree))


def get_identifier(node):
    """Return the name of a variable, an attribute or an imported symbol, or `None` for another node."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name):
            return name
    return None


def list_family_identifiers():
    """Return `family`, the registry's constants for family names, and the classes of the families' packages."""
    constants = {name for name, value in vars(registry).items() if value in list(registry.FAMILY_LOADERS)}
    classes = {
        node.name
        for location, node in iterate_nodes("eventdb/models/")
        if isinstance(node, ast.ClassDef) and re.match(r"eventdb/models/\w+/(family|model|recipe)\.py", location)
    }
    return {"family", *constants, *classes}


FAMILY_IDENTIFIERS = list_family_identifiers()


def refers_to_family(node):
    """Return whether `node` has a family's name or class, other than in a call that dispatches through the protocol."""
    match node:
        case ast.Call(func=ast.Name(id="get_family")):
            return False
        case ast.Constant(value=value):
            return value in {"family", *registry.FAMILY_LOADERS}
    return get_identifier(node) in FAMILY_IDENTIFIERS or any(map(refers_to_family, ast.iter_child_nodes(node)))


def is_family_branch(node):
    """Return whether `node` compares, matches, type-checks or indexes by a family's name or class."""
    match node:
        case ast.Compare() | ast.Call(func=ast.Name(id="isinstance" | "issubclass")):
            operands = [node]
        case ast.Match():
            operands = [node.subject, *(case.pattern for case in node.cases)]
        case ast.Subscript(slice=ast.Attribute(attr="family")):
            return True
        case _:
            return False
    return any(map(refers_to_family, operands))


@pytest.mark.parametrize(
    ("source", "is_expected"),
    [
        ("version.family == name", True),
        ("row['family'] != name", True),
        ("name in ('trained', other)", True),
        ("name == registry.LEXICON_FAMILY", True),
        ("isinstance(model, Lexicon)", True),
        ("handlers[version.family]", True),
        ("match model:\n case Recogniser(): pass", True),
        ("role in get_family(version.family).supervised_roles", False),
    ],
)
def test_family_branch_detection(source, is_expected):
    assert any(map(is_family_branch, ast.walk(ast.parse(source)))) == is_expected


def test_only_the_models_package_branches_on_a_family():
    nodes = iterate_nodes(excluded_prefixes=("eventdb/models/",))
    assert [location for location, node in nodes if is_family_branch(node)] == []


def find_cli_flags(text):
    """Return eventdb's flags in `text`. `--name=value` is the form of the arguments to PostgreSQL's programs."""
    return CLI_FLAGS.intersection(re.findall(r"--[a-z][\w-]*+(?!=)", text))


def test_library_strings_have_no_cli_flags():
    # The strings in db/tables are column comments, which must equal those of the released migrations.
    nodes = list(iterate_nodes("eventdb/", excluded_prefixes=("eventdb/db/tables/",)))
    docstrings = {node.value for _, node in nodes if isinstance(node, ast.Expr)}
    strings = [
        (location, node.value)
        for location, node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings
    ]
    strings += [(str(path), path.read_text(encoding="utf-8")) for path in (PROJECT_ROOT / "eventdb").rglob("*.html")]
    assert find_cli_flags("Specify --corpus.") == {"--corpus"}
    assert [location for location, text in strings if find_cli_flags(text)] == []


def list_reference_names(reference_class):
    """Return the first argument of each call to `reference_class` in the library, which must be a literal."""
    return sorted(
        {
            ast.literal_eval(node.args[0])
            for _, node in iterate_nodes("eventdb/")
            if isinstance(node, ast.Call) and get_identifier(node.func) == reference_class.__name__
        }
    )


def get_client_method(command_path):
    """Return the method that a remedy names as the Python equivalent of the command `command_path`."""
    _, *attribute_names = format_python_reference(Command(command_path)).strip("`()").split(".")
    target = eventdb.connect()
    for name in attribute_names:
        target = getattr(target, name)
    return target


def test_remedy_options_are_client_parameters_and_cli_flags():
    names = list_reference_names(Option)
    parameters = {name for function in CLIENT_FUNCTIONS.values() for name in inspect.signature(function).parameters}
    # `bootstrap` and `train` take the parameters of a recipe as keyword arguments.
    parameters |= {*BootstrapRecipe.model_fields, *TrainRecipe.model_fields}
    assert "text_field" in names
    assert [name for name in names if name not in parameters] == []
    assert [name for name in names if format_cli_reference(Option(name)) not in CLI_FLAGS] == []


def test_remedy_commands_exist():
    paths = list_reference_names(Command)
    assert "models list" in paths
    assert [path for path in paths if path not in COMMANDS] == []


@pytest.mark.parametrize("command_path", COMMANDS)
def test_command_has_a_client_method(command_path):
    assert get_client_method(command_path).__func__ in CLIENT_FUNCTIONS.values()


def test_no_import_is_hidden_from_import_linter():
    dynamic_importers = {"import_module", "__import__", "spec_from_file_location", "LazyLoader", "resolve_name"}
    assert [location for location, node in iterate_nodes() if get_identifier(node) in dynamic_importers] == []


def test_no_module_defines_getattr():
    paths = [
        path
        for path, tree in SYNTAX_TREES.items()
        if any(isinstance(node, ast.FunctionDef) and node.name == "__getattr__" for node in tree.body)
    ]
    assert paths == []


def parse_docstring_sections(function):
    """Return the dedented body of each section of a Google-style docstring, by heading."""
    sections = re.findall(r"^(\w+):\n((?: {4}.*\n?)+)", inspect.getdoc(function), re.MULTILINE)
    return {heading: textwrap.dedent(body) for heading, body in sections}


@pytest.mark.parametrize("name", CLIENT_FUNCTIONS)
def test_client_docstring_matches_the_signature(name):
    function = CLIENT_FUNCTIONS[name]
    signature, sections = inspect.signature(function), parse_docstring_sections(function)
    documented_parameters = re.findall(r"^\**(\w+):", sections.get("Args", ""), re.MULTILINE)
    assert documented_parameters == [parameter for parameter in signature.parameters if parameter != "self"]

    expected_headings = {"Yields" if inspect.isgeneratorfunction(inspect.unwrap(function)) else "Returns"}
    if signature.return_annotation in (None, "None"):
        expected_headings = set()
    assert sections.keys() & {"Returns", "Yields"} == expected_headings
