"""The guarantees on versions: immutability, determinism, atomicity, dependencies and plain-data bundles."""

import io
import json
import os
import zipfile

import numpy as np
import pytest

import eventdb
from eventdb import Document
from eventdb.db.engine import Server
from eventdb.errors import DatabaseError, InputError, NotFoundError, UsageError
from eventdb.models.lexicon import storage as lexicon_storage
from eventdb.provenance.actors import get_local_actor
from eventdb.services.context import open_context
from tests import samples
from tests.support import fetch_value, spawn_cli

MODELS = ["creswell", "default-lexicon", "jeong", "default-recogniser"]
BOOTSTRAP_OPTIONS = {
    "positive": samples.POSITIVE,
    "negative": samples.NEGATIVE,
    "add_positive": 2,
    "add_negative": 3,
    "rounds": 3,
}


def predict_events(db, model):
    """Return the span, class and score of each event that `model` finds in three new documents."""
    events = [
        (document.id, event.start, event.end, event.label, event.score)
        for document in db.tag(samples.generate_corpus(3, seed=9), model=model)
        for event in document.events
    ]
    assert events
    return events


def bootstrap_mixture(db, name="creswell", **parameters):
    return db.bootstrap(name, corpus="text", recipe="creswell2006", **BOOTSTRAP_OPTIONS, **parameters)


def read_archive(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class TestImmutability:
    @pytest.mark.parametrize(
        "statement",
        [
            "UPDATE models SET parameters = '{}'",
            "UPDATE seeds SET positive = NOT positive",
            "DELETE FROM seeds WHERE round = 1",
            "INSERT INTO rounds SELECT id, 99, 1, 1 FROM models",
            "UPDATE lexicon SET score = 0",
            "TRUNCATE lexicon",
            "UPDATE weights SET selected = 0",
            "DELETE FROM feature_stats",
            "INSERT INTO concepts VALUES (999, 0, 'of no version')",
            "UPDATE snapshot_counts SET counts = counts",
            "DELETE FROM snapshot_documents",
            "UPDATE documents SET text = ''",
            "DELETE FROM documents WHERE name = 's2-0'",
            "DELETE FROM sentences",
            "DELETE FROM annotations",
            "DELETE FROM triple_counts",
            "UPDATE terms SET term = term || 'x'",
            "DELETE FROM features",
            "UPDATE model_names SET last_version = 0",
            "UPDATE runs SET username = 'someone'",
        ],
    )
    def test_database_rejects_changes_to_history(self, db, statement):
        with pytest.raises(DatabaseError, match="never changes"):
            db.sql(statement, write=True)

    @pytest.mark.parametrize("model", MODELS)
    def test_new_and_revised_documents_do_not_affect_a_version(self, db, model):
        expected_events, expected_explanation = predict_events(db, model), db.explain(model, "riot")
        for corpus, document_id in (("text", "s0-0"), ("gold", "s1-0")):
            revised_document = samples.parse_marked_text(document_id, "The [desk|STATE] began. " * 40)
            assert db.load([*samples.generate_corpus(10, seed=7), revised_document], corpus=corpus).revised == 1
        assert predict_events(db, model) == expected_events
        assert db.explain(model, "riot") == expected_explanation
        assert {check["result"] for check in db.models.reproduce(model).checks} == {"same"}


class TestDeterminism:
    @pytest.mark.parametrize(("model", "recipe"), [("creswell", "creswell2006"), ("default-lexicon", "default")])
    def test_lexicon_is_independent_of_order_ids_workers_and_hash_seed(
        self, db, database_factory, empty_template, write_file, model, recipe
    ):
        other_url = database_factory.create(empty_template)
        other_db = eventdb.connect(other_url)
        other_db.load(samples.generate_corpus(5, seed=8), corpus="offsets the ids")
        documents = samples.generate_corpus()[::-1]
        for batch in (documents[:7], documents[7:]):
            other_db.load(batch, corpus="renamed", workers=2)
        [summary] = spawn_cli(
            *("bootstrap", "m", "--corpus", "renamed", "--recipe", recipe, "--rounds", 3, "--json"),
            *("--positive", write_file("positive.txt", "\n".join(samples.POSITIVE[::-1]))),
            *("--negative", write_file("negative.txt", "\n".join(samples.NEGATIVE[::-1]))),
            *("--set", "add_positive=2", "--set", "add_negative=3"),
            env=os.environ | {"PYTHONHASHSEED": "4711", "EVENTDB_URL": other_url},
        ).json
        assert summary["fingerprint"] == db.models.show(model)["fingerprint"]

    def test_recogniser_is_independent_of_order_and_ids(self, db, other_db):
        other_db.load(samples.generate_corpus(5, seed=8), corpus="offsets the ids")
        other_db.load(samples.generate_corpus(24, seed=1, labelled=True)[::-1], corpus="renamed")
        version = other_db.train("m", corpus="renamed", recipe="jeong2013")
        assert version.fingerprint == db.models.show("jeong")["fingerprint"]
        assert predict_events(other_db, "m") == predict_events(db, "jeong")

    def test_parameter_changes_the_fingerprint_and_not_the_snapshot(self, db):
        version = bootstrap_mixture(db, smoothing=0.2)
        assert version.fingerprint != db.models.show("creswell@1")["fingerprint"]
        sql = """SELECT count(DISTINCT snapshot_id) FROM model_inputs
                 WHERE model_id IN (SELECT id FROM models WHERE name = 'creswell')"""
        assert fetch_value(db, sql) == 1
        expected_row = {"aspect": "parameters", "name": "smoothing", "first": 0.1, "second": 0.2}
        assert expected_row in db.models.diff("creswell@1", version)

    def test_document_changes_the_fingerprint(self, db):
        db.load(samples.generate_corpus(1, seed=7), corpus="text")
        version = bootstrap_mixture(db)
        assert version.fingerprint != db.models.show("creswell@1")["fingerprint"]
        differences = [row["second"] for row in db.models.diff("creswell@1", version) if row["name"] == "documents"]
        assert any(str(difference).startswith("1 only here: s7-0") for difference in differences)

    def test_reproduce_detects_modified_counts(self, db, run_cli):
        with db.connection() as connection:
            connection.exec_driver_sql("ALTER TABLE triple_counts DISABLE TRIGGER no_change")
            connection.exec_driver_sql(
                "UPDATE triple_counts SET counts[1] = counts[1] + 40 WHERE cardinality(counts) > 0"
            )
        result = run_cli("models", "reproduce", "creswell", "--json")
        result_by_part = {check["part"]: check["result"] for check in json.loads(result.stdout)}
        assert result.exit_code == 1
        assert result_by_part["counts"] == "differs"
        assert result_by_part["code and platform"] == "same"


class TestAtomicity:
    def test_failed_run_leaves_no_partial_version(self, db, monkeypatch):
        save_lexicon, visible_seed_counts = lexicon_storage.save_lexicon, []

        def save_and_raise(*arguments):
            save_lexicon(*arguments)
            visible_seed_counts.append(fetch_value(db, "SELECT count(*) FROM seed_history WHERE model = 'partial'"))
            raise MemoryError

        monkeypatch.setattr(lexicon_storage, "save_lexicon", save_and_raise)
        with pytest.raises(MemoryError):
            bootstrap_mixture(db, "partial")
        assert visible_seed_counts == [0]
        assert fetch_value(db, "SELECT count(*) FROM models WHERE name = 'partial'") == 0
        [run] = db.sql("SELECT status, error FROM runs ORDER BY id DESC LIMIT 1")
        assert run == {"status": "failed", "error": "MemoryError"}

    def test_run_of_a_terminated_session_is_marked_failed(self, empty_db):
        def terminate_session_during_run():
            server = Server(os.environ["EVENTDB_URL"])
            with open_context(server, get_local_actor()) as context, context.record_run("load"):
                backend_pid = context.connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
                assert fetch_value(empty_db, "SELECT status FROM runs") == "running"
                empty_db.sql("SELECT pg_terminate_backend(%s::int, 5000)", [backend_pid])
                assert fetch_value(empty_db, "SELECT status FROM runs") == "failed"

        with pytest.raises(DatabaseError, match="was lost"):
            terminate_session_during_run()


class TestDeletion:
    def test_corpus_deletion_error_names_the_dependent_versions(self, db):
        with pytest.raises(InputError, match="creswell@1, default-lexicon@1"):
            db.corpora.delete("text")

    @pytest.mark.parametrize("rows", ["corpora WHERE name = 'text'", "snapshots", "runs"])
    def test_database_rejects_deletion_of_dependencies(self, db, rows):
        with pytest.raises(DatabaseError, match=r"foreign key|never changes"):
            db.sql(f"DELETE FROM {rows}", write=True)

    def test_parent_deletion_error_names_the_child(self, db):
        with pytest.raises(InputError, match="default-recogniser@1 would lose a parent"):
            db.models.delete("default-lexicon")

    def test_corpus_is_deletable_after_its_versions(self, db):
        db.models.delete([f"{row['name']}@{row['version']}" for row in db.models.list()])
        db.corpora.delete("text")
        assert fetch_value(db, "SELECT count(*) FROM weights") == 0
        assert fetch_value(db, "SELECT count(*) FROM feature_stats") == 0
        assert fetch_value(db, "SELECT count(*) FROM documents WHERE starts_with(name, 's0-')") == 0

    def test_name_of_several_versions_is_rejected(self, db):
        bootstrap_mixture(db)
        with pytest.raises(UsageError, match="creswell@1 creswell@2"):
            db.models.delete("creswell")

    def test_version_number_is_not_reused(self, db):
        assert bootstrap_mixture(db).version == 2
        db.models.delete("creswell@2")
        with pytest.raises(NotFoundError):
            db.models.show("creswell@2")
        assert bootstrap_mixture(db).version == 3


class TestBundles:
    @pytest.mark.parametrize("model", MODELS)
    def test_bundle_is_plain_data_without_sentences(self, db, tmp_path, model):
        members = read_archive(db.models.export(model, tmp_path / "m.eventdb"))
        assert "manifest.json" in members
        for name, content in members.items():
            if name.endswith(".npy"):
                np.load(io.BytesIO(content), allow_pickle=False)
            else:
                json.loads(content)
            assert b"witnessed the sudden" not in content

    @pytest.mark.parametrize("model", MODELS)
    def test_bundle_gives_the_same_results_in_another_database(self, db, other_db, tmp_path, model):
        path = db.models.export(model, tmp_path / "m.eventdb")
        assert other_db.models.import_(path).fingerprint == db.models.show(model)["fingerprint"]

        expected_events = predict_events(db, model)
        assert predict_events(other_db, model) == expected_events
        assert predict_events(other_db, str(path)) == expected_events

        explanation = other_db.explain(model, "riot")
        assert explanation.score == db.explain(model, "riot").score
        assert explanation.examples == []

        reproduction = other_db.models.reproduce(model)
        assert reproduction.matches == (db.models.show(model)["family"] == "bootstrapped")
        assert "not checked" in {check["result"] for check in reproduction.checks}

    @pytest.mark.parametrize("member_name", ["scores.npy", "seeds.json", "manifest.json"])
    def test_modified_or_pickled_member_is_rejected(self, db, other_db, tmp_path, member_name):
        pickled_array = io.BytesIO()
        np.save(pickled_array, np.array([Document("a", "b")], object))
        replacements = {"scores.npy": pickled_array.getvalue(), "seeds.json": b"[]", "manifest.json": b"{}"}
        path = db.models.export("creswell", tmp_path / "m.eventdb")
        members = read_archive(path) | {member_name: replacements[member_name]}
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        with pytest.raises(InputError, match="not a valid eventdb bundle"):
            other_db.models.import_(path)
        assert other_db.models.list() == []
