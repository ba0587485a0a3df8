"""Names of places and of people in a parse, found by a word list."""

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.parsing.languages.english.word_classes import MAX_PLACE_WORD_COUNT, get_word_classes
from eventdb.parsing.parse import Parse

LOCATIVE_PREPOSITIONS = ("in", "at", "near", "outside", "inside", "across", "throughout")


class Names:
    """The names in `parse`. Arrays have shape `(n_tokens,)`.

    Attributes:
        is_given_name: Whether each token is a given name.
        place_starts: For the last token of a place name, the name's first token. For other tokens, -1.
    """

    def __init__(self, parse: Parse) -> None:
        self._parse = parse
        self._forms = [word.form.lower() for word in parse.words]
        kind_by_name = get_word_classes().name
        is_given_name, is_place = np.zeros((2, len(parse.words)), bool)
        for index in [index for index, form in enumerate(self._forms) if form in kind_by_name]:
            word, kind = parse.words[index], kind_by_name[self._forms[index]]
            is_given_name[index] = kind == "given_name"
            is_place[index] = kind == "place" or (
                kind == "ambiguous_place" and word.pos == "PROPN" and word.form[0].isupper()
            )
        self.is_given_name: Mask = is_given_name[parse.word_index]
        is_surname = np.append(False, self.is_given_name)
        is_surname[parse.sentence_offsets] = False
        self.place_starts: Ints = np.where(is_place[parse.word_index] & ~is_surname[:-1], np.arange(len(parse)), -1)
        self._add_multiword_places()

    def _add_multiword_places(self) -> None:
        """Set `place_starts` for the names of several words, which replace the names inside them."""
        classes, word_index = get_word_classes(), self._parse.word_index
        is_first = np.array([form in classes.first_place_words for form in self._forms], bool)[word_index]
        is_last = np.array([form in classes.last_place_words for form in self._forms], bool)[word_index]
        sentence_index = self._parse.sentence_index
        for shift in range(1, MAX_PLACE_WORD_COUNT):
            is_match = is_first[:-shift] & is_last[shift:] & (sentence_index[:-shift] == sentence_index[shift:])
            for start in np.flatnonzero(is_match).tolist():
                if " ".join(self._forms[index] for index in word_index[start : start + shift + 1]) in classes.name:
                    self.place_starts[start : start + shift] = -1
                    self.place_starts[start + shift] = start
