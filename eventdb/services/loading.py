"""Loading of documents into a corpus. The versions that have tagged the corpus tag them too."""

from collections.abc import Sequence

from eventdb.corpus.loader import Loader, LoadOptions
from eventdb.corpus.report import LoadReport
from eventdb.corpus.repository import get_or_create_text_corpus
from eventdb.documents import Document
from eventdb.formats.inventory import Inventory
from eventdb.formats.paths import decode_path
from eventdb.formats.reader import Inputs, normalize_inputs, read_inputs
from eventdb.formats.source import ReadOptions
from eventdb.names import validate_name
from eventdb.parsing.pipelines import DEFAULT_PARSER, resolve_parser_name, validate_parser
from eventdb.services.context import ServiceContext
from eventdb.tagging.corpus_tagger import CorpusTagger
from eventdb.tagging.mentions import TaggerCache


def load_documents(
    context: ServiceContext,
    inputs: Inputs,
    corpus_name: str,
    read_options: ReadOptions,
    options: LoadOptions,
    taggers: TaggerCache | None = None,
) -> Loader:
    """Parse `inputs` and store them in the corpus `corpus_name`. Returns the finished loader, with its report."""
    connection, report, inventory = context.connection, LoadReport(validate_name(corpus_name, "corpus")), Inventory()
    inputs = normalize_inputs(inputs)
    items = read_inputs(inputs, read_options, report.notes, inventory)
    parser_name = resolve_parser_name(options.parser or DEFAULT_PARSER)
    validate_parser(parser_name)
    paths = (
        [decode_path(item) for item in inputs if not isinstance(item, Document)] if isinstance(inputs, Sequence) else []
    )
    arguments = vars(read_options) | {"paths": paths, "replace": options.replace, "sync": options.sync}
    with context.record_run("load", corpus=corpus_name, **arguments) as run_id:
        corpus = get_or_create_text_corpus(
            connection, corpus_name, parser_name, require_parser=options.parser is not None
        )
        corpus_tagger = CorpusTagger(connection, corpus.id, run_id, taggers or TaggerCache(), report, options.workers)
        loader = Loader(connection, corpus, run_id, report, options, corpus_tagger.tag_revisions)
        loader.load(items, inventory)
    return loader
