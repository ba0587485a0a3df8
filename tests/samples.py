"""Small synthetic corpora in which event nouns and other nouns occur in disjoint contexts."""

import json
import random
import re

from eventdb import Document, Event

EVENTS = ["war", "election", "riot", "merger", "explosion", "wedding", "trial", "protest", "parade", "robbery"]
THINGS = ["desk", "kitchen", "guitar", "shirt", "bicycle", "oven", "pillow", "sword", "towel", "clock"]
WEAPONS = ["rifle", "pistol", "cannon", "shotgun", "revolver", "musket"]
PEOPLE = ["mayor", "teacher", "farmer", "doctor", "lawyer", "pilot"]
POSITIVE, NEGATIVE = EVENTS[:3], THINGS[:3] + PEOPLE[:2] + WEAPONS[:1]

# [word|CLASS] marks an event.
_TEMPLATES = [
    "The [{event}|OCCURRENCE] [began|ASPECTUAL] on Monday.",
    "The [{event}|OCCURRENCE] [ended|ASPECTUAL] at night.",
    "A {person} [witnessed|PERCEPTION] the sudden [{event}|OCCURRENCE].",
    "The {person} [slept|OCCURRENCE] during the [{event}|OCCURRENCE].",
    "The {person} [said|REPORTING] that the {thing} was old.",
    "A {person} [bought|OCCURRENCE] a wooden {thing}.",
    "The {person} [cleaned|OCCURRENCE] the {thing}.",
    "The {person} [fired|OCCURRENCE] a rusty {weapon}.",
    "The {person} [aimed|OCCURRENCE] the {weapon} at a {thing}.",
    "The {person} was [on board|STATE] the ship.",
]


def parse_marked_text(name, text, **metadata):
    """Return a labelled document from text in which [word|CLASS] marks each event."""
    plain_text, events = "", []
    for before, words, label in re.findall(r"([^\[]*)(?:\[(.*?)\|(.*?)\])?", text):
        plain_text += before
        if words:
            events.append(Event(len(plain_text), len(plain_text) + len(words), label))
            plain_text += words
    return Document(name, plain_text, events, metadata)


def generate_corpus(document_count=30, seed=0, labelled=False, sentence_count=12):
    """Return random documents. The result is deterministic for equal arguments."""
    rng = random.Random(seed)
    documents = []
    for number in range(document_count):
        words_by_slot = {"event": EVENTS, "thing": THINGS, "person": PEOPLE, "weapon": WEAPONS}
        templates = (rng.choice(_TEMPLATES) for _ in range(sentence_count))
        text = " ".join(
            template.format(**{slot: rng.choice(words) for slot, words in words_by_slot.items()})
            for template in templates
        )
        document = parse_marked_text(f"s{seed}-{number}", text, year=str(2000 + number % 3))
        document.events = document.events if labelled else None
        documents.append(document)
    return documents


def write_jsonl(path, documents):
    def to_record(document):
        events = [{"start": e.start, "end": e.end, "class": e.label} for e in document.events or ()]
        labels = {} if document.events is None else {"events": events}
        return {"id": document.id, "text": document.text, **labels, **document.metadata}

    path.write_text("".join(json.dumps(to_record(document)) + "\n" for document in documents))
    return path


def get_spans(document):
    return [(document.text[event.start : event.end], event.label) for event in document.events]
