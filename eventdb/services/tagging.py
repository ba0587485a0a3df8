"""Tagging with a stored version, and of a stored corpus."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from eventdb.corpus.loader import LoadOptions
from eventdb.corpus.records import CorpusRecord
from eventdb.corpus.report import LoadReport
from eventdb.corpus.repository import get_last_document_id, has_corpus, list_document_ids, list_source_files
from eventdb.documents import Document
from eventdb.errors import UsageError
from eventdb.formats.reader import Inputs
from eventdb.formats.source import ReadOptions
from eventdb.models.bundles import is_bundle_path
from eventdb.names import STARTER
from eventdb.provenance.versions import ModelReference, Version
from eventdb.remedies import Command, Remedy
from eventdb.services.context import ServiceContext
from eventdb.services.loading import load_documents
from eventdb.services.lookup import resolve_corpus, resolve_version
from eventdb.tagging import mentions, repository
from eventdb.tagging.corpus_tagger import CorpusTagger
from eventdb.tagging.mentions import TaggerCache
from eventdb.tagging.record_storage import list_outdated_taggings
from eventdb.tagging.repository import CorpusVersion, TaggingTask, list_untagged_document_ids
from eventdb.tagging.tagger import Tagger, validate_threshold

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TaggingRequest:
    """The arguments of `eventdb.client.Database.tag`, which documents them."""

    corpus_name: str
    models: Sequence[ModelReference] = ()
    inputs: Inputs | None = None
    threshold: float | None = None
    retag: bool = True
    read_options: ReadOptions = field(default_factory=ReadOptions)
    load_options: LoadOptions = field(default_factory=LoadOptions)


@dataclass(frozen=True)
class CorpusTagging:
    """The outcome of `tag_corpus`.

    Attributes:
        corpus: The corpus.
        tasks: The source of each version's mentions.
        document_ids: The documents that were read or, without inputs, all of the corpus.
        changed_ids: Those of them that were added, revised or tagged by this call.
        report: The result of loading the inputs, if there were any.
        mention_count: The number of stored mentions of `tasks` in `document_ids`.
        sources: The files that the corpus was loaded from, which no output may replace.
    """

    corpus: CorpusRecord
    tasks: list[TaggingTask]
    document_ids: list[int]
    changed_ids: list[int]
    report: LoadReport
    mention_count: int
    sources: list[str]


def load_tagger(context: ServiceContext, model: ModelReference) -> Tagger:
    """Read the stored version `model` into memory. Raises `UsageError` if `model` is the path of a bundle."""
    return TaggerCache().load_tagger(context.connection, _resolve_stored_version(context, model))


def tag_corpus(context: ServiceContext, request: TaggingRequest) -> CorpusTagging:
    """Load any inputs, store the mentions that the corpus lacks, and recompute outdated records.

    If there are neither, nothing is written.
    """
    connection, taggers = context.connection, TaggerCache()
    validate_threshold(request.threshold)
    versions = list(
        {
            version.id: version for version in (_resolve_stored_version(context, model) for model in request.models)
        }.values()
    )
    report, is_stored_by_id = LoadReport(request.corpus_name), None
    if request.inputs is not None:
        options = request.load_options
        if not options.parser and not has_corpus(connection, request.corpus_name):
            options = replace(options, parser=(versions or [resolve_version(context, STARTER)])[0].parser)
        loader = load_documents(context, request.inputs, request.corpus_name, request.read_options, options, taggers)
        report, is_stored_by_id = loader.report, loader.manifest.list_document_ids()
    corpus = resolve_corpus(context, request.corpus_name)
    document_ids = list_document_ids(connection, corpus) if is_stored_by_id is None else list(is_stored_by_id)

    last_document_id = get_last_document_id(connection)
    plan = _plan_tasks(context, request, corpus, versions, taggers)
    pending_ids_by_task = {task: list_untagged_document_ids(connection, task, None) for task in plan.writing_tasks}
    if request.threshold is not None:  # With inputs, the other documents keep their mentions.
        input_ids = None if is_stored_by_id is None else document_ids
        for task, pending_ids in pending_ids_by_task.items():
            pending_ids.update(list_untagged_document_ids(connection, task, input_ids, request.threshold))
    activate = plan.activate and not repository.are_latest_versions(connection, plan.writing_tasks)
    tagged_ids: set[int] = set().union(*pending_ids_by_task.values())
    outdated_taggings = [_list_outdated_taggings(context, task, ids) for task, ids in pending_ids_by_task.items()]
    if activate or tagged_ids or any(outdated_taggings):
        for task in plan.writing_tasks:
            warn_about_parser_mismatch(task.version, corpus)
        names = ", ".join(str(task.version) for task in plan.writing_tasks)
        with context.record_run("tag", model=names, corpus=corpus.name, threshold=request.threshold) as run_id:
            corpus_tagger = CorpusTagger(connection, corpus.id, run_id, taggers, report, request.load_options.workers)
            for tagging_id_by_document in filter(None, outdated_taggings):
                corpus_tagger.update_records(tagging_id_by_document)
            corpus_tagger.tag_corpus(pending_ids_by_task, last_document_id, activate=activate)
    return CorpusTagging(
        corpus=corpus,
        tasks=plan.tasks,
        document_ids=document_ids,
        changed_ids=[id_ for id_ in document_ids if id_ in tagged_ids or (is_stored_by_id and is_stored_by_id[id_])],
        report=report,
        mention_count=sum(repository.count_mentions(connection, task, document_ids) for task in plan.tasks),
        sources=list_source_files(connection, corpus),
    )


def read_tagged_documents(
    context: ServiceContext, tagging: CorpusTagging, *, detailed: bool, changed_only: bool
) -> Iterator[Document]:
    """Yield the documents of `tagging` with their events. `detailed` adds tokens and TimeML's attributes."""
    document_ids = tagging.changed_ids if changed_only else tagging.document_ids
    return mentions.read_tagged_documents(
        context.connection, tagging.corpus.name, tagging.tasks, document_ids, detailed=detailed
    )


def warn_about_parser_mismatch(version: Version, corpus: CorpusRecord) -> None:
    """Log a warning if `version` was trained on the output of another parser than that of `corpus`."""
    if Path(version.parser).name != Path(corpus.parser).name:  # A bundle stores only a directory's name.
        logger.warning(
            "%s was trained on parses by %s, and '%s' is parsed with %s, so its accuracy there may be lower.",
            *(version, version.parser, corpus.name, corpus.parser),
        )


@dataclass(frozen=True)
class _Plan:
    """A task for each version, those of them that may store mentions, and whether those become the latest."""

    tasks: list[TaggingTask]
    writing_tasks: list[TaggingTask]
    activate: bool


def _plan_tasks(
    context: ServiceContext,
    request: TaggingRequest,
    corpus: CorpusRecord,
    versions: list[Version],
    taggers: TaggerCache,
) -> _Plan:
    registered_versions = repository.list_lineage_versions(context.connection, corpus.id)
    active_version = None if versions else _find_default_version(request, registered_versions)
    uses_defaults = active_version is not None and request.threshold is None
    tasks, writing_tasks = [], []
    for version in versions or [active_version.task.version if active_version else resolve_version(context, STARTER)]:
        task = next((entry.task for entry in registered_versions if entry.task.version.id == version.id), None)
        is_inherited = task is not None and task.corpus_id != corpus.id
        is_read_only = (bool(registered_versions) and not request.retag) or (is_inherited and uses_defaults)
        if task is None or not is_read_only:
            threshold = task.threshold if task else taggers.load_tagger(context.connection, version).model.threshold
            task = TaggingTask(version, corpus.id, threshold)
        if request.threshold is not None:
            task = replace(task, threshold=request.threshold, requires_threshold=True)
        tasks.append(task)
        if not is_read_only:
            writing_tasks.append(task)
    return _Plan(tasks, writing_tasks, activate=bool(writing_tasks) and not uses_defaults)


def _list_outdated_taggings(context: ServiceContext, task: TaggingTask, pending_ids: set[int]) -> dict[int, int]:
    """Return the taggings of `task` whose records are outdated, by document, except those that will be replaced."""
    tagging_id_by_document = list_outdated_taggings(context.connection, task.corpus_id, task.version.id)
    return {document_id: id_ for document_id, id_ in tagging_id_by_document.items() if document_id not in pending_ids}


def _find_default_version(request: TaggingRequest, versions: Sequence[CorpusVersion]) -> CorpusVersion | None:
    """Return the active version, unless the request is to tag a stored corpus that has no recogniser yet."""
    active_version = next((version for version in versions if version.is_active), None)
    if active_version and active_version.is_lexicon and request.retag and request.inputs is None:
        return None
    return active_version


def _resolve_stored_version(context: ServiceContext, model: ModelReference) -> Version:
    if is_bundle_path(model):
        raise UsageError(
            f"{model} is a bundle, and this operation needs a stored version.",
            Remedy("Import it with ", Command("models import"), ", and then use its name."),
        )
    return resolve_version(context, model)
