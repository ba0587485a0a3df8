"""Sample inputs and helpers for the tests of file formats."""

from collections import Counter
from typing import NamedTuple

from hypothesis import strategies as st

from eventdb import Document
from eventdb.documents import Problem
from eventdb.formats.reader import read_inputs
from eventdb.formats.source import ReadOptions
from eventdb.remedies import Option

OUTPUT_NAMES_BY_FORMAT = {
    "jsonl": "out.jsonl",
    "csv": "out.csv",
    "xlsx": "out.xlsx",
    "parquet": "out.parquet",
    "timeml": "out",
    "brat": "out",
    "conllu": "out.conllu",
    "bio": "out.bio",
    "spacy": "out.spacy",
}

NON_BLANK_TEXTS = st.lists(
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1).filter(str.strip), min_size=1, max_size=4
)

TEXT = "The strike ended."

TIMEML = """<?xml version="1.0"?><TimeML><DOCNO>7</DOCNO><LP>A <EVENT eid="e0" class="STATE">lull</EVENT></LP>
<TEXT><s>R&amp;D <EVENT eid="e1" class="OCCURRENCE"> took
<SIGNAL>off</SIGNAL> </EVENT><!-- x -->.</s></TEXT><MAKEINSTANCE eventID="e1" tense="PAST"/></TimeML>"""

CONLLU = """# newdoc id = d1
1\tRiots\triot\tNOUN\tNNS\t_\t4\tnsubj:pass\t_\t_
2-3\tweren't\t_\t_\t_\t_\t_\t_\t_\t_
2\twere\tbe\tAUX\tVBD\t_\t4\taux:pass\t_\t_
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_
4\tseen\tsee\tVERB\tVBN\t_\t0\troot\t_\t_
4.1\tx\tx\tX\tX\t_\t_\t_\t_\t_
5\tin\tin\tADP\tIN\t_\t6\tcase\t_\t_
6\ttown\ttown\tNOUN\tNN\t_\t4\tobl\t_\tSpaceAfter=No
7\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_
"""


class ReadResult(NamedTuple):
    documents: list[Document]
    problems: list[Problem]
    notes: Counter[str]

    @property
    def texts_by_id(self):
        return {document.id: document.text for document in self.documents}


def read_paths(*paths, **options):
    """Read all of `paths`, with `options` as the fields of `ReadOptions`."""
    notes = Counter()
    items = list(read_inputs(paths, ReadOptions(**options), notes))
    documents = [item for item in items if isinstance(item, Document)]
    problems = [item for item in items if isinstance(item, Problem)]
    return ReadResult(documents, problems, notes)


def read_document(path, **options):
    """Return the only document at `path`, which must have no problems."""
    result = read_paths(path, **options)
    assert result.problems == []
    [document] = result.documents
    return document


def read_problem(path, **options):
    """Return the only problem at `path`, which must have no documents."""
    result = read_paths(path, **options)
    assert result.documents == []
    [problem] = result.problems
    return problem


def get_remedy_options(failure):
    """Return the options that the remedy of `failure`, a problem or an exception, refers to."""
    return [part for part in failure.remedy.parts if isinstance(part, Option)]


def get_suggested_options(parts):
    """Return the first option with a value among `parts`, of a remedy or a note, as keyword arguments."""
    option = next(part for part in parts if isinstance(part, Option) and part.value)
    return {option.name: option.value}
