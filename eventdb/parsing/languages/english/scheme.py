"""The label scheme that the English rules and the built-in models require of a spaCy pipeline."""

from typing import TYPE_CHECKING

from eventdb.errors import ResourceError
from eventdb.parsing.languages.english import DEFAULT_PIPELINE, LANGUAGE
from eventdb.remedies import Remedy

if TYPE_CHECKING:
    from spacy.language import Language

_REQUIRED_LABELS = {"parser": ("nsubj", "dobj", "prep", "pobj"), "tagger": ("NN", "VBD")}


def validate_pipeline(nlp: "Language", name: str) -> None:
    """Raise `ResourceError` if the pipeline `nlp`, named `name`, is for another language or has other labels."""
    remedy = Remedy(f"Use an English pipeline with the labels of {DEFAULT_PIPELINE}.")
    if nlp.lang != LANGUAGE:
        raise ResourceError(f"The spaCy pipeline '{name}' is for the language '{nlp.lang}', not English.", remedy)
    for component_name, labels in nlp.pipe_labels.items():
        factory = nlp.get_pipe_meta(component_name).factory.removeprefix("beam_")
        missing_labels = [label for label in _REQUIRED_LABELS.get(factory, ()) if label not in labels]
        if labels and missing_labels:  # A component has no labels until its weights are loaded.
            raise ResourceError(
                f"The spaCy pipeline '{name}' has another label scheme: its {factory} lacks "
                f"{', '.join(missing_labels)}.",
                remedy,
            )
