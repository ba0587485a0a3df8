"""The text of a span of tokens, for explanations. A stage has no access to the text of a document."""

from eventdb.parsing.parse import Parse


def format_tokens(parse: Parse, first_token: int, last_token: int) -> str:
    """Return the forms from `first_token` to `last_token`, inclusive, with a space wherever the text has a gap."""
    return "".join(
        " " * bool(token > first_token and parse.end[token - 1] < parse.start[token])
        + parse.words[parse.word_index[token]].form
        for token in range(first_token, last_token + 1)
    )
