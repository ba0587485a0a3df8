import pytest

from eventdb.parsing.languages.english.datelines import detach_datelines, find_datelines
from tests.parsing.support import build_parse, parse_texts

BODY = "Nurses protested outside the hospital."


def list_places(*texts):
    parse = parse_texts(*texts)
    return [
        texts[parse.document_index[first_token]][parse.start[first_token] : parse.end[last_token]]
        for first_token, last_token, _, _ in find_datelines(parse)
    ]


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("LEEDS, England (AP) — ", "LEEDS"),
        ("WASHINGTON — ", "WASHINGTON"),
        ("WASHINGTON—", "WASHINGTON"),
        ("NEW YORK (Reuters) - ", "NEW YORK"),
        ("LONDON, March 3 (Reuters) - ", "LONDON"),
        ("Atlanta (CNN) ", "Atlanta"),
        ("Mumbai: ", "Mumbai"),
        ("ELK CREEK, Neb. -- ", "ELK CREEK"),
        ("ZORBAVIA — ", "ZORBAVIA"),
        ("Pay talks collapse\n\nCAIRO — ", "CAIRO"),
        ("Pay talks collapse\nCAIRO — ", "CAIRO"),
        ("By Jane Doe\n\nCAIRO (AP) — ", "CAIRO"),
        ("Iran: Talks will resume\n\nGENEVA — ", "GENEVA"),
    ],
)
def test_dateline_place(prefix, expected):
    assert list_places(prefix + BODY) == [expected]


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("new delhi: ", "new delhi"),
        ("zorbapur : ", "zorbapur"),
        ("Filed on May 3, 2002\n\nahmedabad: ", "ahmedabad"),
        ("nurses strike over pay\nnew delhi: ", "new delhi"),
    ],
)
def test_lower_case_dateline_place(prefix, expected):
    assert list_places(prefix + BODY.lower()) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        f"Update: {BODY}",
        f"UPDATE — {BODY}",
        f"Note: {BODY}",
        f"note: {BODY.lower()}",
        f"JOHN SMITH: {BODY}",
        f"ZORBAN: {BODY}",
        f"john: {BODY.lower()}",
        f"FILE - {BODY}",
        f"(CNN) - {BODY}",
        f"Jane Doe (CNN) {BODY}",
        f"Reading: {BODY}",
        f"MONDAY — {BODY}",
        f"JACKSON: {BODY}\n\nHOST: Why?\n\nJACKSON: For pay.",
        f"HOST: Why?\n\nJACKSON: {BODY}",
        f"Iran: Talks will resume\n\n{BODY}",
        "London-based nurses protested.",
        "Paris — the host of the games — banned the march.",
        "China (the host) banned the march.",
        "Nurses marched in LEEDS — and won.",
        "",
        ":",
    ],
)
def test_text_without_a_dateline(text):
    assert list_places(text) == []


def test_dateline_must_be_near_the_start():
    assert list_places(f"{BODY} " * 20 + f"\n\nLEEDS — {BODY}") == []


def test_each_document_has_its_own_dateline():
    assert list_places(f"LEEDS — {BODY}", BODY, "", f"CAIRO — {BODY}") == ["LEEDS", "CAIRO"]


def test_dateline_names_include_the_region():
    assert find_datelines(parse_texts(f"LEEDS, England — {BODY}"))[0].names == ("leeds", "england")


def test_detached_dateline_passes_its_relation_to_its_dependent():
    parse = build_parse("LEEDS/PROPN/3/nsubj —/PUNCT/0/punct Nurses/NOUN/0/appos marched/VERB/3/ROOT")
    detached = detach_datelines(parse, find_datelines(parse))
    assert detached.head.tolist() == [0, 1, 3, 3]
    assert detached.relations[detached.relation_index[2]] == "nsubj"


def test_dependent_of_a_root_dateline_becomes_a_root():
    parse = build_parse("LEEDS/PROPN/0/ROOT —/PUNCT/0/punct Nurses/NOUN/3/nsubj marched/VERB/0/parataxis")
    assert detach_datelines(parse, find_datelines(parse)).head.tolist() == [0, 1, 3, 3]
