"""The revision of a lexicon: verdicts from arguments or a file, and the child version."""

import csv

import pytest

from eventdb.errors import InputError
from tests.models.support import LEXICON_NAMES


def get_seeds_by_term(db, model):
    return {row["term"]: row for row in db.seeds.show(model)}


def list_bootstrapped_positives(db, model):
    return [row["term"] for row in db.seeds.show(model) if row["round"] and row["label"] == "EVENT"]


@pytest.mark.parametrize("model", LEXICON_NAMES)
def test_decisions_are_applied_and_inherited(db, model):
    rejected, accepted, later_rejected, *_ = list_bootstrapped_positives(db, model)
    db.seeds.revise(model, reject=[rejected], accept=[accepted], by="Ada")
    grandchild = db.seeds.revise(model, reject=[later_rejected])
    seeds = get_seeds_by_term(db, model)
    assert rejected not in seeds
    assert later_rejected not in seeds
    assert seeds[accepted]["label"] == "EVENT"
    assert seeds[accepted]["source"] == "accepted"
    assert db.explain(model, rejected).label == "NONEVENT"
    assert db.tagger(model)(f"A mayor witnessed the sudden {rejected}.") == []
    assert db.sql("SELECT term, decision, decided_by FROM seed_decisions WHERE version = 2 ORDER BY decision") == [
        {"term": accepted, "decision": "accept", "decided_by": "Ada"},
        {"term": rejected, "decision": "reject", "decided_by": "Ada"},
    ]
    assert db.models.show(grandchild)["parents"] == [f"{model}@2"]
    assert db.models.reproduce(model).matches


def test_new_verdict_replaces_an_inherited_one(db):
    db.seeds.revise("creswell", reject="riot")
    version = db.seeds.revise("creswell", accept="riot")
    assert version.parameters["accepted"] == [["riot", True]]
    assert version.parameters["rejected"] == []


def test_labelled_verdicts_on_negative_seeds(db):
    db.seeds.revise("creswell", accept=["desk=event", "kitchen=NONEVENT"], reject="guitar=NONEVENT")
    seeds = get_seeds_by_term(db, "creswell@2")
    assert {term: row["label"] for term, row in seeds.items() if row["source"] == "accepted"} == {
        "desk": "EVENT",
        "kitchen": "NONEVENT",
    }
    assert "guitar" not in seeds


@pytest.mark.parametrize(
    ("verdicts", "message"),
    [
        ({"accept": "desk"}, "accepted is ambiguous. Write desk=EVENT or"),
        ({"reject": "desk"}, "rejected is ambiguous. Write desk=EVENT or"),
        ({"accept": "desk=yes"}, "must be EVENT or NONEVENT"),
        ({"accept": "zebra"}, "no term 'zebra'"),
        ({"accept": "riot", "reject": "Riot"}, "two different decisions on 'riot'"),
    ],
)
def test_invalid_verdict_is_rejected(module_db, verdicts, message):
    with pytest.raises(InputError, match=message):
        module_db.seeds.revise("creswell", **verdicts)


@pytest.mark.parametrize(
    ("row", "message"),
    [("desk,,,", "desk=EVENT or"), ("riot,EVENT,maybe,0", "the decision accept, reject or empty")],
)
def test_invalid_file_row_is_rejected(module_db, write_file, row, message):
    with pytest.raises(InputError, match=message):
        module_db.seeds.revise("creswell", write_file("seeds.csv", f"term,label,decision,round\n{row}\n"))


def test_unedited_export_creates_no_version(module_db, tmp_path):
    module_db.seeds.export("creswell", tmp_path / "seeds.csv")
    with pytest.raises(InputError, match="decision column"):
        module_db.seeds.revise("creswell", tmp_path / "seeds.csv")
    assert module_db.models.show("creswell")["version"] == 1


def test_export_saved_by_a_spreadsheet(db, run_cli, tmp_path):
    header, *rows = csv.reader(run_cli("seeds", "export", "creswell").stdout.splitlines())
    rejected_row, relabelled_row = rows[-1], rows[-2]
    rejected_row[header.index("decision")], relabelled_row[header.index("label")] = " Reject", "event"
    with (tmp_path / "seeds.csv").open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows([[name.title() for name in header], *rows, [""] * len(header)])
    assert run_cli("seeds", "revise", "creswell", tmp_path / "seeds.csv").exit_code == 0
    seeds = get_seeds_by_term(db, "creswell")
    assert rejected_row[0] not in seeds
    assert seeds[relabelled_row[0]]["label"] == "EVENT"
    assert seeds[relabelled_row[0]]["source"] == "accepted"


def test_bundle_preserves_the_author_and_time_of_decisions(db, other_db, tmp_path):
    rejected, accepted, *_ = list_bootstrapped_positives(db, "creswell")
    db.seeds.revise("creswell", reject=[rejected], by="Ada")
    version = db.seeds.revise("creswell", accept=[accepted], by="Bo")
    other_db.models.import_(db.models.export(version, tmp_path / "m.eventdb"))
    query = "SELECT DISTINCT term, decision, decided_by, decided_at FROM seed_decisions ORDER BY decided_at"
    assert other_db.sql(query) == db.sql(query)
    assert [row["decided_by"] for row in other_db.sql(query)] == ["Ada", "Bo"]
