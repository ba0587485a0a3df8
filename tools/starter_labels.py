"""Model-labelled text for the starter: TimeML's conventions as rules, with nouns classified by trained models."""

import tomllib
from pathlib import Path

import numpy as np

from eventdb import Event
from eventdb.arrays import Mask
from eventdb.models.base import Predictor
from eventdb.parsing.parse import Parse

RECOGNISER_THRESHOLD = 0.5
LEXICON_THRESHOLD = 0.6
_LEMMAS_BY_CLASS = tomllib.loads(Path(__file__).with_name("starter_classes.toml").read_text(encoding="utf-8"))


def label_events(parse: Parse, recogniser: Predictor, lexicon: Predictor) -> list[list[Event]]:
    """Return the events of each document of `parse`. A noun is an event if `recogniser` and `lexicon` agree."""
    token_indices = np.arange(len(parse))

    def match_lemmas(label: str, usage: str) -> Mask:
        return parse.match_tokens("lemma", *_LEMMAS_BY_CLASS[label].get(usage, "").split())

    def match_heads(*relations: str) -> Mask:
        return np.isin(token_indices, parse.head[parse.match_tokens("relation", *relations)])

    def match_predictions(predictor: Predictor, threshold: float) -> Mask:
        return np.isin(token_indices, predictor.predict(parse, threshold).last_token)

    # An attributive participle, as in "a proposed law", is not an event in TimeML.
    is_verb = parse.match_tokens("pos", "VERB")
    is_verb &= ~parse.match_tokens("relation", "amod", "compound", "prep", "aux", "auxpass")
    is_verb &= ~match_lemmas("none", "always")
    is_verb &= ~(parse.match_tokens("lemma", "have", "go", "use") & match_heads("xcomp"))
    is_noun = parse.match_tokens("pos", "NOUN") & ~parse.match_tokens("relation", "compound")
    is_noun &= match_predictions(recogniser, RECOGNISER_THRESHOLD) & match_predictions(lexicon, LEXICON_THRESHOLD)
    is_predicate = parse.match_tokens("pos", "ADJ") & parse.match_tokens("relation", "acomp")
    has_clause = match_heads("ccomp", "xcomp")

    labels = np.where(is_verb | is_noun, "OCCURRENCE", "").astype(object)
    for label in _LEMMAS_BY_CLASS.keys() - {"none"}:
        labels[is_verb & (match_lemmas(label, "always") | match_lemmas(label, "with_clause") & has_clause)] = label
        labels[is_noun & match_lemmas(label, "nouns") | is_predicate & match_lemmas(label, "adjectives")] = label

    events_by_document: list[list[Event]] = [[] for _ in parse.document_offsets[1:]]
    for token in np.flatnonzero(labels != ""):
        event = Event(int(parse.start[token]), int(parse.end[token]), labels[token])
        events_by_document[parse.document_index[token]].append(event)
    return events_by_document
