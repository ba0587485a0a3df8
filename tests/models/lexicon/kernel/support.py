"""Lexicons of the kernel method, fitted without a database."""

from functools import cache

from eventdb.documents import Document
from eventdb.models.lexicon.dataset import resolve_seeds
from eventdb.models.lexicon.kernel.corpus_vectors import CorpusVectors
from eventdb.models.lexicon.kernel.dataset import KernelData
from eventdb.models.lexicon.pretrained import load_vocabulary
from eventdb.models.lexicon.recipe import resolve_bootstrap_recipe
from eventdb.models.lexicon.trainer import fit_lexicon
from eventdb.names import CURRENT_VOCABULARY
from eventdb.parsing.pipelines import parse_documents
from eventdb.parsing.triples import count_triples
from tests import samples

PROTEST_SEEDS = ["protest", "strike", "demonstration", "march", "rally"]


def build_data(documents):
    counts = count_triples(parse_documents(documents)).counts
    vocabulary = load_vocabulary(CURRENT_VOCABULARY)
    return KernelData(CorpusVectors.from_counts(counts, vocabulary), vocabulary, token_count=1000)


@cache
def get_sample_data():
    return build_data(samples.generate_corpus())


def fit_sample_lexicon(data=None, **parameters):
    """Return the `FitResult` of the default recipe with `parameters`, by default on the sample corpus."""
    data = data or get_sample_data()
    return fit_lexicon(data, resolve_seeds(data, resolve_bootstrap_recipe("default", parameters)))


def list_tagged_terms(lexicon):
    return {term for term, score in zip(lexicon.table.terms, lexicon.scores, strict=True) if score > 0}


def list_mentions(lexicon, text):
    """Return the text and the label of each mention that `lexicon` tags in `text`."""
    parse = parse_documents([Document("", text)])
    spans = lexicon.predict(parse, 0.5)
    rows = zip(parse.start[spans.first_token], parse.end[spans.last_token], spans.labels, strict=True)
    return [(text[start:end], label) for start, end, label in rows]
