"""The parser's input: a document as normalized passages, with a mapping back to the document's offsets.

Line wrapping, Unicode spaces, typographic quotes, decomposed accents, emoji, markup and upper case change spaCy's
parse, although they do not change the meaning. They are normalized in a copy of the text; the stored text is not
modified.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.parsing.lines import mark_line_breaks
from eventdb.parsing.markup import mask_markup
from eventdb.parsing.orthography import Orthography
from eventdb.parsing.placeholders import JOINS_NEXT, JOINS_PREVIOUS, PARAGRAPH_SEPARATOR, remove_placeholders

MAX_WORD_LENGTH = 200
"""The length in characters at which a word is split. The time of spaCy's tokenizer is quadratic in word length."""
TARGET_PASSAGE_LENGTH = 600
"""The length in characters above which a paragraph is split at a sentence boundary."""
MAX_PASSAGE_LENGTH = 3000
"""The length in characters above which text with no sentence boundary is split at a space."""

_SCAN_WINDOW_LENGTH = 2**20

# The contents of regular expression character classes.
_SPACES = "\0-\t\v\f\x0e-\x1f\x7f-\xa0\u1680\u2000-\u200b\u2028\u202f\u205f\u3000\ufffd"
_EMOJI = "\u20e3\u231a\u231b\u23e9-\u23fa\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\U000e0020-\U000e007f"
_INVISIBLE_CHARACTERS = "\u00ad\u200c\u200d\u2060\ufeff\ufe00-\ufe0f\u200e\u200f\u202a-\u202e\u2066-\u2069"
_COMBINING_MARKS = "\u0300-\u036f"

_WORD_SEPARATOR_PATTERN = re.compile(f"[{_SPACES}{_EMOJI}]")
_NON_ASCII_REPLACEMENTS = [
    (re.compile(f"[{_INVISIBLE_CHARACTERS}]"), JOINS_PREVIOUS),
    (re.compile("[‘’\u201a\u02bc]"), "'"),
    (re.compile("[“”„]"), '"'),
    (re.compile("[\u2010\u2011]"), "-"),
]
_COMBINING_MARK_PATTERN = re.compile(f"[{_COMBINING_MARKS}]")
_DECOMPOSED_LETTER_PATTERN = re.compile(rf"\w[{_COMBINING_MARKS}]+")
_PARAGRAPH_BREAK_PATTERN = re.compile(rf"\n *\n|{PARAGRAPH_SEPARATOR}")
_CHARACTER_REFERENCE_PATTERN = re.compile(r"&(?:amp;)?(?:[a-zA-Z]{2,8}\d{0,2}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_LONG_WORD_PREFIX_PATTERN = re.compile(rf"\S{{{MAX_WORD_LENGTH}}}(?=\S)")


def normalize_text(text: str) -> str:
    """Return `text` as the parser receives it: with normalized characters, and one space between words."""
    return " ".join(_normalize_characters(text).replace(JOINS_PREVIOUS, "").split())


class Passages:
    """The normalized paragraphs of one document, with long paragraphs split between sentences.

    Args:
        text: The document's text.
        orthography: The conventions of its language.

    Attributes:
        texts: The passages, in order. None is empty, or has any whitespace other than one space between words.
    """

    def __init__(self, text: str, orthography: Orthography) -> None:
        text = _normalize_characters(text).replace("\r\n", " \n").replace("\r", "\n")
        text = mask_markup(_CHARACTER_REFERENCE_PATTERN.sub(_decode_character_reference, text))
        text = mark_line_breaks(text, orthography)
        self._aligned_text = orthography.bound_prefix.sub(lambda match: JOINS_NEXT * len(match[0]), text)
        # A line that has only masked text is not blank, so paragraphs are found before placeholders are removed.
        paragraphs = map(remove_placeholders, _PARAGRAPH_BREAK_PATTERN.split(self._aligned_text))
        self.texts = [passage for paragraph in paragraphs for passage in _split_paragraph(paragraph, orthography)]

    def has_prose(self, start: int, end: int) -> bool:
        """Return whether the document's text from `start` to `end` has a character that the parser reads."""
        return bool(remove_placeholders(self._aligned_text[start:end]).strip())

    def locate_tokens(self, token_lengths: Ints) -> tuple[Ints, Ints]:
        """Return the start and end offsets of the passages' tokens in the document's text.

        Args:
            token_lengths: The length in characters of every token of `texts`, in order, with shape `(n_tokens,)`.
        """
        text = self._aligned_text
        visible_offsets = _find_characters(text, lambda codes: (codes > ord(" ")) & (codes != ord(PARAGRAPH_SEPARATOR)))
        cumulative_lengths = np.cumsum(token_lengths)
        starts = visible_offsets[cumulative_lengths - token_lengths]
        ends = visible_offsets[cumulative_lengths - 1] + 1
        if JOINS_PREVIOUS in text:
            # Extend each token over trailing placeholders, such as the accents composed with its last letter.
            valid_ends = _find_characters(f"{text} ", lambda codes: codes != ord(JOINS_PREVIOUS))
            ends = valid_ends[np.searchsorted(valid_ends, ends)]
        if JOINS_NEXT in text:
            valid_starts = _find_characters(f" {text}", lambda codes: codes != ord(JOINS_NEXT))
            starts = valid_starts[np.searchsorted(valid_starts, starts, "right") - 1]
        return starts.astype(np.int64), ends.astype(np.int64)


def _find_characters(text: str, match_code_points: Callable[[Ints], Mask]) -> Ints:
    """Return the offsets of the matching characters. Windows and 32-bit offsets bound the memory for a long `text`."""
    offset_blocks = [np.empty(0, np.int32)]
    for start in range(0, len(text), _SCAN_WINDOW_LENGTH):
        code_points = np.frombuffer(text[start : start + _SCAN_WINDOW_LENGTH].encode("utf-32-le"), np.uint32)
        offset_blocks.append((start + np.flatnonzero(match_code_points(code_points))).astype(np.int32))
    return np.concatenate(offset_blocks)


def _normalize_characters(text: str) -> str:
    """Return a normalized string of the same length as `text`, with `JOINS_PREVIOUS` for each deleted character."""
    text = _WORD_SEPARATOR_PATTERN.sub(" ", text)
    if text.isascii():
        return text
    for pattern, replacement in _NON_ASCII_REPLACEMENTS:
        text = pattern.sub(replacement, text)
    if _COMBINING_MARK_PATTERN.search(text):
        text = _DECOMPOSED_LETTER_PATTERN.sub(_compose_letter, text)
    return text


def _compose_letter(match: re.Match[str]) -> str:
    """Return the NFC form of `match`, padded to the same length, or `match` unchanged if the NFC form is longer."""
    decomposed = match[0]
    composed = unicodedata.normalize("NFC", decomposed)
    return composed.ljust(len(decomposed), JOINS_PREVIOUS) if len(composed) <= len(decomposed) else decomposed


def _decode_character_reference(match: re.Match[str]) -> str:
    """Return the normalized character of an HTML reference such as `&amp;`, padded to the same length."""
    character = html.unescape(html.unescape(match[0]))
    if len(character) != 1:
        return match[0]
    return (
        " " * len(match[0])
        if character.isspace()
        else _normalize_characters(character).ljust(len(match[0]), JOINS_PREVIOUS)
    )


def _split_paragraph(paragraph: str, orthography: Orthography) -> Iterator[str]:
    """Yield the passages of `paragraph`, with whitespace collapsed. A blank paragraph has none."""
    words = paragraph.split()
    if not words:
        return
    text = orthography.restore_case(" ".join(words))
    if max(map(len, words)) > MAX_WORD_LENGTH:
        text = _LONG_WORD_PREFIX_PATTERN.sub(r"\g<0> ", text)
    start = 0
    while len(text) - start > TARGET_PASSAGE_LENGTH:
        max_end = start + MAX_PASSAGE_LENGTH
        if match := orthography.sentence_boundary.search(text, start + TARGET_PASSAGE_LENGTH // 2, max_end):
            space_offset = match.end() - 1
        elif len(text) > max_end:
            space_offset = text.rindex(" ", start, max_end)
        else:
            break
        yield text[start:space_offset]
        start = space_offset + 1
    yield text[start:]
