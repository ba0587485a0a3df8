"""Classification of single line breaks: those of wrapped prose are spaces, and the others end a sentence."""

import re
from itertools import pairwise
from statistics import median

from eventdb.parsing.orthography import Orthography
from eventdb.parsing.placeholders import PARAGRAPH_SEPARATOR, remove_placeholders

_MIN_FULL_LINE_SHARE = 0.85
"""A line was wrapped if, with the next word, it has this share of the wrap width. Proportional fonts need a margin."""
_MIN_CONTINUED_SHARE = 0.25
"""A block of several lines is wrapped if this share of its line breaks are evidently inside a sentence."""
_MAX_WRAP_WIDTH = 160
_MIN_BREAK_COUNT = 3

_BLOCK_PATTERN = re.compile(r"(?:[^\n\u2029]++|\n(?! *+\n))++")
_SENTENCE_END_PATTERN = re.compile(r"""[.!?…][ "')\]]*\Z""")
_LIST_MARKER_PATTERN = re.compile(r" *+(?:[-*+·–—]|\d{1,3}[.)]|\(\d{1,3}\)|\(?[a-z]\)) ++(?:\[[ xX]\] ++)?(?=\S)")
_LOWER_CASE_START_PATTERN = re.compile(r"""["'(\[]*[^\W\d_]+""")


def mark_line_breaks(text: str, orthography: Orthography) -> str:
    """Return `text` with `PARAGRAPH_SEPARATOR` for each line break that ends a sentence, and list markers masked."""
    return _BLOCK_PATTERN.sub(lambda match: _mark_block(match[0], orthography), text)


def _mark_block(block: str, orthography: Orthography) -> str:
    """Mark the line breaks of `block`, which has no blank line."""
    content = block.lstrip()
    indentation = block[: len(block) - len(content)]
    lines = content.split("\n")
    item_indices = _mask_list_markers(lines, orthography)
    if len(lines) == 1:
        return indentation + lines[0]
    visible_lines = {index: text for index, line in enumerate(lines) if (text := remove_placeholders(line).strip())}
    soft_breaks = _find_soft_breaks(list(visible_lines.values()), orthography) if len(visible_lines) > 1 else []
    hard_break_indices = item_indices | {
        index for index, is_soft in zip(list(visible_lines)[1:], soft_breaks, strict=True) if not is_soft
    }
    marked_lines = [
        (PARAGRAPH_SEPARATOR if index in hard_break_indices else "\n") + line for index, line in enumerate(lines)
    ]
    return indentation + "".join(marked_lines)[1:]


def _mask_list_markers(lines: list[str], orthography: Orthography) -> set[int]:
    """Replace the markers of list items in `lines` with spaces, and return the indices of those lines.

    Wrapping can also put a dash or a number at the start of a line. A list therefore starts only at the top of a
    block, after a colon, or with two consecutive items.
    """
    markers = [_LIST_MARKER_PATTERN.match(line) for line in lines]
    item_indices: set[int] = set()
    for index, marker in enumerate(markers):
        if marker and (
            index == 0
            or item_indices
            or lines[index - 1].rstrip().endswith(":")
            or any(markers[index + 1 : index + 2])
            or orthography.sentence_start.match(lines[index], marker.end())
        ):
            item_indices.add(index)
            lines[index] = lines[index][marker.end() :].rjust(len(lines[index]))
    return item_indices


def _find_soft_breaks(lines: list[str], orthography: Orthography) -> list[bool]:
    """Return whether the break after each of the stripped `lines`, except the last, is only a space."""
    ends_sentence = [bool(_SENTENCE_END_PATTERN.search(line[-8:])) for line in lines]
    is_upper_case = all(line == line.upper() for line in lines)
    # Without punctuation, a list may have a lower-case letter at the start of every line, or a particle at the end.
    has_punctuation = any(ends_sentence)
    uses_case = has_punctuation or len(lines) < _MIN_BREAK_COUNT or not _starts_in_lower_case(lines[0])
    end_pattern = orthography.probable_continuation if has_punctuation else orthography.continuation
    is_continued = [
        bool(end_pattern.search(line[-20:])) or (uses_case and _starts_in_lower_case(next_line))
        for line, next_line in pairwise(lines)
    ]
    continued_lengths = [len(line) for line, flag in zip(lines, is_continued, strict=False) if flag]
    width = median(continued_lengths) if continued_lengths else max(map(len, lines))
    if len(is_continued) < _MIN_BREAK_COUNT or is_upper_case:
        is_wrapped = bool(continued_lengths) or ends_sentence[-1]
    else:
        is_wrapped = len(continued_lengths) >= _MIN_CONTINUED_SHARE * (len(is_continued) - sum(ends_sentence[:-1]))
        is_wrapped &= bool(continued_lengths)
    if not is_wrapped or width > _MAX_WRAP_WIDTH:
        return is_continued
    return [
        is_continued[index]
        or (
            len(line) + 1 + len(next_line.split(maxsplit=1)[0]) >= _MIN_FULL_LINE_SHARE * width
            and (ends_sentence[index] or not orthography.sentence_start.match(next_line))
        )
        for index, (line, next_line) in enumerate(pairwise(lines))
    ]


def _starts_in_lower_case(line: str) -> bool:
    """Return whether the first word of `line` is entirely in lower case, unlike `iPhone`."""
    match = _LOWER_CASE_START_PATTERN.match(line)
    return match is not None and match[0].islower()
