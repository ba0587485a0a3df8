"""The lookup of families, and the rejection of versions whose family is unknown."""

import pytest

import eventdb
from eventdb.errors import InputError, UsageError
from eventdb.models.registry import FAMILY_LOADERS, LEXICON_FAMILY, LINEAR_FAMILY, get_family, require_family
from eventdb.provenance.versions import Version
from tests.models.support import update_manifest


@pytest.fixture
def unknown_family_bundle(module_db, tmp_path):
    return update_manifest(module_db.models.export("creswell", tmp_path / "m.eventdb"), family="unknown")


@pytest.mark.parametrize("name", FAMILY_LOADERS)
def test_family_is_registered_under_its_name(name):
    assert get_family(name).name == name


def test_unknown_family_error_lists_the_supported_ones():
    with pytest.raises(InputError, match=r"'unknown' \(supported: bootstrapped, trained.*Upgrade eventdb"):
        get_family("unknown")


def test_import_rejects_an_unknown_family(unknown_family_bundle, other_db):
    with pytest.raises(InputError, match="Unknown model family 'unknown'"):
        other_db.models.import_(unknown_family_bundle)
    assert other_db.models.list() == []


def test_load_model_rejects_an_unknown_family(unknown_family_bundle):
    with pytest.raises(InputError, match="Unknown model family 'unknown'"):
        eventdb.load_model(unknown_family_bundle)


def test_reproduce_rejects_an_unknown_family(module_db, monkeypatch):
    monkeypatch.delitem(FAMILY_LOADERS, LINEAR_FAMILY)
    with pytest.raises(InputError, match="Unknown model family 'trained'"):
        module_db.models.reproduce("jeong")


def test_require_family_rejects_only_another_family():
    version = Version(LINEAR_FAMILY, "parser", {}, {}, {}, "starter", 1)
    assert require_family(version, LINEAR_FAMILY) is version
    with pytest.raises(UsageError, match=r"starter@1 is a trained model.*Its lexicon is starter-nouns"):
        require_family(version, LEXICON_FAMILY)
