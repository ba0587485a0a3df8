import pytest
import spacy

from eventdb.errors import ResourceError


def save_pipeline(directory, language, relations):
    nlp = spacy.blank(language)
    parser = nlp.add_pipe("parser")
    for relation in relations:
        parser.add_label(relation)
    nlp.initialize()
    nlp.to_disk(directory)
    return directory


@pytest.mark.parametrize(
    ("language", "relations", "expected_message"),
    [
        ("de", ["nsubj", "dobj", "prep", "pobj"], "for the language 'de'"),
        ("en", ["nsubj", "obj", "obl", "case"], "parser lacks dobj, prep, pobj"),
    ],
)
def test_unsuitable_parser_is_refused_before_a_corpus_is_created(
    empty_db, run_cli, write_file, tmp_path, language, relations, expected_message
):
    parser = save_pipeline(tmp_path / "pipeline", language, relations)
    path = write_file("a.txt", "The strike ended.")
    for arguments in (["load", path, "--corpus", "news"], ["tag", path]):
        result = run_cli(*arguments, "--parser", parser)
        assert result.exit_code == 1
        assert expected_message in " ".join(result.stderr.split())
    assert list(empty_db.corpora.list()) == []


def test_component_refuses_a_pipeline_of_another_language():
    with pytest.raises(ResourceError, match="for the language 'fr'"):
        spacy.blank("fr").add_pipe("eventdb")
