import pytest

from tests.formats.support import get_suggested_options, read_document, read_paths, read_problem
from tests.samples import get_spans

LAYERED_DOCUMENT = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value
#T_SP=webanno.custom.Event|ROLE_webanno.custom.Event:args_Link|webanno.custom.Actor|class|tense
#T_RL=webanno.custom.Cause|kind|BT_webanno.custom.Event


#Sentence.id=s1
#Text=\U0001f6a8 Ann re\\_ran
1-1\t0-2\t\U0001f6a8\t_\t_\t_\t_\t_\t_\t_\t_\t
1-2\t3-6\tAnn\t*\tPER\t_\t_\t_\t_\t_\t_\t
1-3\t7-13\tre\\_ran\t_\t_\t_\t_\t_\t_\t_\t_\t
1-3.1\t10-13\tran\t_\t_\t*\t*\tI\\_ACTION[1]|*[2]\t*[1]|*[2]\t_\t_\t

#Text=far
#Text=away
2-1\t14-17\tfar\t_\t_\t*\t*\tI\\_ACTION[1]\t*[1]\t_\t_\t
2-2\t18-22\taway\t_\t_\t*\t*\tSTATE\t*\t_\t_\t
"""


def create_document(layers, cells):
    header = "".join(f"#T_SP=webanno.custom.{layer}\n" for layer in layers)
    return f"#FORMAT=WebAnno TSV 3.2\n{header}\n#Text=War\n1-1\t0-3\tWar\t{cells}\t\n"


@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
def test_stacked_subtoken_and_multi_sentence_spans_are_read(write_file, line_ending):
    document = read_document(write_file("a.tsv", LAYERED_DOCUMENT.replace("\n", line_ending)))
    assert document.text == "\U0001f6a8 Ann re_ran far\naway"
    assert get_spans(document) == [("ran", None), ("ran far", "I_ACTION"), ("away", "STATE")]


def test_note_names_the_option_that_reads_another_layer(write_file):
    path = write_file("a.tsv", LAYERED_DOCUMENT)
    [note] = read_paths(path).notes
    assert get_spans(read_document(path, **get_suggested_options(note.parts))) == [("Ann", "PER")]


def test_several_candidate_layers_are_not_gold(write_file):
    result = read_paths(write_file("a.tsv", create_document(["First|kind", "Second|kind"], "X\tY")))
    assert result.documents[0].events is None
    assert len(result.notes) == 2


def test_remedy_selects_among_several_features(write_file):
    path = write_file("a.tsv", create_document(["Event|kind|tense"], "X\tY"))
    options = get_suggested_options(read_problem(path).remedy.parts)
    assert get_spans(read_document(path, **options)) == [("War", "X")]


def test_remedy_for_reading_as_bio_selects_webanno(write_file):
    path = write_file("a.tsv", create_document(["Event|kind"], "X"))
    options = get_suggested_options(read_problem(path, format="bio").remedy.parts)
    assert get_spans(read_document(path, **options)) == [("War", "X")]


def test_truncated_file_is_rejected(write_file):
    content = create_document(["Event|kind"], "X").partition("1-1")[0]
    assert read_problem(write_file("a.tsv", content)).message == "the last sentence has no token lines"


def test_token_offsets_that_contradict_the_text_are_rejected(write_file):
    problem = read_problem(write_file("a.tsv", create_document(["Event|kind"], "X").replace("0-3", "0-2")))
    assert problem.line == 5
