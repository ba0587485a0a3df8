"""Installation of the built-in models and corpus in a database. Each function is idempotent, and commits."""

import logging
from itertools import count

from sqlalchemy import Connection

from eventdb.corpus.repository import create_corpus, get_corpus, has_corpus, rename_corpus
from eventdb.db.repository import Lock, acquire_lock
from eventdb.models.bundles import get_built_in_bundle_path, open_bundle
from eventdb.names import CURRENT_VOCABULARY, STARTER, STARTER_NOUNS, is_verb
from eventdb.provenance.repository import find_version_by_fingerprint
from eventdb.services.context import ServiceContext

logger = logging.getLogger(__name__)


def install_starter_model(context: ServiceContext, name: str) -> None:
    """Import the built-in model `name`, after its parent, unless a version of `name` has its fingerprint."""
    connection, path = context.connection, get_built_in_bundle_path(name)
    with open_bundle(path) as bundle:
        fingerprint = bundle.version.fingerprint
    if find_version_by_fingerprint(connection, fingerprint, name):
        return
    from eventdb.models.storage import import_version

    if name == STARTER:
        install_starter_model(context, STARTER_NOUNS)
    with context.record_run("models import", name=name) as run_id:
        acquire_lock(connection, Lock.STARTER)
        if not find_version_by_fingerprint(connection, fingerprint, name):  # A concurrent call may have imported it.
            import_version(connection, run_id, path, name)


def install_starter_corpus(context: ServiceContext) -> None:
    """Create the corpus `starter` from the counts of the pretrained vocabulary, unless it exists.

    The corpus of an earlier release is renamed, because versions may pin it.
    """
    connection = context.connection
    if _is_current_corpus(connection):
        return
    from eventdb.corpus.segments import append_counts
    from eventdb.models.lexicon.pretrained import load_vocabulary
    from eventdb.parsing.pipelines import DEFAULT_PARSER
    from eventdb.parsing.triples import Counts

    vocabulary = load_vocabulary(CURRENT_VOCABULARY)
    acquire_lock(connection, Lock.WRITE)
    if not _is_current_corpus(connection):  # A concurrent call may have created it.
        if has_corpus(connection, STARTER):
            unused_names = (name for number in count(1) if not has_corpus(connection, name := f"{STARTER}-{number}"))
            rename_corpus(connection, get_corpus(connection, STARTER), new_name := next(unused_names))
            logger.info("The corpus %s has been rebuilt. The earlier one is now named %s.", STARTER, new_name)
        definition = {**vocabulary.description, "vocabulary": CURRENT_VOCABULARY}
        create_corpus(connection, STARTER, kind="counts", parser=DEFAULT_PARSER, definition=definition)
        corpus_id, counts = get_corpus(connection, STARTER).id, vocabulary.read_counts()
        for kind in ("common", "verb"):
            rows = [
                row
                for row, term in enumerate(counts.terms)
                if vocabulary.totals[row] and is_verb(term) == (kind == "verb")
            ]
            kind_counts = Counts([counts.terms[row] for row in rows], counts.features, counts.matrix[rows])
            append_counts(connection, corpus_id, kind, kind_counts, vocabulary.description["tokens"])
    connection.commit()


def _is_current_corpus(connection: Connection) -> bool:
    definition = get_corpus(connection, STARTER).definition if has_corpus(connection, STARTER) else None
    return definition is not None and definition.get("vocabulary") == CURRENT_VOCABULARY
