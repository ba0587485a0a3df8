"""Detection of a file's format from its suffix and, where that is ambiguous, from its first bytes."""

import re
from typing import Any

from eventdb.formats.delimited import is_tab_separated
from eventdb.formats.handlers import bio
from eventdb.formats.registry import FORMATS, FORMATS_BY_SUFFIX, Format
from eventdb.formats.source import Source, UnreadableError
from eventdb.remedies import Option, Remedy

FORMAT_REMEDY = Remedy("Set ", Option("format"), f" to one of {', '.join(FORMATS)}.")

_SAMPLE_BYTES = 4096
_FORMAT_NAMES_BY_SIGNATURE = {'{"': "jsonl", "<?xml": "timeml", "<TimeML": "timeml", "%PDF-": "pdf"}
_CONLLU_LINE = re.compile(r"^1(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){2}\t(_|\S+=\S+)\r?$", re.MULTILINE)
_TRAILING_BIO_LABEL = re.compile(r"\t(O|[BI]-\S+)\r?\n")


def detect_format(source: Source, stream: Any) -> Format:
    """Return the format of `source`.

    Args:
        source: The file.
        stream: Its open binary stream, which must support `peek`. No bytes are consumed.

    Raises:
        UnreadableError: The suffix is unknown.
    """
    if not source.suffix:
        return _detect_from_content(_peek_text(stream))
    if source.suffix not in FORMATS_BY_SUFFIX:
        raise UnreadableError(f"the suffix {source.suffix} matches no format", remedy=FORMAT_REMEDY)
    suffix_format = FORMATS_BY_SUFFIX[source.suffix]
    if source.suffix == ".txt" and ".ann" in source.siblings:
        return FORMATS["brat"]
    if source.suffix == ".txt" and ".a2" in source.siblings:
        return FORMATS["bionlp"]
    if source.suffix in (".tsv", ".tab", ".conll") and _peek_text(stream).lstrip().startswith(bio.WEBANNO_SIGNATURE):
        return FORMATS["webanno"]
    if source.suffix == ".txt" and is_tab_separated(source, stream.peek(_SAMPLE_BYTES)[:_SAMPLE_BYTES]):
        suffix_format = FORMATS["tsv"]
    if source.suffix == ".conll" and _is_conllu(_peek_text(stream)):
        return FORMATS["conllu"]
    if suffix_format.name == "tsv" and bio.is_token_table(_peek_text(stream)):
        return FORMATS["bio"]
    return suffix_format


def _detect_from_content(sample: str) -> Format:
    if sample.lstrip().startswith(bio.WEBANNO_SIGNATURE):
        return FORMATS["webanno"]
    if bio.is_token_table(sample):
        return FORMATS["bio"]
    for signature, name in _FORMAT_NAMES_BY_SIGNATURE.items():
        if sample.lstrip().startswith(signature):
            return FORMATS[name]
    return FORMATS["text"]


def _is_conllu(sample: str) -> bool:
    """Return whether `sample` has CoNLL-U's ten columns, with no BIO labels in the last."""
    return bool(_CONLLU_LINE.search(sample)) and not _TRAILING_BIO_LABEL.search(sample)


def _peek_text(stream: Any) -> str:
    return str(stream.peek(_SAMPLE_BYTES)[:_SAMPLE_BYTES], "utf-8-sig", "replace")
