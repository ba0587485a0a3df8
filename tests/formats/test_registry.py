import subprocess
import sys

import pytest

from eventdb.formats.registry import FORMATS, FORMATS_BY_SUFFIX


def test_each_suffix_belongs_to_one_format():
    assert list(FORMATS_BY_SUFFIX) == [suffix for entry in FORMATS.values() for suffix in entry.suffixes]


@pytest.mark.parametrize(
    ("module", "deferred_modules"),
    [
        ("values", {"numpy", "xopen"}),
        ("sink", {"numpy", "xopen"}),
        ("delimited", {"numpy", "xopen"}),
        ("reader", {"conllu", "lxml", "pyarrow", "pypdfium2", "spacy", "xlsxwriter"}),
        ("writer", {"conllu", "lxml", "spacy"}),
    ],
)
def test_slow_imports_are_deferred(module, deferred_modules):
    script = f"import sys, eventdb.formats.{module}; print(*sys.modules)"
    imported_modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert deferred_modules.intersection(imported_modules) == set()
