"""Notes that name an option, as keys of the counter of repaired or skipped items."""

from typing import Self

from eventdb.remedies import Option, ReferenceFormatter, Remedy, format_python_reference


class Note(str):
    """A description with references to options. As a string, it is in the syntax of the Python client."""

    __slots__ = ("parts",)
    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        """Concatenate `parts`."""
        note = super().__new__(cls, Remedy(*parts).render())
        note.parts = parts
        return note

    def render(self, format_reference: ReferenceFormatter = format_python_reference) -> str:
        """Return the description, with each reference formatted by `format_reference`."""
        return Remedy(*self.parts).render(format_reference)


def create_unread_note(container: str, label_field: str) -> Note:
    """Return the note for spans that were not read. `container` is the format's term, such as `field` or `layer`."""
    return Note(
        f"documents with unread spans in the {container} '{label_field}' (",
        Option("label_field", label_field),
        " reads them as events)",
    )
