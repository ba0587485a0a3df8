"""The commands that fit and score models: `bootstrap`, `train`, `crossval` and `evaluate`."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from typer import Argument, Option

from eventdb.names import STARTER_NOUNS

from . import options
from .registration import Invocation, create_group, register_command

logger = logging.getLogger(__name__)
app = create_group()


@register_command(app, "bootstrap")
def bootstrap_lexicon(
    invocation: Invocation,
    model: options.NewModel,
    corpus: options.Corpora,
    positive: options.Positive = None,
    negative: options.Negative = None,
    label: Annotated[str | None, Option(help="The class's name. Default: EVENT.")] = None,
    classes: Annotated[
        Path | None, Option(help="Several classes: a TOML file of lists of seeds, or a table of label and seed.")
    ] = None,
    pos: Annotated[
        str | None, Option(help="The parts of speech of terms: noun, verb or noun,verb. Default: noun.")
    ] = None,
    rounds: Annotated[int | None, Option(min=0, help="The maximum number of rounds.")] = None,
    validate: Annotated[str | None, Option(help="Keep the most accurate round on this labelled corpus.")] = None,
    candidates: options.Candidates = None,
    compounds: Annotated[bool, Option("--compounds", help='Count compounds such as "heart attack" as terms.')] = False,
    proper_nouns: Annotated[bool, Option("--proper-nouns", help="Count names as terms.")] = False,
    recipe: options.Recipe = "default",
    settings: options.Settings = None,
    encoding: options.Encoding = None,
) -> None:
    """Learn classes of nouns and verbs from seed words and unlabelled text."""
    recipe_options: dict[str, Any] = {
        "positive": positive,
        "negative": negative,
        "label": label,
        "classes": classes,
        "pos": pos,
        "rounds": rounds,
        "validate": validate,
        "candidates": candidates,
        "compounds": compounds or None,
        "proper_nouns": proper_nouns or None,
    }
    arguments = options.merge_overrides(settings, corpus=corpus, recipe=recipe, encoding=encoding, **recipe_options)
    invocation.print_version_summary(invocation.db.bootstrap(model, **arguments))


Select: TypeAlias = Annotated[
    Literal["none", "ig", "chi2", "tsel", "tsel+chi2"] | None, Option(help="Feature selection. Default: the recipe's.")
]
Classifier: TypeAlias = Annotated[Literal["maxent", "svm"] | None, Option(help="Default: the recipe's.")]
Lexicon: TypeAlias = Annotated[
    str, Option(help="The bootstrapped version that supplies features to the default recipe.")
]
Weights: TypeAlias = Annotated[
    list[str] | None, Option("--weight", metavar="CORPUS=NUMBER", help="A corpus's weight, if it is not 1.")
]


@register_command(app, "train")
def train_recogniser(
    invocation: Invocation,
    model: options.NewModel,
    corpus: options.Corpora,
    recipe: options.Recipe = "default",
    select: Select = None,
    classifier: Classifier = None,
    lexicon: Lexicon = STARTER_NOUNS,
    weights: Weights = None,
    settings: options.Settings = None,
) -> None:
    """Train a recogniser of events and their classes on labelled text."""
    arguments = options.merge_overrides(
        settings, corpus=corpus, recipe=recipe, select=select, classifier=classifier, lexicon=lexicon
    )
    invocation.print_version_summary(
        invocation.db.train(model, weights=options.parse_values(weights, "--weight"), **arguments)
    )


@register_command(app, "crossval")
def cross_validate_recipe(
    invocation: Invocation,
    corpus: options.Corpora,
    folds: options.Folds = 5,
    split: options.Split = "document",
    recipe: options.Recipe = "default",
    select: Select = None,
    classifier: Classifier = None,
    lexicon: Lexicon = STARTER_NOUNS,
    weights: Weights = None,
    settings: options.Settings = None,
) -> None:
    """Cross-validate a training recipe. No version is stored, only the folds and their scores."""
    arguments = options.merge_overrides(
        settings, corpus=corpus, recipe=recipe, select=select, classifier=classifier, lexicon=lexicon
    )
    invocation.print_result(
        invocation.db.crossval(folds=folds, split=split, weights=options.parse_values(weights, "--weight"), **arguments)
    )


@register_command(app, "evaluate")
def evaluate_system(
    invocation: Invocation,
    corpus: Annotated[str, Option(help="A corpus with gold labels.")],
    model: Annotated[str | None, Argument(help="A name, name@3, or a file or directory of predictions.")] = None,
    predictions: Annotated[Path | None, Option(help="Score this file or directory, from any system.")] = None,
    format: options.Format = None,
    mode: Annotated[
        Literal["word", "context", "word+context"] | None, Option(help="The evidence that a bootstrapped model uses.")
    ] = None,
    match: Annotated[Literal["exact", "head"], Option(help="Whole spans must agree, or their head words.")] = "exact",
    threshold: options.Threshold = None,
    errors: Annotated[bool, Option("--errors", help="List each error in its context.")] = False,
    layer: Annotated[
        Literal["events", "arguments", "factuality", "time_expressions", "dates"],
        Option(help="The part of the event records to score."),
    ] = "events",
) -> None:
    """Score a version, or another system's predictions, against gold labels."""
    metrics: Mapping[str, Any] = invocation.db.evaluate(
        model,
        corpus=corpus,
        predictions=predictions,
        format=format,
        mode=mode,
        match=match,
        threshold=threshold,
        errors=errors,
        layer=layer,
    )
    invocation.print_result(metrics["errors"] if errors and invocation.output_format == "csv" else metrics)
    if training_document_count := metrics.get("training_documents"):
        logger.warning(
            "%s was trained on the labels of %d of these %d documents, "
            "so the metrics overstate its accuracy on new text.",
            *(metrics["model"], training_document_count, metrics["documents"]),
        )
