"""The public ORM classes, through `db.session()`."""

from collections import Counter
from dataclasses import fields

import pytest
from sqlalchemy import inspect, select
from sqlalchemy.orm import joinedload

import eventdb
from eventdb.corpus.records import CorpusRecord, SnapshotRecord
from eventdb.db import tables
from eventdb.db.tables import Corpus, Document, Event, Mention, Model, Provenance, Snapshot
from eventdb.db.tables.base import ViewBase
from eventdb.documents import TimeExpression
from eventdb.errors import DatabaseError
from tests import samples
from tests.models.support import SEEDS
from tests.support import fetch_value

DOCUMENTED_VIEWS = [
    *(
        "tokens",
        "triples",
        "events",
        "current_events",
        "corpus_versions",
        "seed_history",
        "seed_decisions",
        "term_scores",
    ),
    *("selections", "feature_tree", "feature_weights", "provenance"),
    *("event_arguments", "time_expressions", "mention_provenance"),
]
TABLE_CLASSES = {mapper.local_table.name: mapper.class_ for mapper in tables.Base.registry.mappers}
VIEW_CLASSES = {mapper.local_table.name: mapper.class_ for mapper in ViewBase.registry.mappers}
TEXT = "A mayor witnessed the riot in Leeds on Monday."


@pytest.fixture(scope="module")
def complete_template(template_factory, populated_template):
    """A database with rows in every table and view, and with rows that differ in only one key column."""
    url = template_factory.create(populated_template)
    db = eventdb.connect(url)
    db.load([eventdb.Document("report", TEXT, metadata={"date": "2020"})], corpus="news")
    expression = TimeExpression(TEXT.index("Monday"), len(TEXT) - 1, "DATE", "2020-05-04")
    db.load([eventdb.Document("marked", TEXT, time_expressions=[expression])], corpus="timed")
    db.corpora.subset("sample", corpus="news", ids=["report"])
    db.tag(corpus="sample", model="creswell")
    db.seeds.revise("creswell", accept=["parade"], reject=["robbery"])
    db.bootstrap("logistic", corpus="text", method="linear", wordnet=False, rounds=0, **SEEDS)
    for corpus in ("first", "second"):
        db.load(samples.generate_corpus(6, seed=3, labelled=True), corpus=corpus)
    db.train("jeong", corpus=["first", "second"], recipe="jeong2013")
    db.crossval(corpus="heldout", recipe="jeong2013", folds=2)
    return url


@pytest.fixture
def complete_db(database_factory, complete_template):
    return eventdb.connect(database_factory.create(complete_template))


@pytest.fixture
def session(complete_db):
    with complete_db.session() as session:
        yield session


def get_version(session, name, number=1):
    return session.scalars(select(Model).filter_by(name=name, version=number)).one()


def test_every_table_has_a_class(empty_db):
    sql = "SELECT tablename FROM pg_tables WHERE schemaname = 'eventdb' AND tablename <> 'alembic_version'"
    assert set(TABLE_CLASSES) == {row["tablename"] for row in empty_db.sql(sql)}


def test_every_documented_view_has_a_class():
    assert set(VIEW_CLASSES) == set(DOCUMENTED_VIEWS)


def test_every_class_is_exported_and_documented():
    for mapped_class in (TABLE_CLASSES | VIEW_CLASSES).values():
        assert mapped_class.__name__ in tables.__all__
        assert getattr(tables, mapped_class.__name__) is mapped_class
        assert mapped_class.__doc__, mapped_class


@pytest.mark.parametrize(("record_class", "mapped_class"), [(CorpusRecord, Corpus), (SnapshotRecord, Snapshot)])
def test_record_has_the_columns_of_its_table(record_class, mapped_class):
    assert {field.name for field in fields(record_class)} == set(mapped_class.__table__.columns.keys())


def test_mention_refers_to_its_document_version_run_and_corpus(session):
    mention = session.scalars(select(Mention)).one()
    assert mention.label == "EVENT"
    assert mention.document.name == "report"
    assert mention.document.text[mention.start_char : mention.end_char] == "riot"
    assert mention.document.metadata_ == {"date": "2020"}
    assert mention.document.corpus.name == "news"
    assert mention.document.load.run.command == "load"
    assert mention.corpus.name == "sample"
    assert mention.corpus.parent.name == "news"
    assert mention.version.name == "creswell"
    assert mention.version.version == 1
    assert mention.version.run.command == "bootstrap"
    assert mention.run.command == "tag"
    assert mention.run.status == "finished"


def test_mention_relationships_support_joins_and_eager_loading(session):
    query = select(Mention).join(Mention.corpus).options(joinedload(Mention.document))
    assert session.scalars(query.where(Corpus.name == "news")).all() == []
    mention = session.scalars(query.where(Corpus.name == "sample")).one()
    session.expunge_all()
    assert mention.document.name == "report"


def test_version_refers_to_its_run_inputs_and_parents(session):
    version = get_version(session, "default-recogniser")
    assert version.run.command == "train"
    [version_input] = version.inputs
    assert version_input.role == "corpus"
    assert version_input.snapshot.corpora == ["gold"]
    assert version_input.snapshot.documents == 24
    assert version.parents == [get_version(session, "default-lexicon")]
    assert {link.role: link.parent.name for link in version.parent_links} == {"lexicon": "default-lexicon"}
    assert version.parents[0].parents == []
    assert get_version(session, "creswell", 2).parents == [get_version(session, "creswell", 1)]


def test_every_relationship_loads_instances_of_its_target(session):
    for mapped_class in TABLE_CLASSES.values():
        instance = session.scalars(select(mapped_class).limit(1)).one()
        for relationship in inspect(mapped_class).relationships:
            value = getattr(instance, relationship.key)
            if relationship.lazy == "write_only":
                value = session.scalars(value.select().limit(1)).all()
            for target in value if relationship.uselist else filter(None, [value]):
                assert isinstance(target, relationship.mapper.class_), relationship


def test_only_small_collections_load_implicitly():
    implicit_collections = {
        str(relationship)
        for mapped_class in TABLE_CLASSES.values()
        for relationship in inspect(mapped_class).relationships
        if relationship.uselist and relationship.lazy != "write_only"
    }
    assert implicit_collections == {"Model.inputs", "Model.parents", "Model.parent_links", "Evaluation.folds"}


def test_large_collection_is_queried_explicitly(session):
    corpus = session.scalars(select(Corpus).filter_by(name="news")).one()
    document = session.scalars(corpus.documents.select()).one()
    assert [sentence.text for sentence in session.scalars(document.sentences.select())] == [TEXT]


def test_deleting_a_version_with_loaded_collections_cascades_in_the_database(complete_db):
    with complete_db.session() as session:
        version = get_version(session, "default-recogniser")
        assert len(version.inputs) == 1
        assert len(version.parent_links) == 1
        assert len(version.parents) == 1
        session.delete(version)
    for table in ("model_inputs", "model_parents", "weights"):
        assert fetch_value(complete_db, f"SELECT count(*) FROM {table} WHERE model_id = %s", version.id) == 0


def test_deleting_a_corpus_cascades_in_the_database(complete_db):
    with complete_db.session() as session:
        for name in ("sample", "news"):
            session.delete(session.scalars(select(Corpus).filter_by(name=name)).one())
            session.flush()
        assert session.scalars(select(Document).filter_by(name="report")).all() == []
    assert fetch_value(complete_db, "SELECT count(*) FROM mentions") == 0


@pytest.mark.parametrize("view", DOCUMENTED_VIEWS)
def test_view_class_has_the_columns_and_rows_of_its_view(session, view):
    view_class = VIEW_CLASSES[view]
    attribute_by_column = {column.name: attribute for attribute, column in inspect(view_class).columns.items()}
    result = session.connection().exec_driver_sql(f"SELECT * FROM {view}")
    column_names = list(result.keys())
    assert sorted(attribute_by_column) == sorted(column_names)

    def format_row(values):
        return repr([list(value) if isinstance(value, tuple) else value for value in values])

    expected_rows = Counter(map(format_row, result))
    instances = session.scalars(select(view_class)).all()
    assert len(instances) > 0
    assert len(set(instances)) == expected_rows.total()
    rows = ([getattr(instance, attribute_by_column[name]) for name in column_names] for instance in instances)
    assert Counter(map(format_row, rows)) == expected_rows


def test_provenance_distinguishes_inputs_with_equal_documents(session):
    rows = session.scalars(select(Provenance).filter_by(model="jeong", version=2)).all()
    assert len({row.documents_sha256 for row in rows}) == 1
    session.expire_all()
    assert sorted(row.corpora for row in rows) == [("first",), ("second",)]


def test_views_are_read_only(complete_db):
    with pytest.raises(DatabaseError, match="cannot update view"), complete_db.session() as session:
        session.scalars(select(Event)).one().label = "OTHER"
    assert fetch_value(complete_db, "SELECT class FROM events") == "EVENT"
