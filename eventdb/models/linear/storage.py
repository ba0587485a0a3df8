"""A recogniser as rows of its tables."""

import numpy as np
from sqlalchemy import Connection

from eventdb.arrays import Ints
from eventdb.db.copy import copy_columns, decode_arrays, encode_arrays
from eventdb.db.repository import analyze_tables
from eventdb.models.linear import repository
from eventdb.models.linear.concepts import ConceptVocabulary
from eventdb.models.linear.keys import pack_keys, unpack_keys
from eventdb.models.linear.model import Recogniser
from eventdb.models.linear.recipe import TrainRecipe
from eventdb.provenance.versions import Version


def save_recogniser(connection: Connection, version: Version, recogniser: Recogniser) -> None:
    """Write the weights of `recogniser`, and its feature statistics and tree if it has them."""
    record, weights = recogniser.selection_record, recogniser.weights
    # The statistics use the ids of the training vocabulary, so the weights are stored with the same ids.
    vocabulary = ConceptVocabulary(record.vocabulary.names) if record else ConceptVocabulary()
    keys = vocabulary.translate_keys(recogniser.vocabulary, recogniser.keys)
    names = vocabulary.names
    copy_columns(connection, "concepts", {"model_id": version.id, "number": range(len(names)), "name": names})
    weight_columns = {
        "model_id": version.id,
        "feature": keys,
        "selected": recogniser.selection_flags,
        "weights": encode_arrays(weights.ravel(), np.arange(len(weights) + 1) * weights.shape[1], "float8"),
    }
    copy_columns(connection, "weights", weight_columns)
    analyze_tables(connection, "concepts", "weights")
    if record:
        record.selection.save_statistics(version.id, record.recognition_keys, record.class_keys)


def load_recogniser(connection: Connection, version: Version) -> Recogniser:
    """Read the recogniser of `version`, without its feature statistics."""
    stored_keys, selection_flags, weight_arrays = zip(*repository.list_weight_arrays(connection, version), strict=True)
    stored_vocabulary = ConceptVocabulary(repository.list_concept_names(connection, version), frozen=True)
    vocabulary, keys = stored_vocabulary.canonicalize_keys(np.array(stored_keys))
    order = np.argsort(keys)
    weights, _ = decode_arrays(weight_arrays, "float8")
    return Recogniser(
        recipe=TrainRecipe(**version.parameters),
        vocabulary=vocabulary,
        keys=keys[order],
        weights=weights.reshape(len(keys), -1)[order],
        selection_flags=np.array(selection_flags)[order],
        classes=version.summary["classes"],
        threshold=version.summary["threshold"],
    )


def load_feature_weights(
    connection: Connection, version: Version, vocabulary: ConceptVocabulary, keys: Ints
) -> dict[int, list[float]]:
    """Return the weight rows of those `keys`, in `vocabulary`, that `version` has. No other row is read."""
    stored_id_by_name = repository.get_concept_ids(connection, version, vocabulary.names)
    stored_concept_ids = np.array([stored_id_by_name.get(name, -1) for name in vocabulary.names])[unpack_keys(keys)]
    is_known = (stored_concept_ids >= 0).all(axis=0)
    stored_keys = pack_keys(*stored_concept_ids[:, is_known]).tolist()
    key_by_stored_key = dict(zip(stored_keys, keys[is_known].tolist(), strict=True))
    weight_rows = repository.get_feature_weights(connection, version, stored_keys)
    return {key_by_stored_key[stored_key]: weights for stored_key, weights in weight_rows.items()}
