"""The fingerprint of a version."""

from dataclasses import replace

from eventdb.provenance.versions import Version


def test_fingerprint_depends_only_on_the_digests():
    version = Version("trained", "parser", {}, {}, {"features": "a", "classes": "b"}, "m", 1)
    renamed_version = replace(version, name="other", version=2, id=7, digests={"classes": "b", "features": "a"})
    assert renamed_version.fingerprint == version.fingerprint
    assert replace(version, digests={"features": "b", "classes": "a"}).fingerprint != version.fingerprint
