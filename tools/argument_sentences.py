"""Sentences in the style of news, generated from argument_sentences.toml, whose arguments are known by construction."""

import random
import re
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

from eventdb.documents import ROLES
from eventdb.parsing.languages.english.word_classes import get_word_classes

GRAMMAR_PATH = Path(__file__).with_suffix(".toml")
LOWER_CASE_SHARE = 0.15
UNKNOWN_PLACE_SHARE = 0.25
ROLE_BY_INITIAL = {role[0]: role for role in ROLES}


class SentenceGenerator:
    """A deterministic source of records with the structure of PropBank's."""

    def __init__(self) -> None:
        grammar = tomllib.loads(GRAMMAR_PATH.read_text("utf-8"))
        self._templates: list[str] = grammar["templates"]
        self._fillers: dict[str, list[str]] = grammar["fillers"]
        places = get_word_classes().name.items()
        self._places = sorted(name for name, kind in places if kind == "place" and re.fullmatch(r"\w+( \w+)?", name))
        self._rng = random.Random(0)

    def generate_record(self) -> dict[str, Any]:
        """Return the `text` of a new sentence, and its `events` with their `arguments`."""
        text = ""
        events: dict[str, dict[str, Any]] = defaultdict(lambda: {"pos": "X", "arguments": []})
        for slot in self._rng.choice(self._templates).split():
            name, _, labels = slot.partition(":")
            if name.endswith("?") and self._rng.random() < 0.5:
                continue
            filler = self._expand_name(name.removesuffix("?"))
            text += " " if text and filler != "," else ""
            start, head_start = len(text), len(text) + max(filler.find("*"), 0)
            text += filler.replace("*", "")
            span = {"start": start, "end": len(text), "head_start": head_start, "head_end": head_start + 1}
            for number, initial in re.findall(r"(\d)(\w?)", labels):
                if initial:
                    events[number]["arguments"].append({"role": ROLE_BY_INITIAL[initial], **span})
                else:
                    events[number] |= span
        text = text.lower() if self._rng.random() < LOWER_CASE_SHARE else text[0].upper() + text[1:]
        return {"id": "generated", "text": f"{text}.", "events": list(events.values())}

    def _expand_name(self, name: str) -> str:
        """Return a random filler for `name`, or `name` itself if it has no fillers."""
        if name in ("place", "known_place"):
            place = self._rng.choice(self._places)
            if name == "place" and self._rng.random() < UNKNOWN_PLACE_SHARE:
                # The ends of two names make one that is in no list.
                place = place.split()[-1][:4] + self._rng.choice(self._places).split()[-1][-4:]
            return place.title()
        filler = self._rng.choice(self._fillers.get(name, [name]))
        return re.sub(r"\{(\w+)\}", lambda match: self._expand_name(match[1]), filler)
