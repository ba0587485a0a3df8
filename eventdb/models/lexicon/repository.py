"""Queries on a lexicon's terms, seeds and evidence."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict

from sqlalchemy import Connection

from eventdb.corpus.records import SnapshotRecord
from eventdb.db.queries import execute_sql, fetch_binary_rows, fetch_mapping, fetch_rows, load_statements
from eventdb.models.base import MemberQuery
from eventdb.models.explanations import EvidenceRow, ExampleRow
from eventdb.models.lexicon.seeds import Decision, Round, Seed
from eventdb.provenance.versions import Version
from eventdb.rows import Rows

MIN_BORDERLINE_LOG_ODDS = -2.5

_SQL = load_statements(__package__, "queries.sql")
_CURRENT_SEEDS_SQL = """SELECT term FROM seeds JOIN terms t ON t.id = term_id
                        WHERE model_id = {version} AND dropped_round IS NULL"""
MEMBER_QUERIES = (
    MemberQuery("seeds", "positive", f"{_CURRENT_SEEDS_SQL} AND positive"),
    MemberQuery("seeds", "negative", f"{_CURRENT_SEEDS_SQL} AND NOT positive"),
    MemberQuery(
        "lexicon",
        "positive terms",
        "SELECT term FROM lexicon JOIN terms t ON t.id = term_id WHERE model_id = {version} AND score > 0",
    ),
)


class SeedRow(TypedDict):
    """A seed, with the round in which it was added and the seeds that it was most similar to."""

    round: int
    term: str
    label: str
    score: float | None
    source: str
    dropped_round: int | None
    pulled_by: list[str]
    pos: str


class SeedChangeRow(TypedDict):
    """A term whose membership or label differs between two seed sets."""

    change: Literal["added", "removed", "relabelled"]
    term: str
    first_label: str | None
    second_label: str | None
    round: int


class ReviewRow(TypedDict):
    """A term to review, with example sentences in which it is enclosed in square brackets.

    `label` is the class that the term has or nearly has, or the complement for a negative seed. `source` and `round`
    are those of its seed, if it is one, and `count` is its number of triples in the corpus.
    """

    term: str
    pos: str
    label: str
    is_tagged: bool
    source: str | None
    round: int | None
    score: float
    count: int
    examples: list[str]


class SeedReportRow(TypedDict):
    """A seed with its nearest seeds, top contexts and example sentences, as a report shows it."""

    term: str
    positive: bool
    label: str
    round: int
    score: float | None
    source: str
    dropped_round: int | None
    nearest: list[str]
    contexts: list[str]
    examples: list[dict[str, str]] | None


class TermScoreRow(TypedDict):
    """A term, with the prefix of a verb, and its label, log odds and triple count in the corpus."""

    term: str
    label: str
    score: float
    count: int


class RoundConfidenceRow(TypedDict):
    """The mean absolute log odds of the seeds that one round added with one label."""

    label: str
    round: int
    confidence: float


def get_term_scores(connection: Connection, version: Version) -> dict[str, float]:
    """Return the log odds of every term of `version`."""
    sql = "SELECT term, score FROM lexicon JOIN terms t ON t.id = term_id WHERE model_id = :id"
    return dict(fetch_binary_rows(connection, sql, id=version.id))


def find_term_score(connection: Connection, version: Version, term: str) -> TermScoreRow | None:
    """Return the label and log odds of `term`, or `None` if `version` does not have it."""
    sql = """SELECT term, CASE WHEN score <> 0 THEN class_label(parameters, score > 0, class_index) END AS label,
                    score, count
             FROM models m JOIN lexicon ON model_id = m.id JOIN terms t ON t.id = term_id
             WHERE m.id = :id AND term_id = (SELECT find_term_id(CAST(:id AS integer), :term))"""
    return next(iter(fetch_rows(connection, sql, id=version.id, term=term)), None)


def list_term_rows(connection: Connection, version: Version) -> list[tuple[Any, ...]]:
    """Return a (term, score, count, class_index) row for each term of `version`."""
    sql = "SELECT term, score, count, class_index FROM lexicon JOIN terms t ON t.id = term_id WHERE model_id = :id"
    return fetch_binary_rows(connection, sql, id=version.id)


def list_sense_rows(connection: Connection, version: Version) -> list[tuple[Any, ...]]:
    """Return the fields of each `Sense` of `version`."""
    sql = "SELECT term, class_index, score, contexts, weights FROM senses WHERE model_id = :id"
    return fetch_binary_rows(connection, sql, id=version.id)


def find_class_indices(connection: Connection, version: Version, terms: Sequence[str]) -> dict[str, int]:
    """Return the most probable class of each of `terms` that `version` has."""
    sql = """SELECT term, class_index FROM lexicon JOIN terms t ON t.id = term_id
             WHERE model_id = :id AND term = ANY (:terms)"""
    return fetch_mapping(connection, sql, id=version.id, terms=list(terms))


def list_seeds(connection: Connection, version: Version) -> list[Seed]:
    """Return every seed of `version`, ordered by term."""
    sql = """SELECT term, positive, round, score, source, dropped_round, pulled_by, class_index
             FROM seeds JOIN terms t ON t.id = term_id WHERE model_id = :id ORDER BY term, class_index"""
    return [Seed(*row)._replace(pulled_by=tuple(row.pulled_by)) for row in execute_sql(connection, sql, id=version.id)]


def list_rounds(connection: Connection, version: Version) -> list[Round]:
    """Return the rounds of `version`, in order."""
    sql = "SELECT round, positives, negatives, validation FROM rounds WHERE model_id = :id ORDER BY round"
    return list(map(Round._make, execute_sql(connection, sql, id=version.id)))


def list_decisions(connection: Connection, version: Version) -> tuple[Decision, ...]:
    """Return the decisions that apply to `version`, ordered by term."""
    sql = """SELECT term, positive, accepted, decided_by, decided_at, class_index
             FROM decisions JOIN terms t ON t.id = term_id WHERE model_id = :id ORDER BY term"""
    return tuple(map(Decision._make, execute_sql(connection, sql, id=version.id)))


def list_context_weights(connection: Connection, version: Version) -> list[tuple[Any, ...]]:
    """Return a (role, relation, other, weight) row for each feature. A mixture model has none."""
    sql = """SELECT role, relation, other, weight FROM context_weights JOIN features f ON f.id = feature_id
             WHERE model_id = :id"""
    return fetch_binary_rows(connection, sql, id=version.id)


def list_clues(connection: Connection, version: Version) -> list[tuple[str, str]]:
    """Return the (kind, name) pairs that the evidence arrays of `version` index."""
    sql = "SELECT kind, name FROM clues WHERE model_id = :id ORDER BY number"
    return [(kind, name) for kind, name in execute_sql(connection, sql, id=version.id)]


def list_evidence_arrays(connection: Connection, version: Version) -> list[tuple[Any, ...]]:
    """Return each term's clue indices, strengths and contributions as binary arrays, ordered by term."""
    sql = """SELECT array_send(clues), array_send(strengths), array_send(contributions)
             FROM lexicon JOIN terms t ON t.id = term_id WHERE model_id = :id ORDER BY term"""
    return fetch_binary_rows(connection, sql, id=version.id)


def list_term_evidence(connection: Connection, version: Version, term: str) -> Rows[EvidenceRow]:
    """Return the evidence for `term`, which is empty if `version` does not have it."""
    return fetch_rows(connection, "SELECT * FROM explain(:model, :term)", model=str(version), term=term)


def list_term_examples(connection: Connection, version: Version, term: str, limit: int) -> Rows[ExampleRow]:
    """Return the first `limit` occurrences of `term` in the training documents of `version`."""
    sql = "SELECT * FROM examples(:model, :term, CAST(:limit AS integer))"
    return fetch_rows(connection, sql, model=str(version), term=term, limit=limit)


def list_seed_history(
    connection: Connection, version: Version, *, round_number: int | None = None, term: str | None = None
) -> Rows[SeedRow]:
    """Return the seeds of `version`: all, only the seed set after `round_number`, or only the seed `term`."""
    sql = """SELECT round, term, label, score, source, dropped_round, pulled_by, pos FROM seed_history
             WHERE model = :name AND version = :version
               AND (:all_terms OR (term, pos) = (term_lemma(:term), term_pos(:term)))
               AND (:all_rounds OR round <= :round AND (dropped_round IS NULL OR dropped_round > :round))
             ORDER BY round, label, abs(score) DESC, term, pos"""
    return fetch_rows(
        connection,
        sql,
        name=version.name,
        version=version.version,
        all_rounds=round_number is None,
        round=round_number,
        all_terms=term is None,
        term=term,
    )


def compare_seed_sets(
    connection: Connection, first: Version, first_round: int, second: Version, second_round: int
) -> Rows[SeedChangeRow]:
    """Return the changes from the seeds of `first` after `first_round` to those of `second` after `second_round`."""
    seeds = """SELECT term, string_agg(label, ', ' ORDER BY label) AS label, min(round) AS round
               FROM seeds_at(:{0}, CAST(:{0}_round AS integer)) GROUP BY term"""
    sql = f"""SELECT CASE WHEN a.label IS NULL THEN 'added' WHEN b.label IS NULL THEN 'removed' ELSE 'relabelled' END
                    AS change, term, a.label AS first_label, b.label AS second_label,
                    coalesce(b.round, a.round) AS round
             FROM ({seeds.format("first")}) a
             FULL JOIN ({seeds.format("second")}) b USING (term)
             WHERE a.label IS DISTINCT FROM b.label ORDER BY 1, 5, 2"""
    return fetch_rows(
        connection, sql, first=str(first), first_round=first_round, second=str(second), second_round=second_round
    )


def list_review_terms(connection: Connection, version: Version, example_count: int) -> Rows[ReviewRow]:
    """Return the tagged terms, the borderline terms and the user's seeds, most worth reviewing first."""
    return fetch_rows(
        connection,
        _SQL["select_review_terms"],
        id=version.id,
        model=str(version),
        example_count=example_count,
        min_score=MIN_BORDERLINE_LOG_ODDS,
    )


def list_report_seeds(connection: Connection, version: Version, limit: int) -> Rows[SeedReportRow]:
    """Return the first `limit` seeds of `version` by round, with their evidence."""
    sql = """
        SELECT term, positive, class_label(m.parameters, positive, class_index) AS label,
               round, score, source, dropped_round,
               coalesce(nullif(pulled_by, '{}'), e.nearest, '{}') AS nearest, coalesce(e.contexts, '{}') AS contexts,
               (SELECT json_agg(
                           json_build_object('before', right(before, 110), 'text', text, 'after', left(after, 110)))
                FROM examples(:model, term, 2)) AS examples
        FROM models m JOIN seeds ON model_id = m.id JOIN terms t ON t.id = term_id, LATERAL (
            SELECT array_agg(evidence) FILTER (WHERE kind LIKE '% seed' AND evidence <> term) AS nearest,
                   (array_agg(evidence) FILTER (WHERE kind = 'context'))[\\:5] AS contexts
            FROM explain(:model, term)) e
        WHERE m.id = :id ORDER BY round, positive DESC, abs(score) DESC, term LIMIT :limit"""
    return fetch_rows(connection, sql, model=str(version), id=version.id, limit=limit)


def list_round_confidences(connection: Connection, version: Version) -> Rows[RoundConfidenceRow]:
    """Return the mean confidence of the new seeds, for each label and each round after round 0."""
    sql = """SELECT label, round, avg(abs(score)) AS confidence FROM seed_history
             WHERE model = :name AND version = :version AND round > 0 GROUP BY 1, 2 ORDER BY 1"""
    return fetch_rows(connection, sql, name=version.name, version=version.version)


def find_snapshot_vectors(connection: Connection, snapshot: SnapshotRecord, vocabulary: str) -> bytes | None:
    """Return the cached vectors of `snapshot`, if there are any."""
    sql = "SELECT content FROM snapshot_vectors WHERE snapshot_id = :id AND vocabulary = :vocabulary"
    return next((row[0] for row in fetch_binary_rows(connection, sql, id=snapshot.id, vocabulary=vocabulary)), None)


def insert_snapshot_vectors(connection: Connection, snapshot: SnapshotRecord, vocabulary: str, content: bytes) -> None:
    """Cache the vectors of `snapshot`, unless another transaction has."""
    sql = "INSERT INTO snapshot_vectors VALUES (:id, :vocabulary, :content) ON CONFLICT DO NOTHING"
    execute_sql(connection, sql, id=snapshot.id, vocabulary=vocabulary, content=content)
