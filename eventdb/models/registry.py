"""The model families by name. Each is imported on first use."""

from collections.abc import Callable
from typing import Any

from eventdb.errors import InputError, UsageError
from eventdb.models.base import ModelFamily
from eventdb.names import STARTER, STARTER_NOUNS
from eventdb.provenance.versions import Version
from eventdb.remedies import Remedy

LEXICON_FAMILY = "bootstrapped"
LINEAR_FAMILY = "trained"


def _load_lexicon_family() -> ModelFamily[Any]:
    from eventdb.models.lexicon.family import LexiconFamily

    return LexiconFamily()


def _load_linear_family() -> ModelFamily[Any]:
    from eventdb.models.linear.family import LinearFamily

    return LinearFamily()


FAMILY_LOADERS: dict[str, Callable[[], ModelFamily[Any]]] = {
    LEXICON_FAMILY: _load_lexicon_family,
    LINEAR_FAMILY: _load_linear_family,
}


def get_family(name: str) -> ModelFamily[Any]:
    """Return the family whose versions have `Version.family == name`.

    Raises:
        InputError: No such family is registered, as for a version from a newer eventdb.
    """
    if name not in FAMILY_LOADERS:
        raise InputError(
            f"Unknown model family '{name}' (supported: {', '.join(FAMILY_LOADERS)}).", Remedy("Upgrade eventdb.")
        )
    return FAMILY_LOADERS[name]()


def require_family(version: Version, name: str) -> Version:
    """Return `version`, for an operation that only the family `name` supports.

    Raises:
        UsageError: `version` belongs to another family.
    """
    if version.family != name:
        raise UsageError(
            f"{version} is a {version.family} model, and this operation needs a {name} one.",
            Remedy(f"Its lexicon is {STARTER_NOUNS}.") if version.name == STARTER else None,
        )
    return version
