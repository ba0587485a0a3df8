import json
import pickle

import pytest

from eventdb.formats import offsets, records
from eventdb.formats.notes import create_unread_note
from eventdb.formats.tools import prodigy
from eventdb.formats.validation import INVALID_OFFSETS_NOTE
from tests.formats.support import TEXT, get_suggested_options, read_document, read_paths, read_problem
from tests.samples import get_spans

STRIKE = {"start": 4, "end": 10}
ENDED = {"start": 11, "end": 16}
TOKENS = ["The", "strike", "ended"]
EXPECTED_SPANS = [("strike", "X")]


@pytest.fixture
def write_records(write_file):
    return lambda *items: write_file("a.jsonl", "\n".join(map(json.dumps, items)))


def create_annotation(span, control="label", label="X", **fields):
    return {"result": [{"from_name": control, "type": "labels", "value": span | {"labels": [label]}}], **fields}


def create_task(*annotations, **fields):
    return {"id": 1, "data": {"text": TEXT}, "annotations": list(annotations), **fields}


LAYOUTS = {
    "doccano": {"text": TEXT, "label": [[4, 10, "X"]]},
    "doccano-data": {"data": TEXT, "label": [[4, 10, "X"]]},
    "doccano-entities": {"text": TEXT, "entities": [{"id": 0, "label": "X", "start_offset": 4, "end_offset": 10}]},
    "label-studio": create_task(create_annotation(STRIKE)),
    "label-studio-cancelled": create_task(create_annotation(ENDED, was_cancelled=True), create_annotation(STRIKE)),
    "label-studio-agreement": create_task(create_annotation(STRIKE), create_annotation(STRIKE)),
    "label-studio-ground-truth": create_task(create_annotation(ENDED), create_annotation(STRIKE, ground_truth=True)),
    "label-studio-predictions": create_task(create_annotation(STRIKE), predictions=[create_annotation(ENDED)]),
    "label-studio-entities": create_task(
        {"result": create_annotation(STRIKE)["result"] + create_annotation(ENDED, "ner", "PER")["result"]}
    ),
    "label-studio-data-key": create_task(create_annotation(STRIKE), data={"body": TEXT}),
    "label-studio-flat": {"text": TEXT, "ev": [STRIKE | {"labels": ["X"]}], "annotator": 1, "annotation_id": 2},
    "prodigy": {"text": TEXT, "spans": [STRIKE | {"label": "X"}, ENDED | {"answer": "reject"}], "answer": "accept"},
    "tokens": {"tokens": TOKENS, "pos_tags": ["DT", "NN", "VBD"], "ner_tags": ["O", "B-X", "O"]},
    "tokens-and-text": {"text": TEXT, "tokens": TOKENS, "tags": ["O", "X", "O"]},
    "label-studio-taxonomy": create_task(
        {"result": [{"from_name": "t", "value": STRIKE | {"taxonomy": [["A", "X"]]}}]}
    ),
    "numpy-cells": {"tokens": "['The' 'strike'\n \"isn't\"]", "tags": "['O' 'B-X' 'O']"},
    "class-list": {"text": TEXT, "events": [STRIKE | {"label": ["X"]}]},
    "json-cell": {"text": TEXT, "events": json.dumps([STRIKE | {"class": "X"}])},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_unambiguous_layout_is_read_without_options(write_records, layout):
    document = read_document(write_records(LAYOUTS[layout]))
    assert get_spans(document) == EXPECTED_SPANS
    assert document.label_source == "gold"


@pytest.mark.parametrize(
    ("record", "expected_spans"),
    [
        ({"text": TEXT, "entities": [STRIKE | {"label": "X"}]}, EXPECTED_SPANS),
        ({"text": TEXT, "gold": {"triggers": [[4, 10, "X"]]}}, EXPECTED_SPANS),
        ({"text": TEXT, "spans": [STRIKE | {"label": "X"}]}, EXPECTED_SPANS),
        ({"text": TEXT, "label": [[4, 10, "ORG"]]}, [("strike", "ORG")]),
        ({"tokens": TOKENS, "first": ["O", "B-X", "O"], "second": ["O", "O", "B-Y"]}, EXPECTED_SPANS),
        (create_task(predictions=[create_annotation(STRIKE)]), EXPECTED_SPANS),
        (create_task(create_annotation(STRIKE, "ner", "ORG")), [("strike", "ORG")]),
    ],
)
def test_note_names_the_option_that_reads_unread_spans(write_records, record, expected_spans):
    path = write_records(record)
    result = read_paths(path)
    assert result.documents[0].events is None
    options = get_suggested_options(next(iter(result.notes)).parts)
    assert get_spans(read_document(path, **options)) == expected_spans


@pytest.mark.parametrize(
    ("record", "expected_message", "expected_spans"),
    [
        (create_task(create_annotation(STRIKE), create_annotation(ENDED)), "2 annotations with", EXPECTED_SPANS),
        (create_task(create_annotation(STRIKE), data={"a": "b", "c": TEXT}), "no string field", EXPECTED_SPANS),
        ({"text": TEXT, "events": [STRIKE | {"class": ["X", "Y"]}]}, "several classes", None),
        ({"text": TEXT, "events": [STRIKE | {"text": "riot"}]}, "there the text is 'strike'", None),
        ({"text": TEXT, "label": [[40, 50, "X"]]}, "outside the text", None),
        ({"text": TEXT, "label": [["4", "10", "X"]]}, "must have integers", None),
        ({"tokens": TOKENS, "ner_tags": [0, 3, 0]}, "are integers", None),
    ],
)
def test_remedy_of_a_rejected_record_reads_it(write_records, record, expected_message, expected_spans):
    path = write_records(record)
    problem = read_problem(path)
    assert expected_message in problem.message
    document = read_document(path, **get_suggested_options(problem.remedy.parts))
    assert (document.events and get_spans(document)) == expected_spans


def test_binary_tags_are_read_if_named(write_records):
    document = read_document(write_records({"tokens": TOKENS, "tags": [0, 1, 0]}), label_field="tags")
    assert get_spans(document) == [("strike", "EVENT")]


def test_integer_tags_beside_a_text_are_reported(write_records):
    [note] = read_paths(write_records({"text": TEXT, "tokens": TOKENS, "ner_tags": [0, 3, 0]})).notes
    assert note.startswith("documents with unread integer tags in the field 'ner_tags'")


def test_label_studio_predictions_are_not_gold(write_records):
    path = write_records(create_task(predictions=[create_annotation(STRIKE, model_version="v2")]))
    assert read_document(path, label_field="predictions").label_source == "v2"


def test_cancelled_task_is_unlabelled_and_empty_annotation_is_gold(write_records):
    annotations = [{"result": [], "was_cancelled": True}, {"result": []}, create_annotation(STRIKE)]
    documents = read_paths(write_records(*map(create_task, annotations))).documents
    assert [document.label_source for document in documents] == [None, "gold", "gold"]


def test_only_accepted_prodigy_records_are_gold(write_records):
    tasks = [{"text": TEXT, "spans": [STRIKE | {"label": "X"}], "answer": answer} for answer in ("reject", "ignore")]
    result = read_paths(write_records({"text": TEXT, "answer": "accept"}, *tasks))
    assert [document.events for document in result.documents] == [[], None, None]
    assert result.notes == {prodigy.UNACCEPTED_NOTE: 2}


def test_doccano_users_who_disagree_are_rejected(write_records):
    spans = [{"label": user, "start_offset": 4, "end_offset": 10, "user": user} for user in (1, 2)]
    problem = read_problem(write_records({"text": TEXT, "annotations": spans}))
    assert problem.message == "the users 1, 2 marked different spans"


@pytest.mark.parametrize(("other_label", "expected_events"), [([[4, 10, "X"]], []), (["sport"], None)])
def test_empty_label_list_is_gold_only_in_a_file_of_spans(write_records, other_label, expected_events):
    path = write_records({"text": TEXT, "label": []}, {"text": TEXT, "label": other_label})
    assert read_paths(path).documents[0].events == expected_events


def test_spans_after_the_sample_are_reported(write_records, monkeypatch):
    monkeypatch.setattr(records, "SAMPLE_RECORD_COUNT", 1)
    result = read_paths(write_records({"text": TEXT, "label": []}, LAYOUTS["doccano"]))
    assert result.notes == {create_unread_note("field", "label"): 1}


@pytest.mark.parametrize("has_text", [True, False])
def test_utf16_offsets_are_converted(write_records, has_text):
    span = {"start": 7, "end": 13, "class": "X"} | ({"text": "strike"} if has_text else {})
    result = read_paths(write_records({"text": f"\U0001f6a8 {TEXT}", "events": [span]}))
    assert get_spans(result.documents[0]) == EXPECTED_SPANS
    assert result.notes == {offsets.UTF16_OFFSETS_NOTE: 1}


def test_code_point_offsets_after_an_emoji_are_unchanged(write_records):
    result = read_paths(write_records({"text": f"\U0001f6a8 {TEXT}", "label": [[6, 12, "X"]]}))
    assert get_spans(result.documents[0]) == EXPECTED_SPANS
    assert result.notes == {}


def test_offsets_that_fit_both_units_are_rejected(write_records):
    problem = read_problem(write_records({"text": "\U0001f6a8" * 4 + " war hit", "label": [[9, 12, "X"]]}))
    assert problem.message.endswith("'hit' or 'war'")


def test_prediction_with_invalid_offsets_is_skipped_and_counted(write_records):
    events = [STRIKE | {"class": "X"}, ENDED | {"text": "riot"}, {"start": 40, "end": 50}]
    result = read_paths(write_records({"text": TEXT, "events": events, "model": "m@1"}))
    assert get_spans(result.documents[0]) == EXPECTED_SPANS
    assert result.notes == {INVALID_OFFSETS_NOTE: 2}


def test_fields_take_dotted_paths(write_records):
    path = write_records({"a": {"body": TEXT, "ids": [7], "day": "2020-03-02"}, "b.c": [[4, 10, "X"]], "b": {"c": 1}})
    document = read_document(path, text_field="a.body", id_field="a.ids.0", date_field="a.day", label_field="b.c")
    assert document.id == "7"
    assert get_spans(document) == EXPECTED_SPANS
    assert document.metadata == {"a": {"ids": [7], "day": "2020-03-02"}, "b": {"c": 1}, "date": "2020-03-02"}


@pytest.mark.parametrize("option", ["label_field", "date_field"])
def test_field_that_no_record_has_is_rejected(write_records, option):
    problem = read_problem(write_records({"text": TEXT}), **{option: "typo"})
    assert problem.message == "no record has the field 'typo'"


@pytest.mark.parametrize("cell", ['[[4, 10, ""X""]]', "[(4, 10, 'X')]"], ids=["json", "python"])
def test_table_has_label_and_date_columns(write_file, cell):
    path = write_file("a.csv", f'text,Gold,Day\n{TEXT},"{cell}",2020-03-02\n')
    assert read_paths(path, date_field="Day").notes == {create_unread_note("field", "gold"): 1}
    document = read_document(path, label_field="Gold", date_field="Day")
    assert get_spans(document) == EXPECTED_SPANS
    assert document.metadata == {"day": "2020-03-02", "date": "2020-03-02"}


def test_note_keeps_its_options_when_pickled():
    note = create_unread_note("field", "gold")
    assert pickle.loads(pickle.dumps(note)).parts == note.parts


def test_load_prints_the_flag_that_reads_unread_spans(db, run_cli, write_records):
    path = write_records({"text": TEXT, "gold": [[4, 10, "X"]]})
    assert "(--label-field gold reads them as events): 1" in run_cli("load", path, "--corpus", "notes").stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps([{"id": 1, "label": None, "text": TEXT, "annotator": 1, "annotation_id": 7}])),
        ("a.csv", f"id,label,text,annotator,annotation_id\n1,,{TEXT},1,7\n"),
    ],
)
def test_empty_annotation_is_gold_with_annotation_id_as_id(write_file, name, content):
    path = write_file(name, content)
    document = read_document(path, id_field="annotation_id", label_field="label")
    assert (document.id, document.events) == ("7", [])
    assert "annotation_id" not in document.metadata


def test_token_lists_in_csv_cells(write_file):
    path = write_file("a.csv", "tokens,tags\n['The' 'strike' 'ended'],['O' 'B-X' 'O']\n")
    document = read_document(path, text_field="tokens")
    assert (document.text, get_spans(document)) == ("The strike ended", EXPECTED_SPANS)


def test_label_studio_escapes_line_breaks_in_quoted_text(write_records):
    annotation = create_annotation({"start": 4, "end": 16, "text": "strike\\nended"})
    document = read_document(write_records(create_task(annotation, data={"text": "The strike\nended."})))
    assert get_spans(document) == [("strike\nended", "X")]


def test_label_studio_file_reference_is_refused(write_records):
    path = write_records(create_task(create_annotation(STRIKE), data={"text": "/data/upload/1/a.txt"}))
    assert "in place of its text" in read_problem(path).message


def test_label_studio_html_regions_are_refused(write_records):
    value = {"start": "/p[1]", "end": "/p[1]", "startOffset": 4, "endOffset": 10, "hypertextlabels": ["X"]}
    path = write_records(create_task({"result": [{"from_name": "label", "value": value}]}))
    assert "must have integers" in read_problem(path, label_field="annotations").message


def test_prodigy_choice_is_not_gold(write_records):
    path = write_records(LAYOUTS["prodigy"], {"text": TEXT, "accept": ["a"], "answer": "accept", "_view_id": "choice"})
    assert read_paths(path).documents[1].events is None
