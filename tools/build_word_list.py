"""Rebuild eventdb/data/english-words.txt, the usual capitalization of frequent words. See docs/starter.md.

python tools/build_word_list.py DATA/wikipedia
"""

import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

from eventdb.documents import Document
from eventdb.formats.reader import read_inputs
from eventdb.formats.source import ReadOptions

OUTPUT_PATH = Path(__file__).parents[1] / "eventdb/data/english-words.txt"
MIN_WORD_COUNT = 15
MIN_PAIR_COUNT = 40
MIN_CAPITALIZED_SHARE = 0.7  # Titles make capitals more frequent in an encyclopedia than in other text.
MIN_PAIR_CAPITALIZED_SHARE = 0.9

# Words that follow a lower-case word or a comma, and therefore do not start a sentence.
INTERNAL_WORDS_PATTERN = re.compile(r"(?<=[a-z,] )[A-Za-z]+(?: [A-Za-z]+)*\b")


def select_words(word_counts: Counter[str]) -> dict[str, str]:
    """Return the usual form of each frequent word, by its lower-case form."""
    form_by_word: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for form, count in word_counts.most_common():
        form_by_word.setdefault(form.lower(), form)
        totals[form.lower()] += count
    return {
        word: word if word_counts[word] > (1 - MIN_CAPITALIZED_SHARE) * totals[word] else form
        for word, form in form_by_word.items()
        if totals[word] >= MIN_WORD_COUNT
    }


def select_pairs(pair_counts: Counter[tuple[str, str]], form_by_word: dict[str, str]) -> list[str]:
    """Return the two-word names, such as `New York`, whose capitals `form_by_word` alone would not restore."""
    names = []
    for pair, count in pair_counts.items():
        if count >= MIN_PAIR_COUNT and all(word.istitle() and len(word) > 2 and word != "The" for word in pair):
            forms = tuple(form_by_word[word.lower()] for word in pair)
            if forms != pair and count >= MIN_PAIR_CAPITALIZED_SHARE * (count + pair_counts[forms[0], forms[1]]):
                names.append(" ".join(pair))
    return names


def main(input_path: str) -> None:
    """Count the words of the documents at `input_path`, and write the list."""
    word_counts: Counter[str] = Counter()
    pair_counts: Counter[tuple[str, str]] = Counter()
    for document in read_inputs([input_path], ReadOptions(), Counter()):
        if isinstance(document, Document):
            for phrase in INTERNAL_WORDS_PATTERN.findall(document.text):
                words = phrase.split()
                word_counts.update(words)
                pair_counts.update(pairwise(words))
    form_by_word = select_words(word_counts)
    lines = sorted([*form_by_word.values(), *select_pairs(pair_counts, form_by_word)], key=str.lower)
    OUTPUT_PATH.write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
