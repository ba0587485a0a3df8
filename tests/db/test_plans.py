"""Analysts' queries have plans whose work is proportional to the rows that they need, straight after tagging.

Work is counted in rows that the plan's nodes process, so the tests do not depend on the machine's speed.
"""

import pytest

import eventdb
from eventdb import Document
from tests import samples
from tests.support import fetch_value

DOCUMENT_COUNT = 2000
SMALL_CORPUS_COUNT = 12
# Limits on processed rows for each document of the corpus. A quadratic plan needs about DOCUMENT_COUNT.
LOOKUP_LIMIT = 0.5
SCAN_LIMIT = 150

LOOKUPS = {
    "lemma": "SELECT * FROM current_events WHERE lemma = 'notice'",
    "lemma in all versions": "SELECT * FROM events WHERE lemma = 'notice'",
    "class": "SELECT * FROM events WHERE class = 'UNUSED'",
    "document": "SELECT * FROM current_events WHERE document = 's3-7'",
    "mention": "SELECT * FROM current_events WHERE mention_id = 7",
    "arguments of a mention": "SELECT * FROM event_arguments WHERE mention_id = 7",
    "time expressions of a document": "SELECT * FROM time_expressions WHERE document = 's3-7'",
    "provenance of a mention": "SELECT * FROM mention_provenance WHERE mention_id = 7",
    "tokens of a document": "SELECT * FROM tokens WHERE corpus = 'large' AND document = 's3-7'",
    "triples of a term": "SELECT * FROM triples WHERE term = 'armistice'",
    "concordance": "SELECT * FROM concordance('large', 'riot', 3)",
}
SCANS = {
    "self-join": """SELECT a.lemma, b.lemma, count(*) FROM events a JOIN events b USING (corpus, document)
                    WHERE a.model = 'jeong' AND b.model = 'creswell' AND corpus = 'large' GROUP BY 1, 2""",
    "current self-join": """SELECT a.lemma, b.lemma, count(*) FROM current_events a JOIN current_events b
                            USING (document) WHERE a.start_char < b.start_char GROUP BY 1, 2""",
    "frequent lemmas": "SELECT lemma, count(*) FROM current_events GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
    "by metadata": "SELECT metadata ->> 'year', count(*) FROM current_events WHERE corpus = 'large' GROUP BY 1",
    "by record": "SELECT factuality, agent, location, date_start, count(*) FROM current_events GROUP BY 1, 2, 3, 4",
    "by argument": """SELECT lemma, role, count(*) FROM current_events JOIN event_arguments USING (mention_id)
                      GROUP BY 1, 2""",
    "by type": "SELECT count(*) FROM current_events WHERE 'EVENT' = ANY (types)",
    "subset": "SELECT class, count(*) FROM corpus_events('half') GROUP BY 1",
    "changed mentions": """SELECT count(*) FROM (SELECT * FROM events WHERE model = 'jeong') a
                           FULL JOIN (SELECT * FROM events WHERE model = 'creswell') b
                           USING (corpus, document, start_char)""",
    "documents without an event": """SELECT name FROM documents d WHERE NOT EXISTS (
                                     SELECT FROM current_events WHERE document = d.name AND lemma = 'say')""",
}


@pytest.fixture(scope="module")
def tagged_db(template_factory, populated_template):
    db = eventdb.connect(template_factory.create(populated_template))
    documents = [
        *samples.generate_corpus(DOCUMENT_COUNT, seed=3, sentence_count=2),
        Document("rare", "A mayor noticed the armistice."),
    ]
    db.tag(documents, corpus="large", model=["creswell", "jeong"], workers=1)
    db.corpora.subset("half", corpus="large", fraction=0.5)
    return db


def count_processed_rows(db, query):
    def count_node_rows(node):
        filtered_row_count = node.get("Rows Removed by Filter", 0) + node.get("Rows Removed by Join Filter", 0)
        row_count = max(node["Actual Rows"] + filtered_row_count, 1) * node["Actual Loops"]
        return row_count + sum(map(count_node_rows, node.get("Plans", ())))

    [result] = fetch_value(db, f"EXPLAIN (ANALYZE, TIMING false, FORMAT json) {query}")
    return count_node_rows(result["Plan"])


@pytest.mark.parametrize("name", LOOKUPS)
def test_selective_query_does_not_scan_the_corpus(tagged_db, name):
    assert count_processed_rows(tagged_db, LOOKUPS[name]) < LOOKUP_LIMIT * DOCUMENT_COUNT


@pytest.mark.parametrize("name", SCANS)
def test_aggregate_query_is_linear(tagged_db, name):
    assert count_processed_rows(tagged_db, SCANS[name]) < SCAN_LIMIT * DOCUMENT_COUNT


def test_filter_on_the_other_word_does_not_slow_with_the_number_of_corpora(db):
    query = "SELECT * FROM triples WHERE other = 'witness'"
    initial_row_count = count_processed_rows(db, query)
    for number in range(SMALL_CORPUS_COUNT):
        db.load(Document("a", "Yes."), corpus=f"small{number}")
    assert count_processed_rows(db, query) < 1.2 * initial_row_count
