"""After any sequence of edits and commands, a corpus equals a fresh load of its surviving documents."""

import csv
import tempfile
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from tests import samples
from tests.support import fetch_value, read_corpus_contents

TEXTS = [
    f"{document.text} The riot began on Tuesday." for document in samples.generate_corpus(5, seed=9, sentence_count=2)
]
EVENT_COLUMNS = """document, model, start_char, end_char, class, round(score::numeric, 6) AS score, metadata, types,
                   document_date, tense, factuality, factuality_score, agent, patient, date_start, date_end"""
TIME_EXPRESSIONS_SQL = "SELECT document, start_char, text, value FROM time_expressions WHERE corpus = %s ORDER BY 1, 2"
STATE_SQL = "SELECT (SELECT md5(array_agg(m ORDER BY id)::text) FROM mentions m), (SELECT count(*) FROM runs)"

texts = st.sampled_from(TEXTS)
indices = st.integers(0, 20)
serial_numbers = count()


def create_name(prefix):
    return f"{prefix}{next(serial_numbers)}"


class CorpusMachine(RuleBasedStateMachine):
    """Edits a directory of text files and tables, with and without ids, and keeps a corpus synchronized with it."""

    def __init__(self, db, root_directory):
        super().__init__()
        self.db = db
        self.directory = Path(tempfile.mkdtemp(dir=root_directory))
        self.corpus = create_name("corpus")
        self.subsets = []
        self.threshold_by_model = {}
        self.records = []
        self.stems = {"keyed": "keyed", "unkeyed": "unkeyed"}

    @initialize(text=texts)
    def create_corpus(self, text):
        for kind in ("file", "keyed", "unkeyed"):
            self.add_record(kind, text)

    @rule(kind=st.sampled_from(["file", "keyed", "unkeyed"]), text=texts)
    def add_record(self, kind, text):
        self.records.append({"kind": kind, "id": create_name("d"), "text": text, "note": create_name("n")})
        assert self.load_directory().added == 1

    @rule(index=indices, text=texts)
    def revise_text(self, index, text):
        self.get_record(index)["text"] = text
        self.load_directory()

    @rule(index=indices)
    def revise_metadata(self, index):
        self.get_record(index)["note"] = create_name("n")
        assert self.load_directory().tokens == 0

    @rule(index=indices, date=st.sampled_from(["", "2020-05-07", "2021-03-04"]))
    def revise_date(self, index, date):
        self.get_record(index)["date"] = date
        assert self.load_directory().tokens == 0

    @rule(index=indices)
    def rename_file(self, index):
        record = self.get_record(index)
        if record["kind"] == "file":
            record["id"] = create_name("d")
        else:
            self.stems[record["kind"]] = create_name("table")
        assert self.load_directory().unchanged == len(self.records)

    @rule()
    def rename_corpus(self):
        self.corpus = self.db.corpora.rename(self.corpus, create_name("corpus"))[0]["corpus"]

    @precondition(lambda self: len(self.records) > 1)
    @rule(index=indices, method=st.sampled_from(["sync", "delete", "purge"]))
    def delete_record(self, index, method):
        record = self.get_record(index)
        self.records.remove(record)
        if method != "sync":
            sql = """SELECT d.name FROM documents d WHERE corpus_id = get_corpus_id(%s) AND is_current
                     AND (name = %s OR metadata ->> 'note' = %s)"""
            name = fetch_value(self.db, sql, self.corpus, record["id"], record["note"])
            self.db.documents.delete(name, corpus=self.corpus, purge=method == "purge")
        assert self.load_directory().removed == (method == "sync")

    @rule(seed=indices, is_tagged=st.booleans())
    def create_subset(self, seed, is_tagged):
        name = create_name("subset")
        self.db.corpora.subset(name, corpus=self.corpus, fraction=0.7, seed=seed)
        if is_tagged and self.threshold_by_model:
            self.db.tag(corpus=name, model="default-lexicon")
        else:
            self.subsets.append(name)

    @rule(model=st.sampled_from(["jeong", "creswell", "default-lexicon"]), threshold=st.sampled_from([0.3, 0.8]))
    def tag_corpus(self, model, threshold):
        self.db.tag(corpus=self.corpus, model=model, threshold=threshold)
        self.threshold_by_model.pop(model, None)
        self.threshold_by_model[model] = threshold

    @precondition(lambda self: self.threshold_by_model)
    @rule(index=indices)
    def export_events(self, index):
        corpus = [self.corpus, *self.subsets][index % (1 + len(self.subsets))]
        expected_state = self.db.sql(STATE_SQL)
        mention_ids = [
            event.attributes["mention_id"]
            for document in self.db.tag(corpus=corpus, retag=False)
            for event in document.events
        ]
        sql = "SELECT ARRAY(SELECT mention_id FROM corpus_events(%s) ORDER BY 1)"
        assert sorted(mention_ids) == fetch_value(self.db, sql, corpus)
        assert self.db.sql(STATE_SQL) == expected_state

    def teardown(self):
        if not self.records:
            return
        self.compare_with_fresh_load(self.corpus, self.directory)
        sql = f"SELECT {EVENT_COLUMNS} FROM current_events WHERE corpus = ANY (%s) ORDER BY document, start_char"
        family = fetch_value(
            self.db, "SELECT array_agg(name) FROM corpora WHERE get_corpus_id(%s) IN (id, parent_id)", self.corpus
        )
        assert self.db.sql(sql, [family]) == self.read_events(self.corpus)
        current_names = {row["document"] for row in self.db.documents.list(corpus=self.corpus)}
        for subset in self.subsets:
            assert {row["document"] for row in self.db.documents.list(corpus=subset)} <= current_names
            path = self.directory / f"{subset}.jsonl"
            self.db.documents.export(corpus=subset, output=path)
            self.compare_with_fresh_load(subset, path)

    def compare_with_fresh_load(self, corpus, path):
        reference = create_name("reference")
        self.db.load(path, corpus=reference)
        for model, threshold in self.threshold_by_model.items():
            self.db.tag(corpus=reference, model=model, threshold=threshold)
        assert read_corpus_contents(self.db, corpus) == read_corpus_contents(self.db, reference)
        assert self.read_events(corpus) == self.read_events(reference)
        if corpus == self.corpus and self.threshold_by_model:
            assert self.db.sql(TIME_EXPRESSIONS_SQL, [corpus]) == self.db.sql(TIME_EXPRESSIONS_SQL, [reference])
        for size in ("documents", "tokens", "tagged_events"):
            assert self.db.corpora.show(corpus)[size] == self.db.corpora.show(reference)[size]

    def read_events(self, corpus):
        return self.db.sql(f"SELECT {EVENT_COLUMNS} FROM corpus_events(%s) ORDER BY document, start_char", [corpus])

    def get_record(self, index):
        return self.records[index % len(self.records)]

    def load_directory(self):
        for path in self.directory.iterdir():
            path.unlink()
        for record in self.records:
            if record["kind"] == "file":
                (self.directory / f"{record['id']}.txt").write_text(record["text"])
        for kind, columns in (("keyed", ["id", "text", "note", "date"]), ("unkeyed", ["text", "note", "date"])):
            with (self.directory / f"{self.stems[kind]}.csv").open("w", newline="") as stream:
                writer = csv.DictWriter(stream, columns, extrasaction="ignore")
                writer.writeheader()
                writer.writerows(record for record in self.records if record["kind"] == kind)
        report = self.db.load(self.directory, corpus=self.corpus, sync=True)
        assert report.problems == []
        return report


def test_corpus_equals_a_fresh_load_after_any_commands(db, tmp_path):
    machine_settings = settings(max_examples=8, stateful_step_count=20, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(lambda: CorpusMachine(db, tmp_path), settings=machine_settings)
