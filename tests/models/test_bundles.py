"""The bundle file format, independent of any family."""

import numpy as np
import pytest

from eventdb.errors import InputError
from eventdb.models import bundles
from eventdb.models.bundles import Bundle, BundleInput, open_bundle, write_bundle
from eventdb.provenance.versions import Version
from tests.models.support import update_manifest

VERSION = Version("family", "parser", {"rounds": 3}, {"features": 2}, {"seeds": "abc"}, "m", 2)


@pytest.fixture
def bundle_path(tmp_path):
    parts = {"names": ["a", "é"], "nested/scores": np.array([0.1, -2.5])}
    write_bundle(tmp_path / "m.eventdb", Bundle(VERSION, [BundleInput("corpus", {"tokens": 7})], parts))
    return tmp_path / "m.eventdb"


def read_part(path, name):
    with open_bundle(path) as bundle:
        return bundle.parts[name]


def test_bundle_round_trip(bundle_path):
    with open_bundle(bundle_path) as bundle:
        assert bundle.version == VERSION
        assert bundle.inputs == [BundleInput("corpus", {"tokens": 7})]
        assert bundle.parts["names"] == ["a", "é"]
        assert bundle.parts["nested/scores"].tolist() == [0.1, -2.5]


@pytest.mark.parametrize(
    ("values", "dtype"),
    [([0, 255], "uint8"), ([256], "uint16"), ([-1, 127], "int8"), ([-1, 128], "int16"), ([], "int64")],
)
def test_integers_are_stored_in_the_smallest_lossless_type(tmp_path, values, dtype):
    write_bundle(tmp_path / "m.eventdb", Bundle(VERSION, [], {"values": np.array(values, np.int64)}))
    array = read_part(tmp_path / "m.eventdb", "values")
    assert array.tolist() == values
    assert array.dtype == dtype


@pytest.mark.parametrize(
    ("manifest_fields", "message"),
    [
        ({"format": 3}, "bundle format 3, which is newer than 2"),
        ({"format": "1"}, "not a valid eventdb bundle"),
        ({"digests": {}}, "its fingerprint does not match"),
    ],
)
def test_invalid_manifest_is_rejected(bundle_path, manifest_fields, message):
    with pytest.raises(InputError, match=message):
        read_part(update_manifest(bundle_path, **manifest_fields), "names")


def test_missing_file_is_rejected(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        read_part(tmp_path / "absent.eventdb", "names")


def test_truncated_file_is_rejected(bundle_path):
    bundle_path.write_bytes(bundle_path.read_bytes()[:-30])
    with pytest.raises(InputError, match="not a valid eventdb bundle"):
        read_part(bundle_path, "names")


def test_missing_part_is_rejected(bundle_path):
    with pytest.raises(InputError, match=r"not a valid eventdb bundle \('weights'\)"):
        read_part(bundle_path, "weights")


def test_error_without_a_message_is_reported_as_an_invalid_bundle(bundle_path):
    # `zipfile` raises a bare EOFError for a member that extends beyond the end of the file.
    with pytest.raises(InputError, match=r"not a valid eventdb bundle \(EOFError\)"), open_bundle(bundle_path):
        raise EOFError


def test_unpacked_size_limit(bundle_path, monkeypatch):
    monkeypatch.setattr(bundles, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="the limit for a bundle"):
        read_part(bundle_path, "names")
