"""A recogniser as the parts of a bundle. The part names and their order are bundle format 1."""

import numpy as np

from eventdb.models.base import BundleParts
from eventdb.models.linear.concepts import ConceptVocabulary
from eventdb.models.linear.keys import pack_keys, unpack_keys
from eventdb.models.linear.model import Recogniser
from eventdb.models.linear.recipe import TrainRecipe
from eventdb.models.linear.weights import FIRST_CLASS_COLUMN, WEIGHT_QUANTUM
from eventdb.provenance.versions import Version

_KEY_PARTS = ("targets", "slots", "contexts")


def pack_recogniser(recogniser: Recogniser) -> BundleParts:
    """Return the parts of `recogniser`. Keys and weights are stored column by column, which compresses better."""
    return {
        **dict(zip(_KEY_PARTS, unpack_keys(recogniser.keys), strict=True)),
        "selected": recogniser.selection_flags,
        "concepts": recogniser.vocabulary.names,
        "steps": np.ascontiguousarray(np.round(recogniser.weights.T / WEIGHT_QUANTUM), np.int64),
        "classes": recogniser.classes,
        "threshold": recogniser.threshold,
    }


def unpack_recogniser(version: Version, parts: BundleParts) -> Recogniser:
    """Invert `pack_recogniser`."""
    keys, classes = pack_keys(*(parts[name].astype(np.int64) for name in _KEY_PARTS)), parts["classes"]
    quantized_weights = parts["steps"].reshape(FIRST_CLASS_COLUMN + len(classes), len(keys))
    return Recogniser(
        recipe=TrainRecipe(**version.parameters),
        vocabulary=ConceptVocabulary(parts["concepts"], frozen=True),
        keys=keys,
        weights=np.ascontiguousarray(quantized_weights.T * WEIGHT_QUANTUM),
        selection_flags=parts["selected"],
        classes=classes,
        threshold=parts["threshold"],
    )
