"""The events that take their location from their document's dateline."""

from typing import NamedTuple

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.parsing.languages.english.content_tree import ContentTree
from eventdb.parsing.languages.english.datelines import Dateline
from eventdb.parsing.languages.english.names import LOCATIVE_PREPOSITIONS, Names
from eventdb.parsing.languages.english.word_classes import TIME_CATEGORY, YEAR_CLASS, classify_word
from eventdb.parsing.parse import Parse
from eventdb.tagging.stages.arguments.roles import LOCATION, TIME
from eventdb.tagging.stages.results import Arguments

DATELINE_SCORE = 0.5
"""The score of such a location. It is a constant: a dateline says where the reporter is, which is weak evidence."""
MAX_TOKEN_DISTANCE = 400
"""The number of tokens after a dateline to which it applies. Later paragraphs are mostly background."""

_QUOTATION_MARKS = ('"', "''", "``")


class PlaceMentions(NamedTuple):
    """Columns with one row for each mention of a place, in token order.

    Attributes:
        first_token: The first token of its name.
        last_token: The last token of its name.
        is_setting: Whether it may set the scene of the next sentences: "in Kabul" does, and "Kabul's mayor" does not.
    """

    first_token: Ints
    last_token: Ints
    is_setting: Mask


def find_place_mentions(tree: ContentTree, names: Names, token_offset: int) -> PlaceMentions:
    """Return the known place names of `tree`, and the other names after a locative preposition.

    `token_offset` is added to each token.
    """
    parse = tree.parse
    is_known = names.place_starts >= 0
    is_locative = parse.match_tokens("lemma", *LOCATIVE_PREPOSITIONS)[tree.anchors]
    is_unknown = is_locative & parse.match_tokens("pos", "PROPN") & ~is_known
    for token in np.flatnonzero(is_unknown).tolist():
        is_unknown[token] = not classify_word(parse.words[parse.word_index[token]]).startswith(TIME_CATEGORY)
    tokens = np.flatnonzero(is_known | is_unknown)
    is_setting = (is_locative | tree.match_relations("dobj"))[tokens]
    first_tokens = np.where(is_known[tokens], names.place_starts[tokens], tokens)
    return PlaceMentions(first_tokens + token_offset, tokens + token_offset, is_setting)


def list_unlocated_events(parse: Parse, arguments: Arguments, event_count: int) -> Ints:
    """Return the indices of the events that have no location in `arguments`, and no year, which marks background."""
    is_excluded = np.zeros(event_count, bool)
    is_excluded[arguments.event_index[arguments.role_index == LOCATION]] = True
    numbers = np.flatnonzero(parse.match_tokens("pos", "NUM"))
    years = numbers[[classify_word(parse.words[index]) == YEAR_CLASS for index in parse.word_index[numbers].tolist()]]
    has_year = years.searchsorted(arguments.first_token) < years.searchsorted(arguments.last_token, "right")
    is_excluded[arguments.event_index[(arguments.role_index == TIME) & has_year]] = True
    return np.flatnonzero(~is_excluded)


def assign_dateline_locations(
    parse: Parse, datelines: list[Dateline], mentions: PlaceMentions, event_tokens: Ints, event_index: Ints
) -> Arguments:
    """Return the locations that `datelines` give to the events at `event_index`, which have none of their own.

    An event gets none if it is in a quotation, if its sentence names another place, or if another place has set the
    scene since the dateline's own place was last named.
    """
    covered_tokens = [_list_covered_tokens(parse, dateline, mentions) for dateline in datelines]
    dateline_indices = np.repeat(np.arange(len(datelines)), [len(tokens) for tokens in covered_tokens])
    all_covered_tokens = np.concatenate(covered_tokens)
    event_index = event_index[np.isin(event_tokens[event_index], all_covered_tokens)]
    dateline_indices = dateline_indices[all_covered_tokens.searchsorted(event_tokens[event_index])]
    first_tokens, last_tokens = np.array([dateline[:2] for dateline in datelines])[dateline_indices].T
    role_index, scores = np.full(len(event_index), LOCATION), np.full(len(event_index), DATELINE_SCORE)
    return Arguments(event_index, role_index, first_tokens, last_tokens, last_tokens, scores)


def _list_covered_tokens(parse: Parse, dateline: Dateline, mentions: PlaceMentions) -> Ints:
    """Return in ascending order the tokens whose events may take their location from `dateline`."""
    document_end = parse.document_offsets[parse.document_offsets.searchsorted(dateline.first_token, "right")]
    tokens: Ints = np.arange(dateline.end_token, min(document_end, dateline.end_token + MAX_TOKEN_DISTANCE))
    if not len(tokens):
        return tokens
    sentences = parse.sentence_offsets.searchsorted(tokens, "right")
    rows = slice(*mentions.last_token.searchsorted([tokens[0], parse.sentence_offsets[sentences[-1]]]))
    is_local_scene, names_other_place = np.ones(len(tokens), bool), np.zeros(len(tokens), bool)
    for first, last, is_setting in zip(*(column[rows].tolist() for column in mentions), strict=True):
        sentence = parse.sentence_offsets.searchsorted(last, "right")
        name = " ".join(parse.words[index].form.lower() for index in parse.word_index[first : last + 1])
        if name not in dateline.names:
            names_other_place |= sentences == sentence
        if is_setting:
            is_local_scene[sentences >= sentence] = name in dateline.names
    quote_counts = np.cumsum(
        [parse.words[index].form in _QUOTATION_MARKS for index in parse.word_index[tokens].tolist()]
    )
    return np.compress(is_local_scene & ~names_other_place & (quote_counts % 2 == 0), tokens)
