"""The Python client: `Database`, with a method for each command. `docs/python.md` is generated from its docstrings.

Imports dominate the time of a short command, so each method imports its service on first use.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from eventdb.db.location import resolve_location
from eventdb.errors import UsageError
from eventdb.names import STARTER, STARTER_NOUNS, Names, to_name_list
from eventdb.provenance.actors import get_local_actor
from eventdb.remedies import Option, Remedy
from eventdb.rows import DeletionRow, QueryRow, Rows, RowStream

if TYPE_CHECKING:
    from sqlalchemy import Connection
    from sqlalchemy.orm import Session

    from eventdb.corpus.catalog import DocumentDetails, DocumentRow
    from eventdb.corpus.report import LoadReport
    from eventdb.corpus.repository import ConcordanceLine, CorpusDetails, CorpusRow
    from eventdb.db.engine import Server
    from eventdb.db.user_queries import HeaderAndRows, QueryParameters
    from eventdb.documents import Document
    from eventdb.evaluation.cross_validation import SplitUnit
    from eventdb.evaluation.layers import RecordLayer
    from eventdb.evaluation.results import (
        CrossValidationResult,
        EvaluationResult,
        ExperimentTables,
        RecordEvaluationResult,
    )
    from eventdb.evaluation.scorer import MatchCriterion
    from eventdb.formats.classes import ClassSeeds
    from eventdb.formats.reader import Inputs
    from eventdb.formats.words import WordList
    from eventdb.models.comparison import DifferenceRow
    from eventdb.models.explanations import Explanation
    from eventdb.models.lexicon.recipe import Mode
    from eventdb.models.lexicon.repository import ReviewRow, SeedChangeRow, SeedRow
    from eventdb.models.linear.repository import FeatureRow, TreeNodeRow
    from eventdb.models.reproduction import Reproduction
    from eventdb.provenance.repository import VersionDetails, VersionRow
    from eventdb.provenance.versions import ModelReference, Version
    from eventdb.services.admin import DatabaseStatus
    from eventdb.services.context import ServiceContext
    from eventdb.services.seeds import SeedExportRow
    from eventdb.tagging.results import TaggedDocuments
    from eventdb.tagging.tagger import Tagger


class _Connector:
    """Opens sessions as the local user. The database driver is imported on first use."""

    def __init__(self, location: str | Path) -> None:
        self._location = location

    @cached_property
    def server(self) -> Server:
        from eventdb.db.engine import Server

        return Server(self._location)

    def open_context(self) -> AbstractContextManager[ServiceContext]:
        from eventdb.services.context import open_context

        return open_context(self.server, get_local_actor())


class Database:
    """One eventdb database. Each call opens and closes its own connection, so the client needs no closing.

    Attributes:
        corpora: The `corpora` commands.
        documents: The `documents` commands.
        models: The `models` commands.
        seeds: The `seeds` commands.
        features: The `features` commands.
        db: The `db` commands.
    """

    def __init__(self, url: str | None = None, home: str | Path | None = None) -> None:
        self._connector = _Connector(resolve_location(url, home))
        self.corpora = Corpora(self._connector)
        self.documents = Documents(self._connector)
        self.models = Models(self._connector)
        self.seeds = Seeds(self._connector)
        self.features = Features(self._connector)
        self.db = Admin(self._connector)

    def load(
        self,
        inputs: Inputs,
        *,
        corpus: str,
        format: str | None = None,
        encoding: str | None = None,
        text_field: str = "text",
        id_field: str | None = None,
        label_field: str | None = None,
        date_field: str | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        as_gold: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        parser: str | None = None,
        replace: bool = False,
        sync: bool = False,
    ) -> LoadReport:
        """Parse documents and store them. It commits in batches, so a repeated call resumes and adds nothing twice.

        The versions that have tagged the corpus also tag the new and revised documents, at the same thresholds.

        Args:
            inputs: Paths of files, directories or archives, `Document`s, or an iterator of `Document`s.
            corpus: The corpus to add to. It is created if necessary.
            format: The format of the files. By default, it is inferred from each extension.
            encoding: The encoding of the files, by default UTF-8.
            text_field: The JSON field or the column that has the text. In this and the next three, a field may be a
                dotted path, such as `data.text`.
            id_field: The field or column that has the id, by default `id`.
            label_field: The field, column or layer that has the labels. The default depends on the format.
            date_field: The field or column that has the date, by default `date`. It is copied to the metadata `date`.
            date_order: Whether the day or the month comes first in a date such as 05/07/2020, if the other dates of its
                file do not determine that. By default, such a document gets no date, and is counted in a note.
            as_gold: Whether to store a model's predictions as gold labels.
            workers: The number of parser processes. By default, one for each core.
            scheduler: The URL of a Dask scheduler to parse on.
            parser: The name or directory of a spaCy pipeline. By default, the corpus's, or `en_core_web_sm`.
            replace: Whether a document may replace one with the same id from another file, as a corrected copy does.
            sync: Whether to delete the stored documents that came from these paths and are no longer in them.

        Returns:
            The document counts. Invalid files and records raise nothing, and are listed in its `problems`.

        Raises:
            InputError: A path does not exist.
            UsageError: The corpus is immutable or has another parser, or an option is invalid.
            ResourceError: The parser or a worker failed.
        """
        from eventdb.corpus.loader import LoadOptions
        from eventdb.formats.source import ReadOptions
        from eventdb.services.loading import load_documents

        read_options = ReadOptions(
            format, encoding, text_field, id_field, as_gold, label_field, date_field, date_order=date_order
        )
        options = LoadOptions(workers, scheduler, parser, replace, sync)
        with self._connector.open_context() as context:
            return load_documents(context, inputs, corpus, read_options, options).report

    def tag(
        self,
        inputs: Inputs | None = None,
        *,
        corpus: str | None = None,
        model: ModelReference | Sequence[ModelReference] | None = None,
        threshold: float | None = None,
        format: str | None = None,
        encoding: str | None = None,
        text_field: str = "text",
        id_field: str | None = None,
        label_field: str | None = None,
        date_field: str | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        workers: int | None = None,
        parser: str | None = None,
        replace: bool = False,
        sync: bool = False,
        retag: bool = True,
    ) -> TaggedDocuments:
        """Predict the events in files, in `Document`s or in a stored corpus, with their records and time expressions.

        Args:
            inputs: As in `load`. The result for an iterator can be iterated only once.
            corpus: The corpus that receives any `inputs`, and the mentions of all its documents, before the call
                returns. Stored mentions are reused, and their records are recomputed if they are missing or come from
                other versions of the stages. Without `corpus`, nothing is stored.
            model: One or more stored versions or, without `corpus`, paths of bundles. They share one parse. By
                default, the corpus's active version, or `starter`.
            threshold: The probability above which a span is an event. By default, the one at which the version last
                tagged the corpus, or else its own.
            format: As in `load`.
            encoding: As in `load`.
            text_field: As in `load`.
            id_field: As in `load`.
            label_field: As in `load`.
            date_field: As in `load`.
            date_order: As in `load`.
            workers: The number of processes. By default, one for each core.
            parser: The spaCy pipeline. By default, the corpus's, or else the version's.
            replace: As in `load`.
            sync: As in `load`.
            retag: Whether to store mentions in a corpus that is already tagged, and make `model` its latest version.
                `False` only reads, as the command does when it exports, and predicts in memory what is not stored.

        Returns:
            An iterable of the tagged documents, which can also write them to a file.

        Raises:
            NotFoundError: A model or the corpus does not exist.
            UsageError: There is neither `inputs` nor `corpus`, or an option is invalid.
        """
        from eventdb.formats.source import ReadOptions
        from eventdb.tagging.results import TaggedDocuments, tag_inputs

        read_options = ReadOptions(
            format,
            encoding,
            text_field,
            id_field,
            label_field=label_field,
            date_field=date_field,
            date_order=date_order,
        )
        models = [] if model is None else to_name_list(model)
        if (replace or sync) and (corpus is None or inputs is None):
            remedy = Remedy("Specify files and a ", Option("corpus"), ".")
            raise UsageError("Nothing is being loaded, so nothing can be replaced or synchronized.", remedy)
        if corpus is None:
            if inputs is None:
                remedy = Remedy("Specify files (- for standard input), or a stored ", Option("corpus"), ".")
                raise UsageError("There is nothing to tag.", remedy)
            taggers = [self.tagger(reference) for reference in models or [STARTER]]
            return tag_inputs(taggers, inputs, read_options, threshold, workers, parser)

        from eventdb.corpus.loader import LoadOptions
        from eventdb.services.tagging import TaggingRequest, read_tagged_documents, tag_corpus

        load_options = LoadOptions(workers, None, parser, replace, sync)
        with self._connector.open_context() as context:
            result = tag_corpus(
                context, TaggingRequest(corpus, models, inputs, threshold, retag, read_options, load_options)
            )

        def read_documents(*, detailed: bool, lazy: bool, changed_only: bool) -> Iterator[Document]:
            with self._connector.open_context() as context:
                yield from read_tagged_documents(context, result, detailed=detailed, changed_only=changed_only)

        versions = [str(task.version) for task in result.tasks]
        return TaggedDocuments(versions, result.report, result.mention_count, read_documents, result.sources)

    def tagger(self, model: ModelReference = STARTER) -> Tagger:
        """Load a version into memory, to tag strings.

        Args:
            model: A stored version, a built-in model, or the path of a bundle. Only the first uses the database.

        Returns:
            The tagger.

        Raises:
            NotFoundError: The model does not exist.
            InputError: The bundle is missing or invalid.
        """
        from eventdb.models.bundles import find_bundle_path
        from eventdb.tagging.tagger import Tagger

        if bundle_path := find_bundle_path(model):
            return Tagger.from_bundle(bundle_path)

        from eventdb.services.tagging import load_tagger

        with self._connector.open_context() as context:
            return load_tagger(context, model)

    def concordance(self, term: str, *, corpus: str, limit: int = 20) -> Rows[ConcordanceLine]:
        """List the first occurrences of a term.

        Args:
            term: A common noun, in the singular.
            corpus: The corpus to search.
            limit: The maximum number of occurrences.

        Returns:
            Each occurrence, with the rest of its sentence.

        Raises:
            NotFoundError: The corpus does not exist, or does not have `term`.
            InputError: The corpus has counts but no sentences.
        """
        from eventdb.services.corpora import list_concordance_lines

        with self._connector.open_context() as context:
            return list_concordance_lines(context, term, corpus, limit)

    def bootstrap(
        self,
        /,
        model: str,
        *,
        corpus: Names,
        positive: WordList | None = None,
        negative: WordList | None = None,
        label: str | None = None,
        classes: ClassSeeds | None = None,
        pos: Names | None = None,
        rounds: int | None = None,
        validate: str | None = None,
        candidates: str | None = None,
        recipe: str | Path = "default",
        encoding: str | None = None,
        **parameters: Any,
    ) -> Version:
        """Learn classes of nouns and verbs from seed words and unlabelled text.

        Args:
            model: The name under which to store the next version.
            corpus: One or more corpora to learn from.
            positive: The seeds of the class, as words or a file. By default, the built-in seeds for events.
            negative: Seeds outside the class. By default, they are built in for events.
            label: The name of the class, by default `EVENT`.
            classes: In place of `positive` and `label`, the seeds of several classes: a dictionary, a TOML file, or a
                table of label and seed.
            pos: The parts of speech of terms: `noun`, which is the default, `verb` or `noun,verb`.
            rounds: The maximum number of rounds.
            validate: A labelled corpus. The round with the highest accuracy on it is kept.
            candidates: A corpus to whose terms the new seeds are restricted.
            recipe: A built-in recipe, or the path of a TOML file.
            encoding: The encoding of the seed files, by default UTF-8.
            **parameters: Values for the recipe's parameters, such as `compounds=True`.

        Returns:
            The new version.

        Raises:
            NotFoundError: A corpus does not exist.
            InputError: The corpus is too small, a file of seeds is invalid, or a seed is also a negative one.
            UsageError: The name, the recipe or a parameter is invalid.
        """
        from eventdb.services.lexicons import bootstrap_lexicon

        overrides = parameters | {
            "positive": positive,
            "negative": negative,
            "label": label,
            "classes": classes,
            "pos": pos,
            "rounds": rounds,
        }
        with self._connector.open_context() as context:
            return bootstrap_lexicon(
                context,
                model,
                to_name_list(corpus),
                recipe,
                overrides,
                validation_corpus=validate,
                candidate_corpus=candidates,
                encoding=encoding,
            )

    def train(
        self,
        /,
        model: str,
        *,
        corpus: Names,
        recipe: str | Path = "default",
        lexicon: ModelReference = STARTER_NOUNS,
        weights: Mapping[str, float] | None = None,
        **parameters: Any,
    ) -> Version:
        """Train a recogniser of events and their classes on gold labels.

        Args:
            model: The name under which to store the next version.
            corpus: One or more labelled corpora.
            recipe: A built-in recipe, or the path of a TOML file.
            lexicon: The bootstrapped version that supplies features, if the recipe uses one.
            weights: Sample weights by corpus name. The default is 1.
            **parameters: Values for the recipe's parameters, such as `select="chi2"`.

        Returns:
            The new version.

        Raises:
            NotFoundError: A corpus or the lexicon does not exist.
            InputError: A corpus has no gold labels, or there are too few events.
            UsageError: The name, the recipe, a parameter or a weight is invalid, or the corpora share documents.
        """
        from eventdb.services.recognisers import TrainingRequest, train_recogniser

        request = TrainingRequest(to_name_list(corpus), recipe, parameters, lexicon, weights or {})
        with self._connector.open_context() as context:
            return train_recogniser(context, model, request)

    def crossval(
        self,
        /,
        *,
        corpus: Names,
        folds: int = 5,
        split: SplitUnit = "document",
        recipe: str | Path = "default",
        lexicon: ModelReference = STARTER_NOUNS,
        weights: Mapping[str, float] | None = None,
        **parameters: Any,
    ) -> CrossValidationResult:
        """Cross-validate a training recipe. The folds and their metrics are stored, and no version is.

        Args:
            corpus: One or more labelled corpora.
            folds: The number of folds.
            split: What is assigned to folds: `document` or `token`.
            recipe: As in `train`.
            lexicon: As in `train`.
            weights: As in `train`. Only the corpora with the highest weight are held out.
            **parameters: As in `train`.

        Returns:
            The pooled metrics, and those of each fold.

        Raises:
            NotFoundError: A corpus or the lexicon does not exist.
            InputError: There is too little labelled text for `folds`.
            UsageError: An argument is invalid.
        """
        from eventdb.services.recognisers import TrainingRequest, cross_validate_recipe

        request = TrainingRequest(to_name_list(corpus), recipe, parameters, lexicon, weights or {})
        with self._connector.open_context() as context:
            return cross_validate_recipe(context, request, folds, split)

    def evaluate(
        self,
        model: ModelReference | None = None,
        *,
        corpus: str,
        predictions: str | Path | None = None,
        format: str | None = None,
        mode: Mode | None = None,
        match: MatchCriterion = "exact",
        threshold: float | None = None,
        errors: bool = False,
        layer: Literal["events"] | RecordLayer = "events",
    ) -> EvaluationResult | RecordEvaluationResult:
        """Score a version, or any system's predictions, against gold labels. The metrics are stored.

        Args:
            model: A stored version, or the path of predictions.
            corpus: A labelled corpus.
            predictions: The path of predictions, in place of `model`. Documents are matched by id.
            format: The format of the predictions. By default, it is inferred from the extension.
            mode: For a lexicon, the evidence to use: `word`, `context` or `word+context`.
            match: Whether spans must be equal (`exact`), or only their head words (`head`).
            threshold: The probability above which a span is an event. By default, the version's.
            errors: Whether to list each error, under the key `errors`.
            layer: What to score: `events`, `arguments`, `factuality`, `time_expressions` or `dates`. `mode`, `match`
                and `errors` are only for `events`.

        Returns:
            The metrics, as fractions from 0 to 1.

        Raises:
            NotFoundError: The model or the corpus does not exist.
            InputError: The corpus has no gold labels of `layer`, or the predictions do not match its documents.
            UsageError: There is not exactly one of `model` and `predictions`, or an option does not apply.
        """
        from eventdb.services.evaluation import EvaluationRequest, evaluate_system

        request = EvaluationRequest(corpus, model, predictions, format, mode, match, threshold, errors, layer)
        with self._connector.open_context() as context:
            return evaluate_system(context, request)

    def experiment(
        self,
        /,
        name: str,
        *,
        corpus: Names,
        test: str | None = None,
        candidates: str | None = None,
        word_lists: Sequence[str | Path] = (),
        draws: int = 10,
        folds: int = 5,
        split: SplitUnit = "document",
        recipe: str | Path | None = None,
        plots: str | Path | None = None,
        plot_format: str = "svg",
        **parameters: Any,
    ) -> ExperimentTables:
        """Run the experiments of a paper on stored corpora. The tables are stored.

        Args:
            name: `creswell2006`, or one of its parts: `modes`, `recall`, `rounds`, `seeds` or `lexicons`. Or
                `jeong2013`, or `selections`, which omits its curves.
            corpus: The corpora to bootstrap from, or to cross-validate on.
            test: For `creswell2006`, the labelled corpus to score on.
            candidates: As in `bootstrap`.
            word_lists: Files of baseline lexicons, with one word on each line or in NOMLEX format.
            draws: The number of random samples of each fraction of the seeds.
            folds: As in `crossval`.
            split: As in `crossval`.
            recipe: A built-in recipe, or the path of a TOML file. By default, the paper's.
            plots: A directory to write the charts to.
            plot_format: `svg` or `png`.
            **parameters: Values for the recipe's parameters.

        Returns:
            The tables by name, each a list of dictionaries.

        Raises:
            NotFoundError: A corpus does not exist.
            InputError: A corpus is too small, or lacks the labels that the experiment needs.
            UsageError: The experiment is unknown or needs `test`, or an argument is invalid.
        """
        from eventdb.services.experiments import ExperimentRequest, run_experiment

        request = ExperimentRequest(
            name=name,
            corpus_names=to_name_list(corpus),
            test_corpus=test,
            candidate_corpus=candidates,
            word_list_paths=word_lists,
            draw_count=draws,
            fold_count=folds,
            split=split,
            recipe_name=recipe,
            overrides=parameters,
            plot_directory=plots,
            plot_format=plot_format,
        )
        with self._connector.open_context() as context:
            return run_experiment(context, request)

    def explain(
        self,
        model: ModelReference | None = None,
        term: str | None = None,
        *,
        mention: int | None = None,
        examples: int = 3,
    ) -> Explanation:
        """Show the evidence for the score of a term, or of a stored mention.

        Args:
            model: A stored version. It is optional with `mention`.
            term: A word, in the singular.
            mention: A `mention_id` from the view `current_events`, in place of `term`.
            examples: The maximum number of example sentences for `term`.

        Returns:
            The score, with evidence whose contributions sum to it. For a mention, also the reasons for its record.

        Raises:
            NotFoundError: The model, the term or the mention does not exist.
            UsageError: The arguments are neither a model and a term, nor a mention.
        """
        from eventdb.services.explanations import explain_mention, explain_term

        with self._connector.open_context() as context:
            if mention is not None and term is None:
                return explain_mention(context, mention, model)
            if model is not None and term is not None and mention is None:
                return explain_term(context, model, term, examples)
        remedy = Remedy("Specify a model and a term, or one ", Option("mention"), ".")
        raise UsageError("The subject of the explanation is missing or ambiguous.", remedy)

    def report(
        self, models: ModelReference | Sequence[ModelReference], *, output: str | Path, corpus: str | None = None
    ) -> Path:
        """Write one self-contained HTML page on some versions.

        Args:
            models: One or more stored versions. Each is compared with the previous one.
            output: The file to write.
            corpus: The source of the tagged text and, if it is labelled, of accuracy and errors.

        Returns:
            The path of the file.

        Raises:
            NotFoundError: A model or the corpus does not exist.
        """
        from eventdb.services.reports import create_report

        with self._connector.open_context() as context:
            return create_report(context, to_name_list(models), corpus, Path(output))

    def sql(self, query: str, parameters: QueryParameters = None, *, write: bool = False) -> Rows[QueryRow]:
        """Execute one SQL statement.

        Args:
            query: The statement, with psycopg's `%s` or `%(name)s` placeholders.
            parameters: The values of the placeholders.
            write: Whether the statement may change the database.

        Returns:
            All rows, in memory.

        Raises:
            DatabaseError: PostgreSQL rejected the statement.
            UsageError: `query` is empty or a COPY statement or, without `write`, is not a query.
        """
        rows = RowStream(self._execute_query(query, parameters, write=write))
        return Rows(rows, rows.columns)

    def stream(self, query: str, parameters: QueryParameters = None) -> RowStream:
        """Execute one read-only query whose result may be too large for memory.

        Args:
            query: As in `sql`.
            parameters: As in `sql`.

        Returns:
            An iterator of dictionaries. Its `close()` ends the query early.

        Raises:
            DatabaseError: PostgreSQL rejected the statement.
            UsageError: `query` is not a query.
        """
        return RowStream(self._execute_query(query, parameters, write=False))

    def export_query(
        self, query: str, parameters: QueryParameters = None, *, to: str | None = None, output: str | Path | None = None
    ) -> int:
        """Write the rows of one read-only query, which may be too many for memory.

        Args:
            query: As in `sql`.
            parameters: As in `sql`.
            to: `csv`, `jsonl`, `xlsx` or `parquet`. By default, the one that the extension of `output` implies.
            output: The file, which is replaced once it is complete. By default, standard output.

        Returns:
            The number of rows.

        Raises:
            DatabaseError: PostgreSQL rejected the statement.
            InputError: The result exceeds a limit of Excel.
            UsageError: `query` is not a query, or the format is unknown or needs `output`.
        """
        from eventdb.services.queries import export_rows

        return export_rows(self._execute_query(query, parameters, write=False), to, Path(output) if output else None)

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """Open a SQLAlchemy connection for a `with` block, such as pandas takes.

        Yields:
            The connection. It commits if the block raises no exception.
        """
        with self._connector.open_context() as context:
            yield context.connection

    @contextmanager
    def session(self) -> Iterator[Session]:
        """Open a SQLAlchemy ORM session for a `with` block, to query the classes of `eventdb.db.tables`.

        Yields:
            The session. It commits if the block raises no exception. Loaded attributes remain readable afterwards.
        """
        from sqlalchemy.orm import Session

        with self.connection() as connection, Session(connection, expire_on_commit=False) as session:
            yield session
            session.commit()

    def _execute_query(self, query: str, parameters: QueryParameters, *, write: bool) -> HeaderAndRows:
        from eventdb.services.queries import execute_query

        with self._connector.open_context() as context:
            yield from execute_query(context, query, parameters, write=write)


class _CommandGroup:
    def __init__(self, connector: _Connector) -> None:
        self._connector = connector


class Corpora(_CommandGroup):
    """The corpora of a database."""

    def list(self) -> Rows[CorpusRow]:
        """List the corpora.

        Returns:
            Each corpus with its size, ordered by name.
        """
        from eventdb.services.corpora import list_corpora

        with self._connector.open_context() as context:
            return list_corpora(context)

    def show(self, name: str) -> CorpusDetails:
        """Describe a corpus.

        Args:
            name: The corpus.

        Returns:
            Its size, classes and loads, and the versions that depend on it.

        Raises:
            NotFoundError: The corpus does not exist.
        """
        from eventdb.services.corpora import describe_corpus

        with self._connector.open_context() as context:
            return describe_corpus(context, name)

    def subset(
        self,
        name: str,
        *,
        corpus: str,
        where: Mapping[str, Names] | None = None,
        ids: Path | Sequence[str] | None = None,
        fraction: float | None = None,
        seed: int = 0,
        rest: bool = False,
    ) -> Rows[CorpusRow]:
        """Create an immutable corpus from the documents of another that satisfy all conditions. No text is copied.

        Args:
            name: The name of the subset.
            corpus: The parent corpus.
            where: One or more accepted values for each metadata key. `*` matches any string, and `LOW..HIGH` is an
                inclusive range of numbers or dates. A key may end in `<`, `<=`, `>` or `>=`, as in `"year>="`.
            ids: Document ids, or a file with one on each line.
            fraction: The proportion of the matching documents to sample.
            seed: The seed of the sample.
            rest: Whether to take the complement of the selection.

        Returns:
            One row, with the size of the subset.

        Raises:
            NotFoundError: The parent does not exist.
            InputError: An id or a key occurs in no document, or the subset would be empty.
            UsageError: There is no condition, or `name` is invalid or in use.
        """
        from eventdb.services.corpora import create_subset

        with self._connector.open_context() as context:
            return create_subset(
                context, name, corpus, where=where or {}, ids=ids, fraction=fraction, seed=seed, rest=rest
            )

    def rename(self, name: str, new_name: str) -> Rows[CorpusRow]:
        """Rename a corpus or a subset. Its mentions and the versions that were built on it are unaffected.

        Args:
            name: The corpus.
            new_name: Its new name.

        Returns:
            One row, with its size.

        Raises:
            NotFoundError: The corpus does not exist.
            UsageError: `new_name` is invalid or in use.
        """
        from eventdb.services.corpora import rename_corpus

        with self._connector.open_context() as context:
            return rename_corpus(context, name, new_name)

    def delete(self, name: str) -> Rows[DeletionRow]:
        """Erase a corpus, with its documents and mentions, and the words that only it had.

        Args:
            name: The corpus.

        Returns:
            One row, with its name.

        Raises:
            NotFoundError: The corpus does not exist.
            InputError: A version or a subset depends on it.
        """
        from eventdb.services.corpora import delete_corpus

        with self._connector.open_context() as context:
            return delete_corpus(context, name)


class Documents(_CommandGroup):
    """The stored documents."""

    def list(self, ids: Names = (), *, corpus: str, deleted: bool = False) -> Rows[DocumentRow]:
        """List the documents of a corpus.

        Args:
            ids: The documents to list. By default, all.
            corpus: The corpus.
            deleted: Whether to list, instead, the documents that are deleted but not purged.

        Returns:
            Each document, with its size, its event counts and its file.

        Raises:
            NotFoundError: The corpus or a document does not exist.
        """
        from eventdb.services.documents import list_documents

        with self._connector.open_context() as context:
            return list_documents(context, corpus, to_name_list(ids), deleted=deleted)

    def show(self, id: str, *, corpus: str) -> DocumentDetails:
        """Describe a document.

        Args:
            id: The document.
            corpus: Its corpus.

        Returns:
            Its text, metadata and labels, and its revisions with the versions that pin them.

        Raises:
            NotFoundError: The corpus or the document does not exist.
        """
        from eventdb.services.documents import describe_document

        with self._connector.open_context() as context:
            return describe_document(context, corpus, str(id))

    def export(self, ids: Names = (), *, corpus: str, to: str | None = None, output: str | Path | None = None) -> int:
        """Write documents with their text, their metadata and the labels that they were loaded with.

        Args:
            ids: The documents to write. By default, all.
            corpus: The corpus.
            to: The format. By default, the one that the extension of `output` implies, or `jsonl`.
            output: A file or, for brat and TimeML, a directory. By default, standard output.

        Returns:
            The number of documents.

        Raises:
            NotFoundError: The corpus or a document does not exist.
            UsageError: The format is unknown or does not suit `output`, or `output` is the source of a document.
        """
        from eventdb.services.documents import export_documents

        with self._connector.open_context() as context:
            return export_documents(context, corpus, to_name_list(ids), to, Path(output) if output else None)

    def delete(self, ids: Names, *, corpus: str, purge: bool = False) -> Rows[DeletionRow]:
        """Remove documents from a corpus and its subsets, with their counts and mentions, in one transaction.

        Args:
            ids: The documents.
            corpus: The corpus that they were loaded into.
            purge: Whether to erase every revision, and the words that only they had. Otherwise the revisions remain
                stored, for the versions that pin them.

        Returns:
            One row for each document.

        Raises:
            NotFoundError: The corpus or a document does not exist.
            InputError: `purge` is set, and a version pins a document.
            UsageError: `ids` is empty, or `corpus` is a subset.
        """
        from eventdb.services.documents import delete_documents

        with self._connector.open_context() as context:
            return delete_documents(context, corpus, to_name_list(ids), purge=purge)


class Models(_CommandGroup):
    """The stored versions."""

    def list(self) -> Rows[VersionRow]:
        """List the stored versions.

        Returns:
            Each version, ordered by name and number.
        """
        from eventdb.services.models import list_versions

        with self._connector.open_context() as context:
            return list_versions(context)

    def show(self, model: ModelReference) -> VersionDetails:
        """Describe a version.

        Args:
            model: The version.

        Returns:
            Its parameters, sizes and provenance.

        Raises:
            NotFoundError: The version does not exist.
        """
        from eventdb.services.models import describe_version

        with self._connector.open_context() as context:
            return describe_version(context, model)

    def diff(self, first: ModelReference, second: ModelReference) -> Rows[DifferenceRow]:
        """Compare two versions.

        Args:
            first: One version.
            second: The other version.

        Returns:
            Each difference in data, parameters, learned content, stored mentions and code.

        Raises:
            NotFoundError: A version does not exist.
        """
        from eventdb.services.models import diff_versions

        with self._connector.open_context() as context:
            return diff_versions(context, first, second)

    def reproduce(self, model: ModelReference) -> Reproduction:
        """Fit a version again from the data that it pins, and compare. No version is stored.

        Args:
            model: The version.

        Returns:
            The outcome of each check.

        Raises:
            NotFoundError: The version does not exist.
            InputError: Its family needs a newer eventdb.
        """
        from eventdb.services.models import reproduce_version

        with self._connector.open_context() as context:
            return reproduce_version(context, model)

    def export(self, model: ModelReference, path: str | Path | None = None) -> Path:
        """Write a version to a bundle: one file of plain data, with words and counts but no sentences.

        A warning is logged if the version was built from your documents with `min_document_count=1`, because it may
        then contain names and secrets that only one document has.

        Args:
            model: The version.
            path: The file to write, by default `MODEL.eventdb`.

        Returns:
            The path of the file.

        Raises:
            NotFoundError: The version does not exist.
        """
        from eventdb.services.models import export_version

        with self._connector.open_context() as context:
            return export_version(context, model, path)

    def import_(self, path: str | Path, name: str | None = None) -> Version:
        """Store a bundle as the next version of a model.

        Args:
            path: The bundle.
            name: The model name. By default, the one in the bundle.

        Returns:
            The new version.

        Raises:
            InputError: The bundle is missing or invalid, or needs a newer eventdb.
            UsageError: The name is invalid or reserved.
        """
        from eventdb.services.models import import_version

        with self._connector.open_context() as context:
            return import_version(context, path, name)

    def delete(self, models: ModelReference | Sequence[ModelReference]) -> Rows[DeletionRow]:
        """Delete versions, with their mentions and evaluations.

        Args:
            models: One or more versions, each as `name@3`. A name alone suffices for a model with one version.

        Returns:
            One row for each deleted version.

        Raises:
            NotFoundError: A version does not exist.
            InputError: A version that is not in `models` depends on one that is.
            UsageError: A name refers to several versions.
        """
        from eventdb.services.models import delete_versions

        with self._connector.open_context() as context:
            return delete_versions(context, to_name_list(models))


class Seeds(_CommandGroup):
    """The seeds of bootstrapped versions. Each call raises `UsageError` for a version of another family."""

    def show(self, model: ModelReference, round: int | None = None) -> Rows[SeedRow]:
        """List the seeds of a version.

        Args:
            model: The version.
            round: The round after which to list the seed set. By default, every seed is listed, even if dropped.

        Returns:
            Each seed, with the round in which it was added.

        Raises:
            NotFoundError: The version does not exist.
            UsageError: It has no such round.
        """
        from eventdb.services.seeds import list_seeds

        with self._connector.open_context() as context:
            return list_seeds(context, model, round)

    def diff(
        self,
        first: ModelReference,
        second: ModelReference | None = None,
        *,
        from_round: int | None = None,
        to_round: int | None = None,
    ) -> Rows[SeedChangeRow]:
        """Compare the seeds of two versions, or of two rounds of one.

        Args:
            first: One version.
            second: The other version, by default `first`.
            from_round: The round of `first`. By default its last or, without `second`, 0.
            to_round: The round of `second`, by default its last.

        Returns:
            Each seed that was added, removed or relabelled.

        Raises:
            NotFoundError: A version does not exist.
            UsageError: It has no such round.
        """
        from eventdb.services.seeds import diff_seeds

        with self._connector.open_context() as context:
            return diff_seeds(context, first, second, from_round, to_round)

    def list_examples(self, model: ModelReference, count: int = 1) -> Rows[ReviewRow]:
        """List the terms of a version that are worth reviewing, with example sentences.

        Args:
            model: The version.
            count: The maximum number of sentences for each term.

        Returns:
            The tagged terms, the borderline terms and the seeds, by their number of mentions and their uncertainty.

        Raises:
            NotFoundError: The version does not exist.
        """
        from eventdb.services.seeds import list_seed_examples

        with self._connector.open_context() as context:
            return list_seed_examples(context, model, count)

    def export(self, model: ModelReference, output: str | Path | None = None) -> Rows[SeedExportRow]:
        """List the terms of `list_examples` in the form that `revise` reads.

        Args:
            model: The version.
            output: A CSV file to write them to.

        Returns:
            Each term, with an empty `decision`.

        Raises:
            NotFoundError: The version does not exist.
        """
        from eventdb.services.seeds import export_seeds

        with self._connector.open_context() as context:
            return export_seeds(context, model, output)

    def revise(
        self,
        model: ModelReference,
        file: str | Path | None = None,
        *,
        accept: Names = (),
        reject: Names = (),
        by: str | None = None,
        name: str | None = None,
        encoding: str | None = None,
    ) -> Version:
        """Bootstrap again on the same data, with accepted seeds as initial seeds and rejected ones excluded.

        Args:
            model: The parent version. The child inherits its decisions.
            file: An edited `export` file.
            accept: Terms to accept. A negative seed, or a new term of several classes, needs its label: `laser=WEAPON`.
            reject: Terms to reject, in the same form.
            by: The author of the decisions. By default, the operating-system account.
            name: The model name of the child. By default, the parent's.
            encoding: The encoding of `file`, by default UTF-8.

        Returns:
            The child version.

        Raises:
            NotFoundError: The version does not exist.
            InputError: There is no decision, or one is invalid, ambiguous or contradictory.
        """
        from eventdb.models.lexicon.revision import RevisionRequest
        from eventdb.services.lexicons import revise_lexicon

        request = RevisionRequest(to_name_list(accept), to_name_list(reject), Path(file) if file else None, encoding)
        with self._connector.open_context() as context:
            return revise_lexicon(context, model, request, name, by)


class Features(_CommandGroup):
    """The features of trained versions. Each call raises `UsageError` for a version of another family."""

    def tree(
        self,
        model: ModelReference,
        *,
        task: str = "recognition",
        root: str | None = None,
        depth: int = 3,
        limit: int = 5,
    ) -> Rows[TreeNodeRow]:
        """List the top of a feature tree.

        Args:
            model: The version.
            task: `recognition`, or the name of a class.
            root: The feature to start from, such as `event.n.01`. By default, the top of the tree.
            depth: The number of levels.
            limit: The maximum number of children of each node. The most frequent are listed.

        Returns:
            The nodes, in depth-first order.

        Raises:
            NotFoundError: The version or `root` does not exist.
            InputError: The version was imported, so it has no tree.
            UsageError: The version has no such task.
        """
        from eventdb.services.features import list_tree_nodes

        with self._connector.open_context() as context:
            return list_tree_nodes(context, model, task, root, depth, limit)

    def selected(self, model: ModelReference, *, task: str = "recognition", limit: int = 50) -> Rows[FeatureRow]:
        """List the selected features.

        Args:
            model: The version.
            task: `recognition`, or the name of a class.
            limit: The maximum number of features.

        Returns:
            The features, by descending chi-square or, for an imported version, by descending absolute weight.

        Raises:
            NotFoundError: The version does not exist.
            UsageError: The version has no such task.
        """
        from eventdb.services.features import list_selected_features

        with self._connector.open_context() as context:
            return list_selected_features(context, model, task, limit)


class Admin(_CommandGroup):
    """The server and the schema."""

    def url(self) -> str:
        """Get the connection URL, for other programs. This starts the embedded server, and creates the schema.

        Returns:
            The URL, without any password.
        """
        with self._connector.open_context():
            return self._connector.server.get_public_url()

    def status(self) -> DatabaseStatus:
        """Describe the database, without starting or changing it.

        Returns:
            Its location, whether it is running and, if so, its versions and size.
        """
        from eventdb.services.admin import get_status

        return get_status(self._connector.server)

    def shell(self) -> int:
        """Run psql at the terminal.

        Returns:
            Its exit code.

        Raises:
            ResourceError: The connection requires a psql that is not installed, and its download failed.
        """
        from eventdb.services.admin import run_shell

        self.url()  # Creates the schema, or rejects an outdated one.
        return run_shell(self._connector.server)

    def stop(self) -> bool:
        """Stop the embedded server. The next call that needs it starts it again.

        Returns:
            Whether it was running.

        Raises:
            UsageError: The database is not the embedded one.
        """
        from eventdb.services.admin import stop_server

        return stop_server(self._connector.server)

    def migrate(self) -> str:
        """Upgrade the schema, in one transaction.

        Returns:
            The current revision.

        Raises:
            DatabaseError: The schema belongs to a newer eventdb.
        """
        from eventdb.services.admin import migrate_schema

        return migrate_schema(self._connector.server)

    def backup(self, path: str | Path | None = None) -> Path:
        """Write everything that eventdb has stored to one file, whatever the revision of its schema.

        Args:
            path: The file to write, by default `eventdb-DATE-TIME.dump`.

        Returns:
            The path of the file.

        Raises:
            DatabaseError: pg_dump failed.
            ResourceError: The connection requires a pg_dump that is not installed, and its download failed.
            UsageError: eventdb has stored nothing in this database.
        """
        from eventdb.services.admin import create_backup

        return create_backup(self._connector.server, path)

    def restore(self, path: str | Path) -> None:
        """Restore a backup and upgrade its schema, in one transaction.

        Args:
            path: A file that `backup` wrote.

        Raises:
            DatabaseError: The database already has eventdb data, or an object that conflicts with the backup.
            InputError: The file is missing or corrupt, or a newer eventdb wrote it.
        """
        from eventdb.services.admin import restore_backup

        restore_backup(self._connector.server, Path(path))
