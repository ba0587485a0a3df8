"""The differences between two versions in data, parameters, learned content, mentions and code."""

from typing import Any, TypedDict

from sqlalchemy import Connection

from eventdb.models.base import MemberQuery
from eventdb.models.registry import FAMILY_LOADERS, get_family
from eventdb.models.repository import DOCUMENTS_QUERY, MENTIONS_QUERY, ExclusiveMembers, compare_members
from eventdb.provenance.inputs import VersionInputs
from eventdb.provenance.repository import get_build_info, get_inputs
from eventdb.provenance.versions import Version
from eventdb.rows import Rows

_SAMPLE_SIZE = 8
_HASH_PREFIX_LENGTH = 12


class DifferenceRow(TypedDict):
    """One attribute that differs. For a set, `first` and `second` summarise the members that only that version has."""

    aspect: str
    name: str
    first: Any
    second: Any


def compare_versions(connection: Connection, first: Version, second: Version) -> Rows[DifferenceRow]:
    """Return one row for each attribute or set in which `first` and `second` differ."""
    differences: Rows[DifferenceRow] = Rows(columns=list(DifferenceRow.__annotations__))
    first_inputs, second_inputs = get_inputs(connection, first), get_inputs(connection, second)
    first_attributes = _collect_attributes(connection, first, first_inputs)
    second_attributes = _collect_attributes(connection, second, second_inputs)
    for aspect, name in first_attributes | second_attributes:
        first_value, second_value = first_attributes.get((aspect, name)), second_attributes.get((aspect, name))
        if first_value == second_value:
            continue
        if isinstance(first_value, list) and isinstance(second_value, list):
            items = first_value, second_value
            first_value, second_value = _format_exclusive_items(*items), _format_exclusive_items(*items[::-1])
        differences.append({"aspect": aspect, "name": name, "first": first_value, "second": second_value})

    queries = [DOCUMENTS_QUERY] if _has_comparable_documents(first_inputs, second_inputs) else []
    for query in [*queries, *_list_family_queries(first, second), MENTIONS_QUERY]:
        first_value, second_value = map(
            _format_members, compare_members(connection, query, first, second, _SAMPLE_SIZE)
        )
        if first_value or second_value:
            differences.append(
                {"aspect": query.aspect, "name": query.name, "first": first_value, "second": second_value}
            )
    return differences


def _has_comparable_documents(first: VersionInputs, second: VersionInputs) -> bool:
    """Return whether the documents are in this database and may differ. Their hashes are compared in any case."""
    has_same_snapshots = [snapshot.id for snapshot in first.snapshots] == [snapshot.id for snapshot in second.snapshots]
    return not (has_same_snapshots or first.has_imported_snapshot or second.has_imported_snapshot)


def _list_family_queries(first: Version, second: Version) -> list[MemberQuery]:
    families = {name: get_family(name) for name in (first.family, second.family)}
    return [query for name in FAMILY_LOADERS if name in families for query in families[name].list_member_queries()]


def _collect_attributes(connection: Connection, version: Version, inputs: VersionInputs) -> dict[tuple[str, str], Any]:
    """Return the comparable values of `version`, by aspect and name."""
    environment = get_build_info(connection, version)["environment"]
    attributes_by_aspect: dict[str, dict[str, Any]] = {
        "version": {
            "fingerprint": version.fingerprint[:_HASH_PREFIX_LENGTH],
            "family": version.family,
            "parser": version.parser,
        },
        "data": {
            "corpora": [f"{name} ({role})" for role, snapshot in inputs for name in snapshot.corpora],
            "documents_sha256": [
                f"{snapshot.documents_sha256[:_HASH_PREFIX_LENGTH]} ({role})" for role, snapshot in inputs
            ],
            "tokens": inputs.token_count,
        },
        "parameters": version.parameters,
        "summary": version.summary,
        "code": environment | {"source_sha256": environment["source_sha256"][:_HASH_PREFIX_LENGTH]},
    }
    return {
        (aspect, name): value
        for aspect, attributes in attributes_by_aspect.items()
        for name, value in attributes.items()
    }


def _format_exclusive_items(items: list[Any], other_items: list[Any]) -> str:
    exclusive_items = [_format_item(item) for item in items if item not in other_items]
    return _format_members(ExclusiveMembers(len(exclusive_items), exclusive_items[:_SAMPLE_SIZE]))


def _format_item(item: Any) -> str:
    match item:
        case [str(term), bool(is_positive)]:
            return f"{term} ({'positive' if is_positive else 'negative'})"
    return str(item)


def _format_members(members: ExclusiveMembers) -> str:
    if not members.member_count:
        return ""
    ellipsis = ", ..." if members.member_count > len(members.sample) else ""
    return f"{members.member_count:,} only here: {', '.join(members.sample)}{ellipsis}"
