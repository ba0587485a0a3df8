"""Queries that compare two versions of any family."""

from typing import NamedTuple

from sqlalchemy import Connection

from eventdb.db.queries import execute_sql
from eventdb.models.base import MemberQuery
from eventdb.provenance.versions import Version

DOCUMENTS_QUERY = MemberQuery(
    "data",
    "documents",
    """SELECT DISTINCT d.name || ' (' || left(encode(d.sha256, 'hex'), 8) || ')'
       FROM model_inputs i JOIN snapshot_documents USING (snapshot_id) JOIN documents d ON d.id = document_id
       WHERE i.model_id = {version}""",
)
MENTIONS_QUERY = MemberQuery(
    "mentions",
    "in documents that both tagged",
    """SELECT DISTINCT d.name || ' ' || start_char || '-' || end_char || ' ' || lemma || ' ' || class
       FROM taggings g JOIN mentions ON tagging_id = g.id JOIN documents d ON d.id = g.document_id
       WHERE g.model_id = {version}
         AND g.document_id IN (SELECT document_id FROM taggings WHERE model_id = {other_version})""",
)


class ExclusiveMembers(NamedTuple):
    """The members that only one of two sets has: their number, and the first few in sorted order."""

    member_count: int
    sample: list[str]


def compare_members(
    connection: Connection, query: MemberQuery, first: Version, second: Version, sample_size: int
) -> tuple[ExclusiveMembers, ExclusiveMembers]:
    """Return the members of the set `query` that only `first` has, and those that only `second` has."""
    first_sql = query.sql.format(version=":first_id", other_version=":second_id")
    second_sql = query.sql.format(version=":second_id", other_version=":first_id")
    sql = f"""SELECT a.member IS NOT NULL, count(*), (array_agg(member ORDER BY member))[\\:{sample_size:d}]
              FROM ({first_sql}) a (member) FULL JOIN ({second_sql}) b (member) USING (member)
              WHERE a.member IS NULL OR b.member IS NULL GROUP BY 1"""
    rows = execute_sql(connection, sql, first_id=first.id, second_id=second.id)
    members = {is_in_first: ExclusiveMembers(count, sample) for is_in_first, count, sample in rows}
    return members.get(True, ExclusiveMembers(0, [])), members.get(False, ExclusiveMembers(0, []))
