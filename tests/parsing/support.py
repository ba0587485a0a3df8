"""Sample texts and helpers for the tests of `eventdb.parsing`."""

from eventdb.documents import Document, Token
from eventdb.parsing import chunks, pipelines
from eventdb.parsing.languages.english.orthography import ORTHOGRAPHY
from eventdb.parsing.parse import Parse
from eventdb.parsing.passages import Passages
from eventdb.parsing.pipelines import parse_documents
from tests import samples

NORMALIZED_TEXT = (
    'The café\'s owner said "the strike ended" on Monday. Nobody expected a second riot.\n\nTalks resumed.'
)
INFORMAL_TEXT = "I'm gonna say it ain't so, let's go. There are 3,000 e-mails from Dr. O'Neil (see http://a.example/x)!"


def parse_texts(*texts):
    """Parse each of `texts` as one document, with the default pipeline."""
    return parse_documents([Document("", text) for text in texts])


def build_sentence(annotation):
    """Return the text and the tokens of an `annotation` of the form `form/POS/head/relation ...`.

    `head` is the index of the head in the sentence. The lemma is the lower-case form, and the tag is the POS.
    """
    text, tokens = "", []
    for index, item in enumerate(annotation.split()):
        form, pos, head, relation = item.split("/")
        tokens.append(Token(len(text), len(text) + len(form), form.lower(), pos, pos, int(head) - index, relation))
        text += f"{form} "
    return text.rstrip(), tokens


def build_parse(*annotations):
    """Return a parse with a one-sentence document for each of `annotations`, without running a parser."""
    return Parse.from_sentences((text, [tokens]) for text, tokens in map(build_sentence, annotations))


def generate_long_text(paragraph_count):
    """Return paragraphs of about 100 tokens each, some with characters that normalization deletes or composes."""
    paragraphs = [document.text for document in samples.generate_corpus(paragraph_count, seed=7)]
    paragraphs[::5] = [f"{text} The cafe\u0301 re\u00adopened after the power cut." for text in paragraphs[::5]]
    return "\n\n".join(paragraphs)


def use_small_chunks(monkeypatch):
    """Make every parse of over 1,000 tokens, and every text of over 1,000 characters, be processed in chunks."""
    monkeypatch.setattr(chunks, "CHUNK_TOKEN_COUNT", 1000)
    monkeypatch.setattr(chunks, "MAX_UNCHUNKED_TOKEN_COUNT", 1000)
    monkeypatch.setattr(pipelines, "MAX_UNCHUNKED_CHARACTER_COUNT", 1000)


def list_passages(text):
    """Return what the parser reads of `text`."""
    return Passages(text, ORTHOGRAPHY).texts
