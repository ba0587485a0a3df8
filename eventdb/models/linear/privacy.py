"""The removal of private words from a recogniser's features, before it is fitted."""

from collections.abc import Sequence

import numpy as np

from eventdb.arrays import Ints, factorize
from eventdb.corpus.public_words import PublicWords
from eventdb.models.linear.concepts import ConceptVocabulary
from eventdb.models.linear.features import list_spelling_concepts
from eventdb.models.linear.keys import unpack_keys
from eventdb.models.linear.senses import format_lemma_concept
from eventdb.parsing.parse import Parse, Word


def find_public_words(parse: Parse, texts: Sequence[str], min_document_count: int) -> PublicWords:
    """Return the public words of `parse`, whose documents have `texts`. Identical texts count once."""
    _, text_index = factorize(texts)
    return PublicWords.from_occurrences(
        parse.words, parse.word_index, text_index[parse.document_index], min_document_count
    )


def remove_private_keys(
    keys: Ints, vocabulary: ConceptVocabulary, words: Sequence[Word], public_words: PublicWords
) -> Ints:
    """Return the `keys` that have no lemma, form, stem or suffix that only private `words` produce."""
    public_concepts: set[str] = set()
    private_concepts: set[str] = set()
    for word in words:
        (public_concepts if word.lemma.lower() in public_words else private_concepts).add(format_lemma_concept(word))
        spellings = (name for name in list_spelling_concepts(word.form) if not name.startswith("shape:"))
        (public_concepts if word.form.lower() in public_words else private_concepts).update(spellings)
    private_concepts -= public_concepts
    is_private = np.array([name in private_concepts for name in vocabulary.names])
    return keys[~is_private[unpack_keys(keys)].any(axis=0)]
