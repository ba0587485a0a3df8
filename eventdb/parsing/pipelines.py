"""spaCy pipelines: name resolution, a per-process cache, and conversion of their output to a `Parse`."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.metadata import entry_points
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from threadpoolctl import ThreadpoolController

from eventdb.arrays import Floats
from eventdb.documents import Document, Token
from eventdb.downloads import PIPELINE_VERSION, SHA256_BY_PIPELINE, get_pipeline_directory
from eventdb.errors import ResourceError
from eventdb.parsing.languages import english
from eventdb.parsing.languages.english.orthography import ORTHOGRAPHY
from eventdb.parsing.languages.english.scheme import validate_pipeline
from eventdb.parsing.long_documents import ParsedPassages, parse_long_document
from eventdb.parsing.parse import Parse
from eventdb.parsing.passages import Passages
from eventdb.remedies import Remedy

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

DEFAULT_PARSER = english.DEFAULT_PIPELINE
MAX_LEXEME_COUNT = 250_000
"""The vocabulary size above which a pipeline is reloaded. Its vocabulary and caches grow with each new word type."""
MAX_UNCHUNKED_CHARACTER_COUNT = 320_000
"""The length above which a document is parsed in chunks. The result is the same."""

_UNUSED_COMPONENTS = ("ner", "senter")
_REQUIRED_ANNOTATIONS = ("DEP", "POS", "TAG", "LEMMA")


class Pipeline(Protocol):
    """A parser that wraps the spaCy pipeline `nlp`."""

    nlp: "Language"

    def parse(self, texts: Sequence[str]) -> Parse:
        """Return the parse of `texts`, each of which is one document."""

    def parse_chunk(self, passage_texts: Sequence[str], start: int, preceding_token_count: int) -> ParsedPassages:
        """Parse a bounded number of one document's passages, with the same result as `parse` gives for them.

        Args:
            passage_texts: All passages of the document.
            start: The index of the first passage to parse: 0, or the end of the previous chunk.
            preceding_token_count: The number of tokens in the passages before `start`.
        """


class StockPipeline:
    """A `Pipeline` that runs the components of any spaCy pipeline `nlp` unmodified."""

    def __init__(self, nlp: "Language") -> None:
        self.nlp = nlp

    def parse(self, texts: Sequence[str]) -> Parse:
        """Return the parse of `texts`, each of which is one document."""
        return Parse.concatenate([self._parse_text(text) for text in texts] or [Parse.from_sentences([])])

    def parse_chunk(self, passage_texts: Sequence[str], start: int, preceding_token_count: int) -> ParsedPassages:
        """See `Pipeline.parse_chunk`. A chunk is one of spaCy's batches, which determine the rounding."""
        texts = passage_texts[start : start + self.nlp.batch_size]
        parse = Parse.from_sentences((doc.text, extract_sentences(doc)) for doc in self.nlp.pipe(texts))
        return ParsedPassages(parse, len(texts))

    def _parse_text(self, text: str) -> Parse:
        # Each document has its own batches, so that no other document can affect its floating-point rounding.
        return parse_long_document(Passages(text, ORTHOGRAPHY), self.parse_chunk, np.int64)


_pipeline_cache: dict[str, Pipeline] = {}
_pipeline_lock = threading.RLock()


def resolve_parser_name(parser: str) -> str:
    """Return the canonical name of the pipeline `parser`: its package name, or the absolute path of its directory.

    Raises:
        ResourceError: `parser` is not an installed pipeline, a downloadable one or a pipeline directory.
    """
    if parser in SHA256_BY_PIPELINE or _is_installed(parser):
        return parser
    if (Path(parser) / "config.cfg").is_file():
        return str(Path(parser).resolve())
    raise ResourceError(
        f"There is no spaCy pipeline '{parser}'.",
        Remedy(f"Specify an installed pipeline, a pipeline's directory, or one of {', '.join(SHA256_BY_PIPELINE)}."),
    )


def validate_parser(parser: str) -> None:
    """Raise `ResourceError` if `load_spacy` would. The pipelines that eventdb can download are known to be valid."""
    if parser not in SHA256_BY_PIPELINE:
        with _pipeline_lock:
            get_pipeline(parser)


def load_spacy(parser: str = DEFAULT_PARSER) -> "Language":
    """Load a new instance of a spaCy pipeline, without the `ner` and `senter` components, which eventdb does not use.

    Args:
        parser: The name of an installed or downloadable pipeline, or a pipeline's directory. An installed package
            takes precedence over a download.

    Raises:
        ResourceError: The pipeline does not exist, its download failed, or it has another language or other labels.
    """
    import spacy

    name = resolve_parser_name(parser)
    uses_download = name in SHA256_BY_PIPELINE and not _is_installed(name)
    nlp = spacy.load(get_pipeline_directory(name) if uses_download else name, exclude=_UNUSED_COMPONENTS)
    validate_pipeline(nlp, parser)
    return nlp


def parse_documents(documents: Sequence[Document], parser: str = DEFAULT_PARSER) -> Parse:
    """Return the parse of `documents` by the pipeline `parser`. A document that has `sentences` is not parsed again.

    Raises:
        ResourceError: The pipeline is unavailable, or lacks a required component.
    """
    parses = []
    for has_sentences, group in groupby(documents, key=lambda document: document.sentences is not None):
        if has_sentences:
            parses.append(Parse.from_sentences((document.text, document.sentences or []) for document in group))
        else:
            parses += _parse_texts([document.text for document in group], parser)
    return Parse.concatenate(parses) if parses else Parse.from_sentences([])


def compute_token_vectors(parse: Parse) -> Floats:
    """Encode the tokens of `parse`, whatever its parser, with the default pipeline. Returns `(n_tokens, width)`.

    Raises:
        ResourceError: Another version of the default pipeline is installed.
    """
    from eventdb.parsing.fast.pipeline import FastPipeline

    with _acquire_pipeline(DEFAULT_PARSER) as pipeline:
        if not isinstance(pipeline, FastPipeline):
            raise ResourceError(
                f"Token vectors require {DEFAULT_PARSER} {PIPELINE_VERSION}, not {pipeline.nlp.meta['version']}.",
                Remedy(f"Install version {PIPELINE_VERSION}."),
            )
        return pipeline.compute_token_vectors(parse)


def get_pipeline(parser: str) -> Pipeline:
    """Return this process's cached instance of the pipeline `parser`, which is not thread-safe."""
    from eventdb.parsing.fast.pipeline import FastPipeline

    if parser not in _pipeline_cache or len(_pipeline_cache[parser].nlp.vocab) > MAX_LEXEME_COUNT:
        _pipeline_cache.pop(parser, None)  # Release the previous instance's memory before loading.
        nlp = load_spacy(parser)
        has_fast_implementation = parser == DEFAULT_PARSER and nlp.meta["version"] == PIPELINE_VERSION
        _pipeline_cache[parser] = FastPipeline(nlp) if has_fast_implementation else StockPipeline(nlp)
    return _pipeline_cache[parser]


def is_parsed(doc: "Doc") -> bool:
    """Return whether `doc` has dependencies, parts of speech, tags and lemmas."""
    return all(map(doc.has_annotation, _REQUIRED_ANNOTATIONS))


def extract_sentences(doc: "Doc") -> list[list[Token]]:
    """Return the non-empty sentences of `doc`, without whitespace tokens.

    Raises:
        ResourceError: `doc` is not parsed.
    """
    if not is_parsed(doc):
        raise ResourceError(
            "The spaCy pipeline's output lacks dependencies, parts of speech, tags or lemmas.",
            Remedy(f"Use a pipeline with a parser, a tagger and a lemmatizer, such as {DEFAULT_PARSER}."),
        )
    return [tokens for sentence in doc.sents if (tokens := _extract_tokens(sentence))]


def _parse_texts(texts: Sequence[str], parser: str) -> Iterator[Parse]:
    """Yield one parse for each long text, and one for each run of other `texts`."""
    for is_long, group in groupby(texts, key=lambda text: len(text) > MAX_UNCHUNKED_CHARACTER_COUNT):
        if is_long:
            for text in group:
                yield parse_long_document(Passages(text, ORTHOGRAPHY), partial(_parse_chunk, parser))
        else:
            with _acquire_pipeline(parser) as pipeline:
                parse = pipeline.parse(list(group))
            del pipeline  # A long text may cause a reload, which must release this instance.
            yield parse


def _parse_chunk(parser: str, passage_texts: Sequence[str], start: int, preceding_token_count: int) -> ParsedPassages:
    """Acquire the pipeline for one chunk only, so that `MAX_LEXEME_COUNT` also applies within a document."""
    with _acquire_pipeline(parser) as pipeline:
        return pipeline.parse_chunk(passage_texts, start, preceding_token_count)


def _extract_tokens(sentence: "Span") -> list[Token]:
    """Return the non-whitespace tokens of `sentence`. A token whose head is not among them becomes a root."""
    spacy_tokens = [token for token in sentence if not token.is_space]
    index_by_doc_index = {token.i: index for index, token in enumerate(spacy_tokens)}
    tokens = []
    for index, token in enumerate(spacy_tokens):
        start, end = token.idx, token.idx + len(token)
        relative_head = index_by_doc_index.get(token.head.i, index) - index
        tokens.append(Token(start, end, token.lemma_, token.pos_, token.tag_, relative_head, token.dep_))
    return tokens


@contextmanager
def _acquire_pipeline(parser: str) -> Iterator[Pipeline]:
    """Yield the pipeline `parser` for the exclusive use of the calling thread, with BLAS limited to one thread.

    The worker processes already use every CPU, and floating-point rounding depends on the BLAS thread count.
    """
    with _pipeline_lock, ThreadpoolController().limit(limits=1):
        yield get_pipeline(parser)


def _is_installed(name: str) -> bool:
    return name in entry_points(group="spacy_models").names
