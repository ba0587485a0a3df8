"""The storage and lookup of versions and their parents."""

import pytest

from eventdb.errors import NotFoundError
from eventdb.provenance import repository
from eventdb.provenance.actors import Actor
from eventdb.provenance.inputs import VersionInputs
from eventdb.provenance.versions import Version


@pytest.fixture
def connection(empty_db):
    """A connection with the uncommitted versions `m@1`, `m@2`, `child@1` and `other@1`. The first three are a chain."""
    with empty_db.connection() as connection:
        run_id = repository.start_run(connection, Actor("test"), "train", {}, {})

        def insert_version(name, digest, **parents):
            metadata = Version("trained", "parser", {}, {}, {"features": digest})
            return repository.insert_version(connection, run_id, name, metadata, VersionInputs(), parents)

        insert_version("child", "c", lexicon=insert_version("m", "b", revises=insert_version("m", "a")))
        insert_version("other", "a")
        yield connection
        connection.rollback()


@pytest.mark.parametrize(("reference", "expected"), [("m", "m@2"), ("m@1", "m@1")])
def test_reference_resolves_to_the_numbered_or_newest_version(connection, reference, expected):
    assert str(repository.get_version(connection, reference)) == expected


@pytest.mark.parametrize(("reference", "alternatives"), [("m@3", "m@2, m@1"), ("unknown", "child, m, other")])
def test_unknown_reference_error_lists_alternatives(connection, reference, alternatives):
    with pytest.raises(NotFoundError, match=f"there are: {alternatives}"):
        repository.get_version(connection, reference)


def test_fingerprint_lookup_returns_the_oldest_match(connection):
    fingerprint = repository.get_version(connection, "other").fingerprint
    assert str(repository.find_version_by_fingerprint(connection, fingerprint)) == "m@1"
    assert str(repository.find_version_by_fingerprint(connection, fingerprint, "other")) == "other@1"
    assert repository.find_version_by_fingerprint(connection, fingerprint, "child") is None


def test_lineage_includes_indirect_ancestors(connection):
    child = repository.get_version(connection, "child")
    assert repository.get_parents(connection, child) == {"lexicon": repository.get_version(connection, "m@2")}
    assert sorted(map(str, repository.list_lineage(connection, child))) == ["child@1", "m@1", "m@2"]
