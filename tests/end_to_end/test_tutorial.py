"""The output of the commands in `docs/tutorial.md`, which run once, in order, on an empty database."""

import csv
import io

import pytest

import eventdb
from tests.code_blocks import run_shell_blocks
from tests.support import PROJECT_ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def working_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("tutorial")


@pytest.fixture(scope="module")
def stdout_by_line(template_factory, empty_template, working_directory):
    page_path = PROJECT_ROOT / "docs/tutorial.md"
    return run_shell_blocks(page_path, template_factory.create(empty_template), working_directory)


@pytest.fixture
def get_stdout(stdout_by_line):
    """A function that returns the output of the only command line that contains a substring."""

    def get_matching_stdout(substring):
        [stdout] = [stdout for line, stdout in stdout_by_line.items() if substring in line]
        return stdout

    return get_matching_stdout


@pytest.fixture
def read_output_file(stdout_by_line, working_directory):
    return lambda name: (working_directory / name).read_text(encoding="utf-8")


def parse_csv(text, *columns):
    return [tuple(row[column] for column in columns) for row in csv.DictReader(io.StringIO(text))]


@pytest.mark.parametrize(
    ("command", "expected_text"),
    [
        ("tag examples/texts/harbour.txt", "[ended ASPECTUAL] their [strike OCCURRENCE]"),
        ("tag examples/texts --corpus", "[heard PERCEPTION] an [explosion OCCURRENCE]"),
        ("subject, object FROM current_events", "harbour ended ASPECTUAL workers strike"),
        ("explain --mention", "model starter@1 subject postponed label I_ACTION"),
        ("load examples/texts", "mine 3 0 0 0 0 169 0"),
        ("corpora list", "diary text 2 25"),
        ("concordance", "harbour 40 46 Dock workers in Port Ellery ended their strike on Tuesday"),
        ("explain weapons", "model weapons@1 subject shotgun label WEAPON"),
        ("seeds diff", "added handgun WEAPON 1"),
        ("models diff", "accepted 1 only here: crossbow (positive)"),
        ("models diff", "rejected 1 only here: artillery (positive)"),
        ("seed_decisions", "weapons 2 artillery WEAPON reject"),
        ("seed_decisions", "weapons 2 crossbow WEAPON accept"),
        ("models reproduce", "counts same seeds same term scores same"),
    ],
)
def test_command_output(get_stdout, command, expected_text):
    assert expected_text in " ".join(get_stdout(command).split())


def test_event_table_has_the_events_of_every_file(read_output_file):
    rows = parse_csv(read_output_file("events.csv"), "document", "text")
    assert {("council", "explosion"), ("harbour", "strike"), ("orchard", "merger")} <= set(rows)


def test_dated_events_are_equal_from_the_file_and_from_the_database(get_stdout, read_output_file):
    rows = parse_csv(get_stdout("sql --csv"), "date", "lemma", "class")
    assert ("2020-03-02", "begin", "ASPECTUAL") in rows
    assert ("2020-03-09", "inspection", "OCCURRENCE") in rows
    assert parse_csv(read_output_file("diary-events.csv"), "date", "lemma", "class") == rows


def test_top_terms_include_weapons_that_are_not_seeds(get_stdout):
    expected_terms = {"gun", "shotgun", "handgun", "firearm", "machete", "revolver", "bayonet", "carbine"}
    assert expected_terms.isdisjoint((PROJECT_ROOT / "examples/weapons.txt").read_text().split())
    assert expected_terms <= set(get_stdout("FROM term_scores").split())


def test_exported_and_imported_versions_have_the_revised_fingerprint(get_stdout, working_directory):
    fingerprint_prefix = get_stdout("seeds revise").split()[-1]
    assert eventdb.load_model(working_directory / "weapons.eventdb").version.fingerprint[:12] == fingerprint_prefix
    assert get_stdout("models import").split()[-1] == fingerprint_prefix


def test_report_describes_the_revised_version(read_output_file):
    page = read_output_file("weapons.html")
    assert "<title>weapons@2 " in page
    assert 'data-term="crossbow"' in page
