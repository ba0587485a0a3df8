"""Word sense disambiguation, and the WordNet hierarchy over concepts. A synset id of -1 means no sense."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from eventdb.arrays import Ints
from eventdb.parsing.languages.english.wordnet import WORDNET_POS, get_wordnet
from eventdb.parsing.parse import Parse, Word

_CACHE_SIZE = 200_000
_MIN_CONTENT_LEMMA_LENGTH = 4


def format_lemma_concept(word: Word) -> str:
    """Return the lemma of `word` with its WordNet part of speech, such as `strike/n`."""
    return f"{word.lemma.lower()}/{WORDNET_POS.get(word.pos, 'x')}"


@lru_cache(_CACHE_SIZE)
def get_first_sense(lemma_concept: str) -> int:
    """Return the most frequent synset of `lemma_concept`."""
    lemma, _, pos = lemma_concept.rpartition("/")
    return next(iter(get_wordnet().get_senses(lemma, pos)), -1)


@lru_cache(_CACHE_SIZE)
def list_hypernym_names(synset: int) -> tuple[str, ...]:
    """Return the names of `synset` and of all its hypernyms."""
    wordnet = get_wordnet()
    return tuple(wordnet.names[ancestor] for ancestor in wordnet.get_ancestors(synset))


def disambiguate_senses(parse: Parse) -> Ints:
    """Return each token's synset by extended Lesk: gloss overlap with the sentence, plus the log sense frequency."""
    wordnet = get_wordnet()
    senses_by_word = [wordnet.get_senses(word.lemma, WORDNET_POS.get(word.pos, "x")) for word in parse.words]
    content_lemmas = [word.lemma.lower() if _is_content_word(word) else "" for word in parse.words]
    word_indices, synsets = parse.word_index.tolist(), []
    for start, end in pairwise(parse.sentence_offsets.tolist()):
        sentence_lemmas = {content_lemmas[word_index] for word_index in word_indices[start:end]}
        for word_index in word_indices[start:end]:
            context_lemmas = sentence_lemmas - {content_lemmas[word_index]}
            scores = {
                synset: len(context_lemmas & _get_gloss_words(synset)) + math.log(count + 1 / rank)
                for rank, (synset, count) in enumerate(senses_by_word[word_index].items(), 1)
            }
            synsets.append(max(scores, key=scores.__getitem__, default=-1))
    return np.array(synsets, np.int64)


def compute_hypernym_closure(concept_names: Sequence[str]) -> Ints:
    """Return a (concept id, ancestor id, distance) row for each proper ancestor among `concept_names`.

    A lemma is a child of its first sense. In WordNet's one cycle, the synset whose name sorts first is the ancestor.
    """
    wordnet = get_wordnet()
    synset_by_name = {name: synset for synset, name in enumerate(wordnet.names)}
    concept_by_synset = {
        synset_by_name[name]: index for index, name in enumerate(concept_names) if name in synset_by_name
    }
    rows = []
    for concept_id, name in enumerate(concept_names):
        is_lemma = name not in synset_by_name
        synset = get_first_sense(name) if is_lemma else synset_by_name[name]
        if synset < 0:
            continue
        for ancestor, distance in wordnet.get_ancestors(synset).items():
            if ancestor in concept_by_synset and (
                is_lemma or ancestor < synset or synset not in wordnet.get_ancestors(ancestor)
            ):
                rows.append((concept_id, concept_by_synset[ancestor], distance + is_lemma))
    return np.array(rows, np.int64).reshape(-1, 3)


def _is_content_word(word: Word) -> bool:
    return word.pos in WORDNET_POS and word.pos != "AUX" and len(word.lemma) >= _MIN_CONTENT_LEMMA_LENGTH


@lru_cache(_CACHE_SIZE)
def _get_gloss_words(synset: int) -> frozenset[str]:
    """Return the words in the glosses of `synset` and of its direct hypernyms."""
    wordnet = get_wordnet()
    glosses = (wordnet.glosses[related_synset] for related_synset in (synset, *wordnet.get_parents(synset)))
    return frozenset(re.findall("[a-z]+", " ".join(glosses).lower()))
