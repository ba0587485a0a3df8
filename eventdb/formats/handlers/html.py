"""Web pages. The text is the article, without navigation, comments and footers. Nothing is fetched."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from eventdb.dates import is_ambiguous, list_readings
from eventdb.documents import Document
from eventdb.formats.binary import MEGABYTE, check_size, convert_library_errors
from eventdb.formats.source import Source, UnreadableError
from eventdb.remedies import Option, Remedy

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # trafilatura's downloader, which is unused, probes for it.
    from trafilatura import bare_extraction
    from trafilatura.settings import Extractor

MAX_FILE_SIZE = 20 * MEGABYTE
MAX_TAG_COUNT = 200_000
SEVERAL_ARTICLES_NOTE = "HTML pages with several <article> elements, of which only the main one may have been read"

_DECLARED_ENCODING = re.compile(rb"""<(?:meta[^>]{0,200}charset|\?xml[^>]{0,200}encoding)\s*=\s*["']?([\w-]+)""", re.I)
_ROOT_TAG = re.compile(r"<html[\s>]", re.IGNORECASE)
_ARTICLE_TAG = re.compile(r"<article[\s>]", re.IGNORECASE)
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_BLOCK_TAGS = {"p", "head", "item", "quote", "cell", "row", "list", "table", "div"}
# An extensive search would take a date from any text, such as a copyright notice.
_DATE_OPTIONS: dict[str, Any] = {"original_date": True, "extensive_search": False, "max_date": "2200-01-01"}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_COMPLETE_DATE = re.compile(
    rf"\b(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{8}}|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|1\d{{9}}"
    rf"|(?:{_MONTH}\s{_DAY}|{_DAY}[\s-](?:of\s)?{_MONTH}),?[\s-]\d{{4}})",
    re.IGNORECASE,
)


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the article of `source` as one unlabelled document, with any `title` and `date` as metadata."""
    with source.open_stream() as stream:
        content = stream.read(MAX_FILE_SIZE + 1)
    check_size(len(content), MAX_FILE_SIZE)
    if content.count(b"<") > MAX_TAG_COUNT:
        raise UnreadableError(f"the page exceeds {MAX_TAG_COUNT:,} tags", remedy=Remedy("Split it."))
    markup = _XML_DECLARATION.sub("", _decode_page(source, content))
    options = Extractor(output_format="python", comments=False, with_metadata=True, date_params=dict(_DATE_OPTIONS))
    options.min_extracted_size = 1  # Otherwise a short article is replaced by all the text of the page.
    with convert_library_errors(source):
        article: Any = bare_extraction(
            markup if _ROOT_TAG.search(markup) else f"<html>{markup}</html>", options=options
        )
        blocks = "".join(_iterate_text(article.body)).split("\0") if article else []
    if not (text := "\n\n".join(filter(None, (" ".join(block.split()) for block in blocks)))):
        raise UnreadableError(
            "the page has no article text", remedy=Remedy("To read its markup, use ", Option("format", "text"), ".")
        )
    if len(_ARTICLE_TAG.findall(markup)) > 1:
        source.notes[SEVERAL_ARTICLES_NOTE] += 1
    metadata = {"title": article.title, "date": article.date and _verify_date(article.date, markup)}
    yield source.create_document(text, metadata={key: value for key, value in metadata.items() if value})


def _verify_date(iso_date: str, markup: str) -> str | None:
    """Return `iso_date` if `markup` states that day, its spelling if that is ambiguous, and otherwise `None`.

    The extractor guesses the order of day and month, and completes a year or a month, even with today's day.
    """
    spellings = [
        text
        for text in dict.fromkeys(_COMPLETE_DATE.findall(markup))
        if any(day.isoformat() == iso_date for day in list_readings(text).values())
    ]
    if not spellings:
        return None
    return spellings[0] if all(map(is_ambiguous, spellings)) else iso_date


def _decode_page(source: Source, content: bytes) -> str:
    """Decode `content` with the caller's encoding, or as Unicode, or else with the encoding that it declares."""
    text = content.decode(source.select_codec(content), "surrogateescape")
    try:
        source.check_encoding(text)
    except UnreadableError:
        if not source.options.encoding and (match := _DECLARED_ENCODING.search(content)):
            name = match[1].decode().lower()
            with suppress(LookupError, UnicodeError):  # Browsers read Latin-1 as its superset cp1252.
                return content.decode("cp1252" if name in ("iso-8859-1", "latin1", "us-ascii") else name)
        raise
    return text


def _iterate_text(element: Any) -> Iterator[str]:
    """Yield the text below `element`, with NUL at each block boundary."""
    if element.tag == "code":  # Backticks mark inline code, which the parser does not read.
        code = "".join(element.itertext()).replace("`", "").strip()
        is_inline = code and "\n" not in code and element.getparent().tag != "body"
        yield (f"`{code}`" if is_inline else "\0") + (element.tail or "")
        return
    separator = "\0" if element.tag in _BLOCK_TAGS or element.tag == "lb" else ""
    yield separator + (element.text or "")
    for child in element:
        yield from _iterate_text(child)
    yield separator + (element.tail or "")
