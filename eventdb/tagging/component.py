"""The spaCy component: `nlp.add_pipe("eventdb")` puts events in `doc.spans["events"]`, with no database."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from eventdb.names import STARTER, STARTER_NOUNS

if TYPE_CHECKING:
    from eventdb.documents import Event
    from eventdb.tagging.tagger import Tagger

_BUNDLE_FILE_NAME = "model.eventdb"


# spaCy imports this module whenever it loads any pipeline, so the rest of eventdb is imported late.
@Language.factory(
    "eventdb",
    default_config={"model": STARTER, "threshold": None, "spans_key": "events"},
    requires=["token.lemma", "token.pos", "token.tag", "token.dep", "token.head"],
    assigns=["doc.spans"],
)
def make_component(nlp: Language, name: str, model: str, threshold: float | None, spans_key: str) -> "EventComponent":
    """Create the component. The parameters are spaCy's factory signature, followed by the keys of its config."""
    from eventdb.parsing.languages.english.scheme import validate_pipeline

    validate_pipeline(nlp, nlp.meta["name"])
    return EventComponent(name, model, threshold, spans_key)


class EventComponent:
    """Sets the span group `doc.spans[spans_key]`. It keeps the spans of other eventdb components with the same key.

    The group's `attrs` have a list for each of `scores`, `records`, `models` and `components`, with one item for each
    span. Time expressions go to `doc.spans["time_expressions"]`. The document's date is `doc.user_data["date"]`.

    Args:
        name: The component's name in its pipeline.
        model: `starter`, or the path of a bundle. It is loaded on first use.
        threshold: The probability above which a span is an event, or `None` for the model's.
        spans_key: The key of the span group.
    """

    def __init__(self, name: str, model: str | Path, threshold: float | None, spans_key: str) -> None:
        self._name = name
        self._model = model
        self._threshold = threshold
        self._spans_key = spans_key
        self._tagger: Tagger | None = None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """Yield `docs` with their events and time expressions, predicted in batches of `batch_size`.

        Raises:
            InputError: The date of one of `docs` is not a day, or is ambiguous.
        """
        from eventdb.documents import Document
        from eventdb.formats.document_dates import DATE_KEY
        from eventdb.formats.handlers.docbin import set_time_expressions
        from eventdb.parsing.languages.english.orthography import ORTHOGRAPHY
        from eventdb.parsing.parse import Parse
        from eventdb.parsing.passages import Passages
        from eventdb.parsing.pipelines import extract_sentences
        from eventdb.tagging.tagger import Tagger

        self._tagger = self._tagger or Tagger.from_bundle(self._model)
        for batch in minibatch(docs, batch_size):
            documents = [Document("", doc.text, metadata={DATE_KEY: doc.user_data.get(DATE_KEY)}) for doc in batch]
            sentences = (extract_sentences(doc) if len(doc) else [] for doc in batch)
            parse = Parse.from_sentences(zip((document.text for document in documents), sentences, strict=True))
            tagged_documents = self._tagger.tag_parsed_documents(documents, parse, self._threshold)
            for doc, document in zip(batch, tagged_documents, strict=True):
                has_prose = Passages(document.text, ORTHOGRAPHY).has_prose
                events = [event for event in document.events or () if has_prose(event.start, event.end)]
                self._merge_events(doc, events, str(self._tagger.version))
                expressions = [item for item in document.time_expressions or () if has_prose(item.start, item.end)]
                set_time_expressions(doc, expressions)
                yield doc

    def _merge_events(self, doc: Doc, events: list["Event"], model: str) -> None:
        from eventdb.formats.handlers.docbin import extract_events, set_events

        for event in events:
            event.attributes.update(model=model, component=self._name)
        if (group := doc.spans.get(self._spans_key)) and "components" in group.attrs:
            other_events = [event for event in extract_events(group) if event.attributes["component"] != self._name]
            events = sorted(other_events + events, key=lambda event: (event.start, event.end))
        models = dict.fromkeys([*(event.attributes["model"] for event in events), model])
        set_events(doc, events, ", ".join(sorted(models)), self._spans_key)

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """Copy the bundle into the directory `path`, unless it is a built-in model."""
        Path(path).mkdir(exist_ok=True)
        bundle_path = Path(path) / _BUNDLE_FILE_NAME
        if self._model in (STARTER, STARTER_NOUNS):
            bundle_path.unlink(missing_ok=True)  # `from_disk` would prefer the bundle of an earlier pipeline.
        elif Path(self._model).resolve() != bundle_path.resolve():
            shutil.copyfile(self._model, bundle_path)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> Self:
        """Use the bundle that `to_disk` copied into `path`, if there is one."""
        if (bundle_path := Path(path) / _BUNDLE_FILE_NAME).exists():
            self._model, self._tagger = bundle_path, None
        return self
