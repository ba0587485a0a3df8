"""Masking of what is not prose: addresses, HTML, Markdown and bullets. Every replacement keeps the text's length.

A cell or a plain text file can hold any of these, mixed and incomplete, and no parser of HTML or Markdown reports the
offsets of inline elements. Each pattern is therefore narrow enough to leave ordinary punctuation alone, and takes
time linear in the length of the text.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from eventdb.parsing.placeholders import DELETED, PARAGRAPH_SEPARATOR

_BLOCK_ELEMENTS = frozenset(
    """address article aside blockquote body button caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 head header headline hr html label legend li main nav ol option p pre section select
    summary table tbody td text tfoot th thead title tr ul""".split()  # noqa: SIM905
)
_MAX_INLINE_LENGTH = 2000
_BULLETS = "•‣\u2043∙■□▪▫▶▸►◆○●◦\uf0a7\uf0b7"  # The last two are Word's, in the fonts Wingdings and Symbol.

ADDRESS_PATTERN = re.compile(
    r"""
    (?: (?<![\w.+@%-]) | (?=https?://) )
    (?:
        (?: (?:https?|s?ftps?|file|git|ssh|s3|wss?|postgres(?:ql)?):// | www\d?\. | mailto:(?=\w) | doi:(?=10)
          | (?:[a-z\d-]++\.)++(?:(?-i:[a-z]{2})|com|org|net|gov|edu|mil|int|info|biz|news|app|dev)(?:\:\d+)?/ )
        (?: [^\s<>"()\[\]\u2029—…] | \([^\s<>"()]*+\) )*
        (?<![.,;:!?'*_])
      | [\w.+%-]++ (?:(?<=\w)'[\w.+%-]++)? @ [\w-]++ (?:\.[\w-]++)+
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
"""A URL or an e-mail address, without the punctuation that follows it."""

_CODE_LINE_PATTERN = re.compile(r"\w\(.*\)|[{}]| = |^\s*(?:\$ |import |from \S+ import )")
_PROSE_END_PATTERN = re.compile(r"""[^\W\d][.!?,:]["')]?\s*\Z""")
_MARKDOWN_PATTERN = re.compile(r"^#{1,6} \S|\]\(", re.MULTILINE)


class _Rule(NamedTuple):
    """A pattern and its replacement. It is skipped, for speed, if the text has none of `triggers`."""

    triggers: tuple[str, ...]
    pattern: re.Pattern[str]
    replace: Callable[[re.Match[str]], str]


def mask_markup(text: str) -> str:
    """Return `text`, whose line ends and spaces must be normalized, with only its prose visible."""
    for triggers, pattern, replace in _RULES:
        if any(trigger in text for trigger in triggers):
            text = pattern.sub(replace, text)
    return _mask_indented_code(text) if "    " in text else text


def _mask_block(match: re.Match[str]) -> str:
    return PARAGRAPH_SEPARATOR.ljust(len(match[0]))


def _mask_word(match: re.Match[str]) -> str:
    # `DELETED` keeps a line that has nothing else from becoming a blank line, which would end the paragraph.
    return f" {DELETED}".ljust(len(match[0]))


def _delete(match: re.Match[str]) -> str:
    return DELETED * len(match[0])


def _mask_tag(match: re.Match[str]) -> str:
    name = match["name"].lower()
    if name in _BLOCK_ELEMENTS:
        return _mask_block(match)
    return "\n".ljust(len(match[0])) if name == "br" else _delete(match)


def _mask_element(match: re.Match[str]) -> str:
    return _mask_word(match) if match["name"].lower() == "code" else _mask_block(match)


def _mask_fenced_code(match: re.Match[str]) -> str:
    """Mask the block, unless its fence is bare tildes around prose, which are scene breaks."""
    is_scene_break = match[0].split(maxsplit=1)[0] == "~~~" and _PROSE_END_PATTERN.search(match[0].rstrip("~ \n")[-3:])
    return match[0] if is_scene_break else _mask_block(match)


def _keep_content(match: re.Match[str]) -> str:
    return match["content"].rjust(match.end("content") - match.start(), DELETED).ljust(len(match[0]), DELETED)


def _isolate_content(match: re.Match[str]) -> str:
    prefix = PARAGRAPH_SEPARATOR.ljust(match.start("content") - match.start())
    return f"{prefix}{match['content']}".ljust(len(match[0]), PARAGRAPH_SEPARATOR)


def _separate_cells(match: re.Match[str]) -> str:
    return match[0].replace("|", PARAGRAPH_SEPARATOR)


def _mask_indented_code(text: str) -> str:
    """Mask the indented blocks that are code. Plain text indents quotations too, so each block is examined."""
    is_markdown = _MARKDOWN_PATTERN.search(text) is not None

    def mask_block(match: re.Match[str]) -> str:
        block = match[0]
        is_list = block.lstrip().startswith(("- ", "* ", "+ "))
        is_code = (is_markdown and not is_list) or _CODE_LINE_PATTERN.search(block[:200]) is not None
        return _mask_block(match) if is_code and not _PROSE_END_PATTERN.search(block.rstrip()[-3:]) else block

    return re.sub(r"(?:(?<=\n\n)|(?<=\n \n))(?:    ++\S.*+\n?)++(?= *+(?:\n|\Z))", mask_block, text)


def _compile_rule(triggers: str, pattern: str, replace: Callable[[re.Match[str]], str]) -> _Rule:
    return _Rule(tuple(triggers.split()), re.compile(pattern, re.MULTILINE), replace)


_INLINE = f"{{1,{_MAX_INLINE_LENGTH}}}"
_ATTRIBUTE_NAME = r"[\w:@.-]++"
_ATTRIBUTE_VALUE = r"""\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++)"""
_EMPHASIS = (
    r"(?<![\w*~\\])(?P<marker>\*{1,3}+|_{1,3}+|~~)(?!\s)"
    r"(?P<content>(?:(?!(?P=marker))[^\n\u2029]|\n(?! *\n)){1,400}+)(?<![\s\\])(?P=marker)(?![^\W_])"
)

_RULES = [
    # Front matter, in YAML or TOML.
    _compile_rule(
        "--- +++",
        r"\A[\0\s]*+(?P<fence>---|\+\+\+) *\n(?=[\w-]+ *[:=]|#)(?:.*\n)*?(?:(?P=fence)|\.\.\.) *$",
        _mask_block,
    ),
    # Fenced code. A longer row of tildes, or one before a blank line, is a scene break.
    _compile_rule(
        "``` ~~~",
        r"^[ >]*+(?P<fence>`{3,}+|~{3}(?!~| *\n *\n))[ ]*+(?:[\w{.][^`\n]*+)?(?<!['\".])\n"
        r"(?:.*+\n)*?(?:[ >]*+(?P=fence)[`~]* *$|.*+\Z)",
        _mask_fenced_code,
    ),
    # Inline code. Newswire's ``quotations'' have no closing backtick after a word.
    _compile_rule("`", r"(?<![\w`])(?P<fence>`{1,2}+)(?!`)[^`\n]{1,400}+(?<! )(?P=fence)(?![\w`])", _mask_word),
    _compile_rule("<!--", r"<!--(?:(?!<!--)[\s\S])*?-->", _delete),
    _compile_rule(
        "</",
        r"(?i)<\0*(?P<name>script|style|code|svg|noscript|template)\b(?:(?!<\0*(?P=name)\b)[\s\S])*?<\0*/(?P=name)\s*>",
        _mask_element,
    ),
    _compile_rule("<! <?", r"(?i)<(?:!doctype|\?xml)[^<>]*+>", _mask_block),
    # A tag. Words in angle brackets are not one: it has at most one attribute, or else one with a value.
    _compile_rule(
        "<",
        rf"<\0*/?(?P<name>[a-zA-Z][\w:-]*+)(?:(?:\s++{_ATTRIBUTE_NAME})?"
        rf"|(?=[^<>]*=)(?:\s++{_ATTRIBUTE_NAME}(?:{_ATTRIBUTE_VALUE})?)++)\s*+/?>\0*",
        _mask_tag,
    ),
    # Images, links and link definitions.
    _compile_rule("![", rf"!\[[^\[\]]*+\]\((?:[^()\n]|\([^()\n]*+\)){_INLINE}+\)", _mask_word),
    _compile_rule(
        "]( ][",
        rf"\[(?P<content>[^\[\]]{_INLINE}+)\](?:\((?:[^()\n]|\([^()\n]*+\)){_INLINE}+\)|\[[^\[\]\n]*+\])",
        _keep_content,
    ),
    _compile_rule("]:", r"""^ {0,3}\[[^\[\]\n]++\]: ++\S++(?: ++["'(].*+)? *$""", _mask_block),
    _Rule(("/", "@", "www", "WWW"), ADDRESS_PATTERN, _mask_word),
    # Horizontal rules and the underlines of headings; headings; block quotations; tables.
    _compile_rule("--- === *** ___ ~~~ *", r"^ *+(?:[-=*_~|:] *+){3,}+$", _mask_block),
    _compile_rule("#", r"^ {0,3}#{1,6} ++(?P<content>(?:(?! #++ *+$).)*+).*+(?:\n|\Z)", _isolate_content),
    _compile_rule(">", r"^ *+>[ >]*+", lambda match: " " * len(match[0])),
    _compile_rule("|", r"^ *+\|.*\| *$", _separate_cells),
    # Emphasis, twice because it can be nested.
    _compile_rule("* _ ~~", _EMPHASIS, _keep_content),
    _compile_rule("* _ ~~", _EMPHASIS, _keep_content),
    _compile_rule(" ".join(_BULLETS), f"[{_BULLETS}]", _mask_block),
]
