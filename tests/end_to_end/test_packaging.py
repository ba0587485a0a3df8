"""Installation outside the checkout, from a wheel and from a Git URL."""

import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support import PROJECT_ROOT

pytestmark = pytest.mark.slow


def run_program(working_directory, *command):
    process = subprocess.run(command, cwd=working_directory, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process.stdout


def list_project_files():
    """Return the relative paths of the files in the checkout that Git does not ignore."""
    names = run_program(PROJECT_ROOT, "git", "ls-files", "--cached", "--others", "--exclude-standard").splitlines()
    return [name for name in names if (PROJECT_ROOT / name).exists()]


@pytest.fixture
def source_directory(tmp_path):
    directory = tmp_path / "source"
    for name in list_project_files():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT_ROOT / name, directory / name)
    return directory


def assert_installation_works(requirement, source_directory):
    """Install `requirement` in a new virtual environment, delete `source_directory`, and tag a file."""
    directory = source_directory.parent
    run_program(directory, sys.executable, "-m", "venv", "venv")
    run_program(directory, "venv/bin/pip", "install", "--no-deps", requirement)
    shutil.rmtree(source_directory)
    # This exposes the current environment's dependencies, but not its editable eventdb: .pth files do not nest.
    [site_packages] = directory.glob("venv/lib/python*/site-packages")
    (site_packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (directory / "a.txt").write_text("The strike ended.")
    assert "[strike OCCURRENCE]" in run_program(directory, "venv/bin/eventdb", "tag", "a.txt", "--corpus", "c")
    module_path = run_program(directory, "venv/bin/python", "-c", "import eventdb.cli; print(eventdb.cli.__file__)")
    assert module_path.startswith(str(site_packages))


def test_wheel_has_every_package_file_and_installs(source_directory, tmp_path):
    run_program(tmp_path, sys.executable, "-m", "build", "--outdir", "dist", source_directory)
    [wheel_path] = (tmp_path / "dist").glob("*.whl")
    expected_names = {
        f"eventdb/{name.removeprefix('eventdb/')}"
        for name in list_project_files()
        if name.startswith(("eventdb/", "cli/", "migrations/"))
    }
    with zipfile.ZipFile(wheel_path) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected_names
    assert_installation_works(wheel_path, source_directory)


def test_git_url_installs(source_directory):
    author_options = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    run_program(source_directory, "git", "init")
    run_program(source_directory, "git", "add", ".")
    run_program(source_directory, "git", *author_options, "commit", "-m", "Add the source")
    assert_installation_works(f"git+{source_directory.as_uri()}", source_directory)
