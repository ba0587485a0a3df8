"""Datelines, such as `LEEDS, England (AP) —`, which name the place that a news article reports from."""

import re
from bisect import bisect_left, bisect_right
from copy import copy
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from eventdb.arrays import concatenate_ranges
from eventdb.parsing.languages.english.casing import get_usual_forms
from eventdb.parsing.languages.english.word_classes import get_word_classes
from eventdb.parsing.parse import Parse

MAX_TOKEN_OFFSET = 80
"""The number of a document's tokens in which its dateline must lie. A headline and a byline may precede it."""

_MAX_TOKEN_COUNT = 12
_TERMINATOR_TOKENS = frozenset({":", "—", "–", "--", "---", "-", "(", ":-"})
_AGENCIES = frozenset(
    {"ap", "afp", "ani", "bloomberg", "cnn", "dpa", "ians", "ips", "pti", "reuters", "uni", "upi", "xinhua"}
)
_STATE_ABBREVIATION_PATTERN = re.compile(
    r"(?:Ala|Ariz|Ark|Calif|Colo|Conn|Del|Fla|Ga|Ill|Ind|Kans?|Ky|La|Mass|Md|Mich|Minn|Miss|Mo|Mont|Nebr?|Nev|Okla|Ore"
    r"|Pa|Tenn|Tex|Va|Vt|W\.Va|Wash|Wisc?|Wyo|[DNRS]\.[A-Z])\.?|[A-Z]{2}"
)
_PHRASE_INTERNAL_POS = frozenset({"ADP", "DET", "CCONJ", "PART", "AUX"})

_SEPARATOR = r"(?:[:—–]-?|--+|(?<=\s)-|-(?=\s))"
_TERMINATOR_PATTERN = re.compile(
    rf"(?:\((?P<agency>\w+)[^()]{{0,25}}\)\s?|(?={_SEPARATOR}))(?P<separator>{_SEPARATOR})?\s?"
)
_SPEAKER_LABEL_PATTERN = re.compile(r"[A-Z]{3}:")
_NAME = r"[^\W\d][\w.'-]*(?: [^\W\d][\w.'-]*){0,3}?"
_DATE = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.? \d\d?(?:, \d{4})?"
_PLACE_PATTERN = re.compile(rf"(?P<place>{_NAME})(?:, (?P<region>{_NAME})){{0,2}}(?P<date>,? {_DATE})?,?\s?")


class Dateline(NamedTuple):
    """A dateline.

    Attributes:
        first_token: Its first token, which is also the first of its place.
        last_place_token: The last token of its place, without the region that may follow.
        end_token: The token after it.
        names: The lower-case names of its place and of its region.
    """

    first_token: int
    last_place_token: int
    end_token: int
    names: tuple[str, ...]


def find_datelines(parse: Parse) -> list[Dateline]:
    """Return the datelines of the documents of `parse`, in order. A document has at most one."""
    starts, ends = parse.document_offsets[:-1], parse.document_offsets[1:]
    tokens = concatenate_ranges(starts, np.minimum(ends - starts, MAX_TOKEN_OFFSET))
    is_terminator = [parse.words[index].form in _TERMINATOR_TOKENS for index in parse.word_index[tokens].tolist()]
    if not any(is_terminator):
        return []
    document_indices = np.unique(ends.searchsorted(tokens[np.array(is_terminator, bool)], "right"))
    bounds = zip(starts[document_indices].tolist(), ends[document_indices].tolist(), strict=True)
    datelines = (_Opening(parse, start, min(end, start + MAX_TOKEN_OFFSET)).find_dateline() for start, end in bounds)
    return [dateline for dateline in datelines if dateline]


def detach_datelines(parse: Parse, datelines: list[Dateline]) -> Parse:
    """Return `parse` with each token of `datelines` as a root without dependents.

    The parser often takes a dateline for the subject of the first sentence, and the true subject for its apposition.
    A token that depends on a dateline therefore inherits the dateline's head and relation.
    """
    if not datelines:
        return parse
    heads, relation_index = parse.head.copy(), parse.relation_index.copy()
    for first_token, _, end_token, _ in datelines:
        first_sentence, last_sentence = parse.sentence_offsets.searchsorted([first_token, end_token - 1], "right") - 1
        start, end = parse.sentence_offsets[[first_sentence, last_sentence + 1]].tolist()
        dateline = range(first_token, end_token)
        for token, head in enumerate(parse.head[start:end].tolist(), start):
            if head in dateline and token not in dateline:
                for _ in dateline:  # Ascend to the dateline's highest token, which may be a root.
                    head = int(parse.head[head]) if int(parse.head[head]) in dateline else head
                heads[token] = token if parse.head[head] == head else parse.head[head]
                relation_index[token] = parse.relation_index[head]
        heads[first_token:end_token] = dateline
    detached = copy(parse)  # Unlike `dataclasses.replace`, this keeps the cached indices of words and sentences.
    vars(detached).update(head=heads, relation_index=relation_index)
    return detached


class _Opening:
    """The text of the tokens of `parse` from `start` to `end`, exclusive, which are the first of a document."""

    def __init__(self, parse: Parse, start: int, end: int) -> None:
        self._start = start
        self._words = [parse.words[index] for index in parse.word_index[start:end].tolist()]
        gaps = [*(parse.start[start + 1 : end] - parse.end[start : end - 1]).clip(0, 2).tolist(), 0]
        pieces = [word.form + ("", " ", "\n")[gap] for word, gap in zip(self._words, gaps, strict=True)]
        self._text = "".join(pieces)
        self._offsets = [0, *accumulate(map(len, pieces))]
        first_sentence, end_sentence = parse.sentence_offsets.searchsorted([start, end])
        self._line_starts = set((parse.sentence_offsets[first_sentence:end_sentence] - start).tolist())
        self._line_starts.update(index for index, gap in enumerate(gaps, 1) if gap > 1)

    def find_dateline(self) -> Dateline | None:
        """Return the longest dateline that ends at the first separator or parenthesis that ends any."""
        for terminator in _TERMINATOR_PATTERN.finditer(self._text):
            terminator_index = bisect_left(self._offsets, terminator.start())
            # The tokenizer may have joined the terminator to the next word, which must stay in its sentence.
            end = bisect_right(self._offsets, terminator.end()) - 1
            if terminator["separator"] == ":" and not terminator["agency"] and self._is_headline(end):
                continue
            for index in range(max(terminator_index - _MAX_TOKEN_COUNT, 0), terminator_index):
                match = _PLACE_PATTERN.fullmatch(self._text, self._offsets[index], terminator.start())
                if match and self._is_dateline(index, match, terminator):
                    place_end = bisect_left(self._offsets, match.end("place"))
                    names = tuple(name.lower() for name in match.group("place", "region") if name)
                    start = self._start
                    return Dateline(start + index, start + place_end - 1, start + max(end, place_end), names)
        return None

    def _is_headline(self, index: int) -> bool:
        """Return whether the line of the token `index` ends without punctuation, as "Iran: Talks will resume" does."""
        line_end = min((start for start in self._line_starts if start > index), default=None)
        if line_end is None or not self._words[line_end - 1].form.isalnum():
            return False
        # Without capitals, the parser often ends a sentence too early.
        return self._text[self._offsets[line_end] - 1] == "\n" or not self._words[line_end].form.islower()

    def _is_dateline(self, index: int, match: re.Match[str], terminator: re.Match[str]) -> bool:
        """Return whether `match`, which starts at the token `index` and precedes `terminator`, names a place."""
        place, region, separator = match["place"], match["region"] or "", terminator["separator"] or ""
        has_agency, has_colon = (terminator["agency"] or "").lower() in _AGENCIES, ":" in separator
        following_text = self._text[terminator.end() :]
        labels = _SPEAKER_LABEL_PATTERN.findall(self._text) if place.isupper() else []
        is_speaker = has_colon and max(len(labels), self._text.count(f"{place}:")) > 1
        is_parenthetical = not has_colon and place.istitle() and following_text[:1].islower()
        follows_headline = place.split()[-1].isupper() and place.split()[0].istitle()
        if not (has_agency or separator) or is_speaker or is_parenthetical or follows_headline:
            return False
        is_known = _get_name_kind(place) == "place"
        has_known_region = "place" in _get_name_kind(region) or bool(_STATE_ABBREVIATION_PATTERN.fullmatch(region))
        # In ordinary text, a name before a colon is usually a speaker's, and one before a dash a subject.
        has_dateline_case = place.islower() and following_text.islower() if has_colon else place.isupper()
        if index not in self._line_starts:  # The parse may not show where a headline ends.
            previous = self._words[index - 1]
            is_in_phrase = (
                previous.pos in _PHRASE_INTERNAL_POS or previous.form in (",", "-") or previous.form.isupper()
            )
            is_place = is_known or (has_known_region and place.isupper())
            return is_place and not is_in_phrase and (has_agency or has_dateline_case)
        if is_known:
            return has_agency or has_known_region or not region
        if has_known_region and place[0].isupper():
            return (
                has_agency
                or (not has_colon and _get_name_kind(place.split()[0]) != "given_name")
                or _is_rare_name(place)
            )
        if has_agency and place.isupper():
            return True
        return (has_agency or has_dateline_case) and _is_rare_name(place)


def _get_name_kind(name: str) -> str:
    return get_word_classes().name.get(name.lower(), "")


def _is_rare_name(name: str) -> bool:
    """Return whether `name` is one word that is in no word list, as the name of a small town is."""
    word, classes = name.lower(), get_word_classes()
    is_listed = any(word in table for table in (classes.noun, classes.verb, classes.name)) or word in get_usual_forms()
    return len(word) > 3 and word.isalpha() and not is_listed
