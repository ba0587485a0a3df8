"""Stored versions: listing, description, comparison, reproduction, export, import and deletion."""

import pytest

from eventdb import Document
from eventdb.errors import InputError, NotFoundError, UsageError
from tests import samples
from tests.models.support import SEEDS, update_manifest


def get_differences(db, first, second):
    return {(row["aspect"], row["name"]): row for row in db.models.diff(first, second)}


def test_list_has_the_family_recipe_and_corpora_of_each_version(db):
    assert [(row["name"], row["family"], row["recipe"], row["corpora"]) for row in db.models.list()] == [
        ("creswell", "bootstrapped", "creswell2006", ["text"]),
        ("default-lexicon", "bootstrapped", "default", ["text"]),
        ("default-recogniser", "trained", "default", ["gold"]),
        ("jeong", "trained", "jeong2013", ["gold"]),
    ]


def test_show_has_the_inputs_parents_and_run(db):
    details = db.models.show("default-recogniser")
    [training_input] = details["inputs"]
    assert training_input["corpora"] == ["gold"]
    assert training_input["documents"] == 24
    assert details["parents"] == ["default-lexicon@1"]
    assert details["run"]["command"] == "train"
    assert not details["imported"]


def test_diff_of_a_version_with_itself_is_empty(db):
    assert db.models.diff("jeong", "jeong@1") == []


def test_diff_lists_parameters_seeds_and_mentions(db):
    db.seeds.revise("creswell", reject="riot")
    for model in ("creswell@1", "creswell@2"):
        db.tag(Document("a", "The riot ended."), corpus="c", model=model)
    differences = get_differences(db, "creswell@1", "creswell@2")
    assert differences["parameters", "rejected"]["second"] == "1 only here: riot (positive)"
    assert "riot" in differences["seeds", "positive"]["first"]
    assert differences["mentions", "in documents that both tagged"]["first"] == "1 only here: a 4-8 riot EVENT"
    assert differences["mentions", "in documents that both tagged"]["second"] == ""


def test_diff_across_families(db):
    differences = get_differences(db, "creswell", "jeong")
    assert differences["version", "family"]["second"] == "trained"
    assert differences["data", "documents"]["first"].startswith("30 only here: s0-0 ")
    assert differences["data", "documents"]["second"].endswith(", ...")
    assert differences["seeds", "positive"]["first"].startswith("9 only here")
    assert differences["features", "selected"]["first"] == ""


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (
            "creswell",
            {"corpus documents": "not checked", "counts": "not checked", "seeds": "same", "term scores": "same"},
        ),
        ("jeong", {"corpus documents": "not checked", "features": "not checked", "classes": "not checked"}),
    ],
)
def test_reproduction_of_an_imported_version(db, other_db, tmp_path, model, expected):
    reproduction = other_db.models.reproduce(other_db.models.import_(db.models.export(model, tmp_path / "m.eventdb")))
    assert {check["part"]: check["result"] for check in reproduction.checks} == expected
    assert reproduction.matches == ("same" in expected.values())


@pytest.mark.parametrize("model", ["starter", "copy"])
def test_reproduce_fails_if_nothing_is_rebuilt(db, run_cli, tmp_path, model):
    db.models.import_(db.models.export("default-recogniser", tmp_path / "m.eventdb"), "copy")
    result = run_cli("models", "reproduce", model)
    assert result.exit_code == 1
    assert f"Nothing could be rebuilt: the documents of {model}@1 are not in this database." in result.stderr


def test_imported_lexicon_with_validation_documents_does_not_match(db, other_db, tmp_path):
    db.bootstrap("m", corpus="text", recipe="creswell2006", rounds=1, validate="heldout", **SEEDS)
    reproduction = other_db.models.reproduce(other_db.models.import_(db.models.export("m", tmp_path / "m.eventdb")))
    assert reproduction.reproduced_parts == []
    assert not reproduction.matches


def test_reproduced_parts_exclude_the_documents(db):
    assert db.models.reproduce("jeong").reproduced_parts == ["features", "classes", "weights", "threshold"]


def test_import_links_a_parent_by_fingerprint(db, other_db, tmp_path):
    path = db.models.export("default-recogniser", tmp_path / "recogniser.eventdb")
    assert other_db.models.show(other_db.models.import_(path))["parents"] == []
    other_db.models.import_(db.models.export("default-lexicon", tmp_path / "lexicon.eventdb"), "renamed")
    details = other_db.models.show(other_db.models.import_(path))
    assert details["parents"] == ["renamed@1"]
    assert details["imported"]
    assert details["built"] == db.models.show("default-recogniser")["built"]


def test_export_defaults_to_the_model_name(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert db.models.export("creswell@1").samefile(tmp_path / "creswell@1.eventdb")


def test_import_rejects_a_reserved_name_or_a_missing_origin(db, tmp_path):
    path = db.models.export("creswell", tmp_path / "m.eventdb")
    with pytest.raises(UsageError, match="'starter' is reserved"):
        db.models.import_(path, "starter")
    with pytest.raises(InputError, match="it has no origin"):
        db.models.import_(update_manifest(path, origin=None))


def test_delete_removes_a_parent_together_with_its_child(db):
    db.bootstrap("m", corpus="text", recipe="creswell2006", rounds=0, **SEEDS)
    db.seeds.revise("m", reject=samples.POSITIVE[0])
    assert db.models.delete(["m@1", "m@2"]) == [{"deleted": "m@1"}, {"deleted": "m@2"}]
    with pytest.raises(NotFoundError, match="no model 'm'"):
        db.models.show("m")
