"""The help text of commands and their options."""

from importlib.metadata import version

import pytest

from tests.support import list_commands

COMMANDS = list_commands()


@pytest.mark.parametrize("path", COMMANDS)
def test_command_and_its_parameters_have_help(path):
    assert COMMANDS[path].help
    assert [parameter.name for parameter in COMMANDS[path].params if not parameter.help] == []


def test_version_option_prints_the_package_version(run_cli):
    assert run_cli("--version").stdout == f"eventdb {version('eventdb')}\n"
