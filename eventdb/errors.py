"""The exceptions for failures that a user can correct."""

from eventdb.remedies import ReferenceFormatter, Remedy, format_python_reference


class EventdbError(Exception):
    """The base class of eventdb's exceptions. `str(error)` is the message and the remedy, in Python syntax.

    Attributes:
        message: The cause, in complete sentences that name the invalid value.
        remedy: How to correct it, or `None` if the message suffices.
    """

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy

    def render(self, format_reference: ReferenceFormatter = format_python_reference) -> str:
        """Return the message and the remedy, with the remedy's references formatted by `format_reference`."""
        return f"{self.message} {self.remedy.render(format_reference)}" if self.remedy else self.message

    def __str__(self) -> str:
        return self.render()


class UsageError(EventdbError):
    """An argument is invalid, or conflicts with another."""


class InputError(EventdbError):
    """A file, a seed list or a corpus has invalid or insufficient content."""


class NotFoundError(EventdbError):
    """No corpus, version, term or mention has the given name."""


class DatabaseError(EventdbError):
    """PostgreSQL is unreachable, or rejected a statement."""


class ResourceError(EventdbError):
    """A download, a parser or a worker is unavailable or failed."""
