"""Helpers for the tests of `eventdb.models` and of the services that call it."""

import json
import zipfile
from dataclasses import replace

from scipy import sparse

from eventdb.models.lexicon.dataset import BootstrapData
from eventdb.parsing.triples import Counts, Feature
from tests import samples

SEEDS = {"positive": samples.POSITIVE, "negative": samples.NEGATIVE}
LEXICON_NAMES = ["creswell", "default-lexicon"]
RECOGNISER_NAMES = ["jeong", "default-recogniser"]

SAMPLE_TEXT = "The pilot was on board the ship. A doctor witnessed the sudden riot."
SAMPLE_SPANS = [("on board", "STATE"), ("witnessed", "PERCEPTION"), ("riot", "OCCURRENCE")]


def build_bootstrap_data(matrix):
    """Return `BootstrapData` in which row i of the dense count `matrix` is the term `t00`, `t01` and so on."""
    terms = [f"t{row:02}" for row in range(len(matrix))]
    features = [Feature("head", "modifier", f"f{column}") for column in range(matrix.shape[1])]
    return BootstrapData(Counts(terms, features, sparse.csr_array(matrix)), token_count=100)


def list_event_spans(text, events):
    """Return the text and the label of each of `events`."""
    return [(text[event.start : event.end], event.label) for event in events]


def relabel_events(documents, label):
    """Return copies of `documents` in which every event has `label`."""
    return [
        replace(document, events=[replace(event, label=label) for event in document.events]) for document in documents
    ]


def update_manifest(path, **fields):
    """Overwrite `fields` in the manifest of the bundle at `path`, and return `path`."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["manifest.json"] = json.dumps(json.loads(members["manifest.json"]) | fields)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path
