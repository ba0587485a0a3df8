"""Helpers for the tests of the arguments stage."""

from eventdb.documents import ROLES
from eventdb.tagging.stages.arguments.stage import extract_arguments
from tests.parsing.support import parse_texts


def parse_event(marked_text):
    """Return the text without the `*` that precedes its event, its parse, and the event's token in an array."""
    text = marked_text.replace("*", "")
    parse = parse_texts(text)
    return text, parse, parse.start.searchsorted([marked_text.index("*")])


def extract_phrases(marked_text):
    """Return by role the phrases of the event that `*` precedes. ` | ` separates several with one role."""
    text, parse, event_tokens = parse_event(marked_text)
    arguments = extract_arguments(parse, event_tokens)
    phrases_by_role = {}
    for role_index, first, last in zip(arguments.role_index, arguments.first_token, arguments.last_token, strict=True):
        phrases_by_role.setdefault(ROLES[role_index], []).append(text[parse.start[first] : parse.end[last]])
    return {role: " | ".join(phrases) for role, phrases in phrases_by_role.items()}
