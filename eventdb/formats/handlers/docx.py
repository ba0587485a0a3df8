"""Word documents. The text is the body's paragraphs, with tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from eventdb.documents import Document, Problem
from eventdb.formats.binary import MEGABYTE, convert_library_errors, open_office_package
from eventdb.formats.handlers import nexis
from eventdb.formats.source import Source

MAX_UNPACKED_SIZE = 200 * MEGABYTE
SKIPPED_FOOTNOTES_NOTE = "DOCX footnotes and endnotes skipped"

_PARAGRAPH = qn("w:p")
# A text box is stored twice, the second time as a fallback for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_OMITTED_CONTAINERS = (qn("w:del"), qn("w:moveFrom"), _FALLBACK)


def read_documents(source: Source) -> Iterator[Document | Problem]:
    """Yield the content of `source` as one unlabelled document or, for a Nexis export, its articles."""
    with open_office_package(source, MAX_UNPACKED_SIZE) as stream, convert_library_errors(source):
        body = docx.Document(stream).element.body
        # `Document.paragraphs` omits tables, text boxes, content controls and tracked insertions.
        paragraphs = map(_get_paragraph_text, body.iter(_PARAGRAPH))
        text = "\n\n".join(filter(None, paragraphs))
    if footnote_count := sum(1 for _ in body.iter(qn("w:footnoteReference"), qn("w:endnoteReference"))):
        source.notes[SKIPPED_FOOTNOTES_NOTE] += footnote_count
    yield from nexis.split_if_export(source, text)


def _get_paragraph_text(paragraph: Any) -> str:
    return "".join(
        run.text
        for run in paragraph.iter(qn("w:r"))
        if next(run.iterancestors(_PARAGRAPH)) is paragraph
        and next(run.iterancestors(*_OMITTED_CONTAINERS), None) is None
    ).strip()
