"""Reconstruction of paragraphs from the positioned lines of printed pages."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

_PAGE_NUMBER = re.compile(r"[-– ]*(page )?\d{1,4}( ?(of|/) ?\d+)?[-– ]*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)\]]*$")
_LIST_MARKER = re.compile(r"[•▪◦●■\uf0b7]")
_LAST_WORD = re.compile(r"(\w+)[-\u00ad\u2010]$")
_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"(?=\b(\w+-\w+))")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_MIN_RUNNING_PAGE_COUNT = 3
_MARGIN_LINE_COUNT = 2
# Ratios to the usual line spacing, to the previous line's height, and to the column's width.
_PARAGRAPH_SPACING_RATIO = 1.25
_HEADING_HEIGHT_RATIO = 1.25
_SHORT_LINE_RATIO = 0.85
_MAX_LINE_SPACING = 2.6  # In line heights. It allows for double spacing.


class Line(NamedTuple):
    """A line of text and its box, in points from the bottom left corner of the page."""

    text: str
    left: float
    right: float
    bottom: float
    height: float


def join_lines(pages: list[list[Line]]) -> str:
    """Return the text of `pages` with each paragraph on one line, and a blank line between paragraphs.

    Page numbers, running headers and footers, and the hyphens that split a word between lines are removed.
    """
    lines = _remove_running_lines(pages) or [line for page in pages for line in page]
    spacings = [
        spacing
        for previous, line in pairwise(lines)
        if 0.5 < (spacing := (previous.bottom - line.bottom) / max(line.height, 1)) < _MAX_LINE_SPACING
    ]
    # The lower quartile, because many of the spacings may be those between short paragraphs.
    usual_spacing = sorted(spacings)[len(spacings) // 4] if spacings else 1
    column_width = median_low(sorted(line.right - line.left for line in lines)[len(lines) // 2 :])
    compounds = {compound for line in lines for compound in _COMPOUND.findall(line.text.lower())}
    parts = [lines[0].text]
    for previous, line in pairwise(lines):
        last_word, next_word = _LAST_WORD.search(previous.text[-100:]), _WORD.match(line.text)
        if last_word and next_word:
            is_split_word = last_word[1].isalpha() and (
                next_word[0][0].islower() or (last_word[1] + next_word[0]).isupper()
            )
            if is_split_word and f"{last_word[1]}-{next_word[0]}".lower() not in compounds:
                parts[-1] = parts[-1][:-1]
        else:
            parts.append("\n\n" if _starts_paragraph(previous, line, usual_spacing, column_width) else " ")
        parts.append(line.text)
    return _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), "".join(parts))


def _starts_paragraph(previous: Line, line: Line, usual_spacing: float, column_width: float) -> bool:
    if _LIST_MARKER.match(line.text):
        return True
    ends_sentence = bool(_SENTENCE_END.search(previous.text))
    if line.text[0].islower() and not ends_sentence:
        return False
    spacing = (previous.bottom - line.bottom) / max(line.height, 1)
    is_heading = max(previous.height, line.height) > _HEADING_HEIGHT_RATIO * min(previous.height, line.height)
    if is_heading or spacing > _PARAGRAPH_SPACING_RATIO * usual_spacing:
        return True
    is_short = previous.right - previous.left < _SHORT_LINE_RATIO * column_width
    is_indented = line.left - previous.left > line.height / 2
    starts_column = spacing <= 0
    return ends_sentence and (is_short or is_indented or starts_column)


def _remove_running_lines(pages: list[list[Line]]) -> list[Line]:
    """Return the lines of `pages`, except page numbers and the marginal lines that several pages repeat."""

    def get_key(line: Line) -> tuple[str, int]:
        # A header may contain the page number, but sentences that differ in a number are different.
        return line.text if _SENTENCE_END.search(line.text) else re.sub(r"\d+", "0", line.text), round(line.bottom)

    margins = [_list_marginal_lines(page) for page in pages]
    page_counts = Counter(key for margin in margins for key in set(map(get_key, margin)))
    min_page_count = _MIN_RUNNING_PAGE_COUNT if len(pages) > _MIN_RUNNING_PAGE_COUNT else 2
    return [
        line
        for page, margin in zip(pages, margins, strict=True)
        for line in page
        if line not in margin or not (page_counts[get_key(line)] >= min_page_count or _PAGE_NUMBER.fullmatch(line.text))
    ]


def _list_marginal_lines(page: list[Line]) -> list[Line]:
    """Return the top and bottom lines of `page` that a gap separates from its body."""
    lines = sorted(page, key=lambda line: line.bottom)
    marginal_lines = []
    for ordered_lines in (lines, lines[::-1]):
        for count, (outer, inner) in enumerate(pairwise(ordered_lines[: _MARGIN_LINE_COUNT + 1]), 1):
            if abs(outer.bottom - inner.bottom) > 1.5 * outer.height:
                marginal_lines += ordered_lines[:count]
                break
    return marginal_lines
