"""BioNLP standoff: a `.txt` file, a `.a1` file of given entities, and a `.a2` file of triggers and event frames."""

from collections.abc import Iterator

from eventdb.documents import Document
from eventdb.formats.handlers import brat
from eventdb.formats.source import Source, UnreadableError


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the one document that `source` and its siblings describe. Its events are the triggers of its frames."""
    siblings = source.siblings
    if ".txt" not in siblings or ".a2" not in siblings:
        raise UnreadableError("BioNLP requires a .txt file and a .a2 file with the same name, in the same directory")
    text = siblings[".txt"].read_text()
    # The .a2 file is first, so that the line numbers of its errors are correct.
    annotations = "\n".join(siblings[suffix].read_text() for suffix in (".a2", ".a1") if suffix in siblings)
    document = siblings[".txt"].create_document(text)
    with source.suppress_optional_label_errors():
        document.events = brat.parse_events(source, annotations, text, frame_types=set())
    yield document
