from eventdb.parsing.fast.pipeline import FastPipeline
from eventdb.parsing.pipelines import DEFAULT_PARSER, StockPipeline, get_pipeline, load_spacy
from tests.parsing.support import INFORMAL_TEXT, NORMALIZED_TEXT, parse_texts
from tests.support import PROJECT_ROOT


def test_default_parser_uses_fast_pipeline():
    assert isinstance(get_pipeline(DEFAULT_PARSER), FastPipeline)


def test_fast_parse_equals_stock_parse():
    example_texts = [path.read_text() for path in (PROJECT_ROOT / "examples/texts").iterdir()]
    texts = [*example_texts, NORMALIZED_TEXT, INFORMAL_TEXT, "", " \n", "Hi"]
    fast_parse = parse_texts(*texts)
    stock_parse = StockPipeline(load_spacy()).parse(texts)
    assert len(fast_parse) > 200
    for document_index in range(len(texts)):
        assert fast_parse.get_sentences(document_index) == stock_parse.get_sentences(document_index)
