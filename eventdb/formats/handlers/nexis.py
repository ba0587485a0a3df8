"""Nexis exports: many articles in one file, each with a header and a footer.

In the classic layout, a line such as `1 of 2 DOCUMENTS` precedes each article. In that of Nexis Uni, the line `Body`
precedes each article's text, and `End of Document` follows it.
"""

import re
from collections.abc import Iterator

from eventdb.dates import parse_dates
from eventdb.documents import Document, Problem
from eventdb.formats.source import Source, UnreadableError
from eventdb.remedies import Option, Remedy

UNDATED_NOTE = "Nexis articles without a readable date"

_START_MARKER = re.compile(
    r"^[ \t\f]*(?:(?:FOCUS - )?[\d,]+ of [\d,]+ DOCUMENTS?|Document \d+ of [\d,]+)[ \t]*$", re.MULTILINE
)
_END_MARKER = re.compile(r"^[ \t\f]*End of Document[ \t]*$", re.MULTILINE)
_BODY_MARKER = re.compile(r"^[ \t]*Body[ \t]*$", re.MULTILINE)
_STANDARD_FIELD = re.compile(r"[\r\n][ \t]*(LENGTH|LOAD-DATE|BYLINE|SECTION|LANGUAGE):\s", re.IGNORECASE)
_UNI_FOOTER = re.compile(r"^[ \t]*(Load-Date:|(Classification|Graphic)[ \t]*$)", re.MULTILINE)
_FIELD = re.compile(r"([A-Za-z][A-Za-z-]+):\s+(.*)", re.DOTALL)
_HEADER_FIELDS = {"BYLINE", "SECTION", "LENGTH", "DATELINE", "HIGHLIGHT", "SOURCE", "HEADLINE"}
# A transcript's paragraphs also start with a capitalized name and a colon, so only known names are fields.
_FOOTER_FIELDS = {
    *("LOAD-DATE", "LANGUAGE", "PUBLICATION-TYPE", "DOCUMENT-TYPE", "JOURNAL-CODE", "GRAPHIC", "URL", "TYPE"),
    *("SUBJECT", "ORGANIZATION", "PERSON", "COMPANY", "TICKER", "INDUSTRY", "GEOGRAPHIC", "COUNTRY", "STATE", "CITY"),
    *("CORRECTION", "CORRECTION-DATE", "NOTES", "ACC-NO", "DISTRIBUTION", "CATEGORY", "SERIES", "PUB-SUBJECT"),
}
_COPYRIGHT = re.compile(r"\s*(Copyright\s+(©|\(c\)|\d{4})|©|All Rights Reserved)", re.IGNORECASE)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATE = re.compile(rf"\b(?:{_MONTH} \d\d?,? |\d\d? {_MONTH},? |{_MONTH},? )\d{{4}}\b", re.IGNORECASE)
_PARAGRAPH_BREAK = re.compile(r"\n(?:[^\S\n]*\n)+")
_MAX_HEADER_PARAGRAPH_COUNT = 12


def read_documents(source: Source) -> Iterator[Document | Problem]:
    """Yield a document for each article. It has no id, so it gets the same hash in any export."""
    articles = list(_parse_articles(source, source.read_text()))
    if not articles:
        raise UnreadableError(
            "the file has no line such as '1 of 2 DOCUMENTS' or 'End of Document'",
            remedy=Remedy("To read it as one document, use ", Option("format", "text"), "."),
        )
    yield from articles


def split_if_export(source: Source, text: str) -> list[Document]:
    """Return the articles in `text` if it is an export and the caller chose no format, and otherwise one document."""
    has_marker = " DOCUMENT" in text or "Document" in text
    is_candidate = has_marker and not source.options.format and _STANDARD_FIELD.search(text)
    return (list(_parse_articles(source, text)) if is_candidate else []) or [source.create_document(text)]


def _parse_articles(source: Source, text: str) -> Iterator[Document]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if _START_MARKER.search(text):
        cover_page, *sections = _START_MARKER.split(text)
        line_number, parse_article = cover_page.count("\n") + 1, _parse_classic_article
    elif _END_MARKER.search(text) and _BODY_MARKER.search(text):
        sections, line_number, parse_article = _END_MARKER.split(text), 1, _parse_uni_article
    else:
        return
    for section in sections:
        if section.strip():
            metadata, body = parse_article(section)
            if "date" not in metadata:
                source.notes[UNDATED_NOTE] += 1
            article_text = "\n\n".join(filter(None, [metadata.get("title"), *map(_normalize_spaces, body)]))
            yield Document("", article_text, metadata=metadata, source=source.location, line=line_number)
        line_number += section.count("\n")


def _parse_classic_article(section: str) -> tuple[dict[str, str], list[str]]:
    """Return the metadata and the body's paragraphs. The publication and the date precede the headline."""
    paragraphs = _split_paragraphs(section)
    metadata: dict[str, str] = {}
    date_index = next((index for index, paragraph in enumerate(paragraphs[:4]) if _is_date_line(paragraph)), None)
    if date_index is not None:
        metadata |= _parse_date(paragraphs[date_index])
        if date_index:
            metadata["publication"] = _normalize_spaces(paragraphs[date_index - 1])
        del paragraphs[: date_index + 1]
    elif len(paragraphs) > 1 and paragraphs[0].startswith(" "):
        metadata["publication"] = _normalize_spaces(paragraphs.pop(0))
    for _ in range(2):  # The notice and "All Rights Reserved" may be separate paragraphs.
        if paragraphs and _COPYRIGHT.search(paragraphs[-1]) and paragraphs[-1].startswith((" ", "Copyright", "All")):
            paragraphs.pop()

    fields = [_FIELD.match(paragraph) for paragraph in paragraphs]
    names = [field[1] if field else None for field in fields]
    header_indexes = [index for index, name in enumerate(names[:_MAX_HEADER_PARAGRAPH_COUNT]) if name in _HEADER_FIELDS]
    # The header ends at its first paragraph that is not a field. A later `SOURCE:` is part of the body.
    header_indexes = [index for index in header_indexes if all(names[header_indexes[0] : index])]
    footer_start = names.index("LOAD-DATE") if "LOAD-DATE" in names else len(names)
    while footer_start and names[footer_start - 1] in _FOOTER_FIELDS:
        footer_start -= 1
    title_end = header_indexes[0] if header_indexes and header_indexes[0] <= 2 else 0
    if title_end:
        metadata["title"] = _normalize_spaces(" ".join(paragraphs[:title_end]))
    body = []
    for index, field in list(enumerate(fields))[title_end:]:
        if field and (index in header_indexes or index >= footer_start):
            metadata.setdefault("title" if field[1] == "HEADLINE" else field[1].lower(), _normalize_spaces(field[2]))
        elif index < footer_start:
            body.append(paragraphs[index])
    return metadata, body


def _parse_uni_article(section: str) -> tuple[dict[str, str], list[str]]:
    """Return the metadata and the body's paragraphs. The headline and the publication precede the date."""
    *header, content = _BODY_MARKER.split(section, maxsplit=1)
    header_lines = [_normalize_spaces(line) for line in "".join(header).splitlines() if line.strip()]
    footer_start = match.start() if (match := _UNI_FOOTER.search(content)) else len(content)
    metadata: dict[str, str] = {}
    # The last date before the copyright notice, because the cover page lists the results.
    notice_index = max((index for index, line in enumerate(header_lines) if _COPYRIGHT.match(line)), default=None)
    date_index = max(
        (index for index, line in enumerate(header_lines[:notice_index]) if _is_date_line(line)), default=None
    )
    if date_index is not None:
        metadata |= _parse_date(header_lines[date_index])
        metadata |= zip(("publication", "title"), reversed(header_lines[:date_index]), strict=False)
        del header_lines[:date_index]
    elif header_lines:
        metadata["title"] = header_lines[0]
    for line in header_lines + content[footer_start:].splitlines():
        if (field := _FIELD.match(line.strip())) and field[1].upper() in _HEADER_FIELDS | _FOOTER_FIELDS:
            metadata.setdefault(field[1].lower(), _normalize_spaces(field[2]))
    return metadata, _split_paragraphs(content[:footer_start])


def _is_date_line(text: str) -> bool:
    """Return whether `text` starts with a date, or with a weekday and a date."""
    return bool(_DATE.match(re.sub(r"^[A-Za-z]+day,? ", "", _normalize_spaces(text))))


def _parse_date(text: str) -> dict[str, str]:
    """Return the first date in `text` as the field `date`: an ISO day or, for a monthly, an ISO month."""
    for start, end in parse_dates(_DATE.findall(_normalize_spaces(text))[:1]).values():
        return {"date": f"{start:%Y-%m-%d}" if start.day == end.day else f"{start:%Y-%m}"}
    return {}


def _split_paragraphs(text: str) -> list[str]:
    return [paragraph.strip("\n") for paragraph in _PARAGRAPH_BREAK.split(text) if paragraph.strip()]


def _normalize_spaces(text: str) -> str:
    return " ".join(text.split())
