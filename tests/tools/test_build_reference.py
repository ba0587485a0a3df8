import runpy

from tests.support import PROJECT_ROOT


def test_python_reference_matches_the_docstrings():
    script = runpy.run_path(str(PROJECT_ROOT / "tools" / "build_reference.py"))
    assert script["render_page"]() == script["PAGE_PATH"].read_text(), "Run python tools/build_reference.py"
