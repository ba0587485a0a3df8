"""Whether a stored version may contain private words, as `eventdb.corpus.public_words` defines them."""

import logging

from sqlalchemy import Connection

from eventdb.corpus.snapshots import has_user_documents
from eventdb.models.recipes import DEFAULT_MIN_DOCUMENT_COUNT, get_min_document_count
from eventdb.provenance.inputs import TRAINING_ROLE
from eventdb.provenance.repository import get_inputs, list_lineage
from eventdb.provenance.versions import Version

logger = logging.getLogger(__name__)


def may_have_private_words(connection: Connection, version: Version, min_document_count: int) -> bool:
    """Return whether `version` learned from a user's documents with a lower minimum than `min_document_count`."""
    return get_min_document_count(version.parameters) < min_document_count and any(
        has_user_documents(snapshot)
        for ancestor in list_lineage(connection, version)
        for snapshot in get_inputs(connection, ancestor).list_snapshots(TRAINING_ROLE)
    )


def warn_about_private_words(connection: Connection, version: Version) -> None:
    """Log a warning if `version` may contain words that only one of its training documents has."""
    if may_have_private_words(connection, version, min_document_count=2):
        logger.warning(
            "%s was built with min_document_count=1, so its bundle may contain names and secrets that only one "
            "document has. To omit them, train or bootstrap it again with min_document_count=%d, and export that "
            "version.",
            *(version, DEFAULT_MIN_DOCUMENT_COUNT),
        )
