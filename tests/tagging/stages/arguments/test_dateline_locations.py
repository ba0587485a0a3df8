import numpy as np
import pytest

from eventdb.documents import ROLES
from eventdb.tagging.stages.arguments import dateline_locations
from eventdb.tagging.stages.arguments.stage import extract_arguments
from tests.parsing.support import parse_texts
from tests.tagging.stages.arguments.support import extract_phrases


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("LEEDS, England (AP) — Nurses *protested on Friday.", "LEEDS"),
        ("new delhi: the police *arrested ten men.", "new delhi"),
        ("LEEDS — Nurses protested. Police *arrested two.", "LEEDS"),
        ("LEEDS — Leeds nurses *protested.", "LEEDS"),
        ("LEEDS — Nurses *protested after a vote in March.", "LEEDS"),
        ("LEEDS — Nurses *protested in Bristol.", "Bristol"),
        ("LEEDS — Nurses *protested after doctors marched in Bristol.", None),
        ("LEEDS — Nurses *protested after doctors marched in Zorbapur.", None),
        ("LEEDS — Nurses *criticized France.", None),
        ("LONDON — Rebels attacked Kabul. Ten people *died.", None),
        ("LONDON — A bomb exploded in Kabul. Crowds gathered in London. Police *arrested two.", "LONDON"),
        ("LONDON — France's envoy resigned. Ministers *met.", "LONDON"),
        ("Nurses *protest over pay\n\nLEEDS — Talks failed.", None),
        ('LEEDS — "We *lost our jobs," a nurse said.', None),
        ('LEEDS — "We lost our jobs," a nurse *said.', "LEEDS"),
        ("LEEDS — \"We lost our jobs,'' a nurse *said.", "LEEDS"),
        ("LEEDS — The union was *founded in 1916.", None),
        ("LEEDS — Nurses *criticized a law of 1916.", "LEEDS"),
        ("Update: Nurses *protested.", None),
    ],
)
def test_location(text, expected):
    assert extract_phrases(text).get("location") == expected


@pytest.mark.parametrize("dateline", ["LEEDS, England (AP) —", "LEEDS —", "Leeds:"])
def test_dateline_is_not_part_of_the_agent(dateline):
    assert extract_phrases(f"{dateline} Nurses *protested on Friday.")["agent"] == "Nurses"


def test_dateline_does_not_apply_to_the_next_document():
    parse = parse_texts("LEEDS —", "Nurses protested.")
    assert ROLES.index("location") not in extract_arguments(parse, np.array([3])).role_index


def test_dateline_does_not_apply_beyond_the_maximum_distance(monkeypatch):
    monkeypatch.setattr(dateline_locations, "MAX_TOKEN_DISTANCE", 3)
    assert "location" not in extract_phrases("LEEDS — Nurses protested. Police *arrested two.")
