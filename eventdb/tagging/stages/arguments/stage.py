"""The stage that extracts arguments."""

from dataclasses import fields, replace
from functools import cache
from importlib.resources import files

import numpy as np

from eventdb.arrays import Ints
from eventdb.documents import ROLES
from eventdb.models.explanations import Evidence
from eventdb.parsing.languages.english.content_tree import ContentTree
from eventdb.parsing.languages.english.datelines import detach_datelines, find_datelines
from eventdb.parsing.languages.english.event_cues import CUES_PATH
from eventdb.parsing.languages.english.names import Names
from eventdb.parsing.languages.english.word_classes import CLASSES_PATH
from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.arguments.dateline_locations import (
    PlaceMentions,
    assign_dateline_locations,
    find_place_mentions,
    list_unlocated_events,
)
from eventdb.tagging.stages.arguments.features import CANDIDATE_TEMPLATES, EVENT_TEMPLATES
from eventdb.tagging.stages.arguments.model import ArgumentModel
from eventdb.tagging.stages.arguments.roles import PRIOR_SCORE, RoleLabeller
from eventdb.tagging.stages.arguments.shared_arguments import find_partners, label_roles
from eventdb.tagging.stages.event_chunks import split_events
from eventdb.tagging.stages.hashed_features import compute_buckets, format_feature, split_contributions
from eventdb.tagging.stages.results import Arguments
from eventdb.tagging.stages.token_text import format_tokens
from eventdb.tagging.stages.versions import compute_stage_version

MODEL_PATH = files("eventdb.data") / "arguments.npz"

_REVISION = 2
_PRIOR_REASON = "a place name or a date that modifies the event directly"
_DATELINE_REASON = "the document's dateline, as the sentence names no other place"


@cache
def get_stage_version() -> str:
    """Return the revision of the code, and a digest of the model and the word lists."""
    return compute_stage_version(_REVISION, MODEL_PATH, CLASSES_PATH, CUES_PATH)


def extract_arguments(parse: Parse, event_tokens: Ints) -> Arguments:
    """Return the arguments of the events whose head tokens are `event_tokens`. `parse` has whole documents."""
    if not len(event_tokens):
        empty = np.zeros(0, np.int64)
        return Arguments(empty, empty, empty, empty, empty, np.zeros(0))
    event_tokens = event_tokens.astype(np.int64)
    datelines = find_datelines(parse)
    parts, mention_parts = [], []
    chunks = split_events(detach_datelines(parse, datelines), event_tokens, keep_empty=bool(datelines))
    for chunk, token_offset, event_index, tokens in chunks:
        tree, names = ContentTree(chunk), Names(chunk)
        parts.append(_shift_arguments(label_roles(_load_model(), tree, names, tokens), event_index, token_offset))
        if datelines:
            mention_parts.append(find_place_mentions(tree, names, token_offset))
    arguments = _merge_arguments(parts)
    if not datelines:
        return arguments
    mentions = PlaceMentions(*map(np.concatenate, zip(*mention_parts, strict=True)))
    event_index = list_unlocated_events(parse, arguments, len(event_tokens))
    locations = assign_dateline_locations(parse, datelines, mentions, event_tokens, event_index)
    return _merge_arguments([arguments, locations])


def explain_arguments(parse: Parse, event_token: int) -> list[Evidence]:
    """Return the evidence for each argument of the event whose head token is `event_token`.

    Unless a rule supplied an argument, the weights of its items sum to the log odds of its role against no role.
    """
    datelines = find_datelines(parse)
    [(chunk, token_offset, _, tokens)] = split_events(detach_datelines(parse, datelines), np.array([event_token]))
    tree = ContentTree(chunk)
    labeller = RoleLabeller(_load_model(), tree, Names(chunk), tokens)
    arguments = extract_arguments(parse, np.array([event_token]))
    root_tokens = labeller.roots[labeller.argument_rows] + token_offset
    evidence = []
    for role_index, first, last in zip(arguments.role_index, arguments.first_token, arguments.last_token, strict=True):
        rows = labeller.argument_rows[(first <= root_tokens) & (root_tokens <= last)]
        if len(rows := rows[labeller.probabilities[rows].argmax(axis=1) == role_index]):
            reasons = _list_reasons(labeller, rows[0], role_index)
        elif any(first == dateline.first_token for dateline in datelines):
            reasons = [(_DATELINE_REASON, None)]
        else:
            [partner], _ = find_partners(tree, tokens)
            reasons = [(f'shared with "{format_tokens(chunk, partner, partner)}", with which it forms one event', None)]
        value = format_tokens(parse, first, last)
        evidence += [
            Evidence(attribute=ROLES[role_index], value=value, reason=reason, weight=weight)
            for reason, weight in reasons
        ]
    return evidence


@cache
def _load_model() -> ArgumentModel:
    return ArgumentModel.load(MODEL_PATH)


def _shift_arguments(arguments: Arguments, event_index: Ints, token_offset: int) -> Arguments:
    """Convert the `arguments` of the events at `event_index` in a chunk to the indices of the whole parse."""
    return replace(
        arguments,
        event_index=event_index[arguments.event_index],
        first_token=arguments.first_token + token_offset,
        last_token=arguments.last_token + token_offset,
        head_token=arguments.head_token + token_offset,
    )


def _merge_arguments(parts: list[Arguments]) -> Arguments:
    """Return the rows of all `parts`, sorted by event and then by first token."""
    columns = {field.name: np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Arguments)}
    order = np.lexsort((columns["first_token"], columns["event_index"]))
    return Arguments(**{name: column[order] for name, column in columns.items()})


def _list_reasons(labeller: RoleLabeller, row: int, role_index: int) -> list[tuple[str, float | None]]:
    """Return the features of the candidate at `row` that contribute most to `role_index`, and then the remainder."""
    model, columns, templates = _load_model(), labeller.columns.candidates, EVENT_TEMPLATES + CANDIDATE_TEMPLATES
    contributions = model.compute_contributions(compute_buckets(columns, templates)[:, row], role_index)
    largest, others = split_contributions(contributions)
    remainder = float(contributions[others].sum() + model.intercepts[role_index])
    has_prior = role_index in (priors := labeller.match_priors()) and priors[role_index][row]
    return [
        *([(_PRIOR_REASON, PRIOR_SCORE)] if has_prior else []),
        *((format_feature(columns, templates[index], row), float(contributions[index])) for index in largest),
        (f"{len(others)} other features and the intercept", remainder),
    ]
