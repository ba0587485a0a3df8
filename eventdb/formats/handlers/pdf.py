"""The text layer of a PDF file."""

from collections.abc import Iterator
from contextlib import closing
from typing import IO, Any

import pypdfium2
from pypdfium2 import raw as pdfium

from eventdb.documents import MAX_CHARACTERS, Document
from eventdb.formats.binary import MEGABYTE, convert_library_errors, open_seekable
from eventdb.formats.layout import Line, join_lines
from eventdb.formats.source import Source, UnreadableError
from eventdb.remedies import Remedy

MAX_FILE_SIZE = 500 * MEGABYTE
MAX_PAGE_COUNT = 10_000
EMPTY_PAGES_NOTE = "PDF pages skipped because they have no text layer"

_LINE_END_HYPHENS = "\x02\ufffe"  # PDFium puts one of these in place of the hyphen and the line break.


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the text of `source` as one unlabelled document."""
    with open_seekable(source, MAX_FILE_SIZE) as stream, convert_library_errors(source):
        pages = list(_read_pages(stream))
    if not any(pages):
        raise UnreadableError(
            "the PDF has no text layer, so it is probably a scan", remedy=Remedy("Add one with an OCR program.")
        )
    if empty_page_count := pages.count([]):
        source.notes[EMPTY_PAGES_NOTE] += empty_page_count
    yield source.create_document(join_lines(pages))


def _read_pages(stream: IO[bytes]) -> Iterator[list[Line]]:
    try:
        pdf = pypdfium2.PdfDocument(stream)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise UnreadableError("the PDF has a password", remedy=Remedy("Save a copy without it.")) from None
        raise
    with closing(pdf):
        if len(pdf) > MAX_PAGE_COUNT:
            raise UnreadableError(f"the PDF exceeds {MAX_PAGE_COUNT:,} pages", remedy=Remedy("Split it."))
        character_count = 0
        for page in pdf:
            with closing(page), closing(page.get_textpage()) as text_page:
                character_count += text_page.count_chars()
                if character_count > MAX_CHARACTERS:
                    raise UnreadableError(f"the text exceeds {MAX_CHARACTERS:,} characters", remedy=Remedy("Split it."))
                yield list(_read_lines(text_page))


def _read_lines(text_page: Any) -> Iterator[Line]:
    # The indexes of `get_text_range` may differ from those of the character boxes.
    handle = text_page.raw
    characters = [chr(pdfium.FPDFText_GetUnicode(handle, index)) for index in range(text_page.count_chars())]
    indexes: list[int] = []
    for index, character in enumerate([*characters, "\n"]):
        if character > " " or character in _LINE_END_HYPHENS:
            indexes.append(index)
        if indexes and (character == "\n" or character in _LINE_END_HYPHENS):
            text = "".join(characters[indexes[0] : indexes[-1] + 1]).replace("\x02", "-").replace("\ufffe", "-")
            first, middle, last = (
                text_page.get_charbox(indexes[position], loose=True) for position in (0, len(indexes) // 2, -1)
            )
            text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
            if text.strip():
                yield Line(" ".join(text.split()), first[0], last[2], middle[1], middle[3] - middle[1])
            indexes = []
