"""The characters that stand for deleted text in a normalized copy of a document, so that offsets do not change."""

JOINS_PREVIOUS = "\0"
"""A character that the parser does not read, and that belongs to the token before it, such as a combining accent."""
DELETED = "\x01"
"""A character that the parser does not read, and that separates no words, such as that of an inline HTML tag."""
JOINS_NEXT = "\x02"
"""A character that the parser does not read, and that belongs to the token after it, such as that of `re-`."""
PARAGRAPH_SEPARATOR = "\u2029"
"""A character that no sentence spans."""


def remove_placeholders(text: str) -> str:
    """Return `text` without the characters that the parser does not read."""
    return text.replace(JOINS_PREVIOUS, "").replace(DELETED, "").replace(JOINS_NEXT, "")
