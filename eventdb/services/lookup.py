"""Resolution of model and corpus names. The built-in ones are stored when they are first named.

Storing them commits, so resolve names before writing or locking anything.
"""

from collections.abc import Sequence

from eventdb.corpus.records import CorpusRecord
from eventdb.corpus.repository import get_corpus
from eventdb.errors import UsageError
from eventdb.names import STARTER, is_reserved
from eventdb.provenance.repository import get_version
from eventdb.provenance.versions import ModelReference, Version
from eventdb.remedies import Option, Remedy
from eventdb.services.context import ServiceContext


def resolve_version(context: ServiceContext, model: ModelReference) -> Version:
    """Return the stored version that `model` refers to. Raises `NotFoundError` if there is none."""
    reference = str(model)
    if is_reserved(reference):
        from eventdb.services.starter import install_starter_model

        install_starter_model(context, reference.partition("@")[0])
    return get_version(context.connection, reference)


def resolve_corpus(context: ServiceContext, name: str) -> CorpusRecord:
    """Return the corpus `name`. Raises `NotFoundError` if there is none."""
    if name == STARTER:
        from eventdb.services.starter import install_starter_corpus

        install_starter_corpus(context)
    return get_corpus(context.connection, name)


def resolve_corpora(context: ServiceContext, names: Sequence[str]) -> list[CorpusRecord]:
    """Return the corpora `names`. Raises `UsageError` if `names` is empty."""
    if not names:
        raise UsageError("No corpus was specified.", Remedy("Specify one with ", Option("corpus"), "."))
    return [resolve_corpus(context, name) for name in names]
