"""The arguments that an event shares with a *partner*: a verb with which it forms one event.

A noun's partner is its support verb, as in "protests were held in Leeds". A transitive verb's is the verb that is
directly coordinated with it, as in "shot and killed a man". That of a purpose which the act itself fulfils is the
act, as in "gathered in Leeds to protest".
"""

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.documents import ROLES
from eventdb.parsing.languages.english.content_tree import ContentTree
from eventdb.parsing.languages.english.names import Names
from eventdb.tagging.stages.arguments.model import ArgumentModel
from eventdb.tagging.stages.arguments.roles import LOCATION, PATIENT, TIME, RoleLabeller
from eventdb.tagging.stages.results import Arguments

_CONJUNCT_DISTANCE = 2


def label_roles(model: ArgumentModel, tree: ContentTree, names: Names, event_tokens: Ints) -> Arguments:
    """Return the arguments of `event_tokens`, unsorted. An event that lacks a shared role takes its partner's.

    A partner is labelled whether or not it is among `event_tokens`.
    """
    partners, is_shared = find_partners(tree, event_tokens)
    sharing_index = np.flatnonzero(is_shared.any(axis=1))
    tokens = np.concatenate([event_tokens, partners[sharing_index]])
    arguments = RoleLabeller(model, tree, names, tokens).create_arguments()
    if not len(sharing_index):
        return arguments

    is_own, role_index = arguments.event_index < len(event_tokens), arguments.role_index
    event_index = np.concatenate([np.arange(len(event_tokens)), sharing_index])[arguments.event_index]
    is_shared[event_index[is_own], role_index[is_own]] = False
    head_keys = event_index * len(tree.parse) + arguments.head_token
    is_taken = np.isin(head_keys, head_keys[is_own])
    events = event_tokens[event_index]
    contains_event = (arguments.first_token <= events) & (events <= arguments.last_token)
    is_kept = is_own | (is_shared[event_index, role_index] & ~is_taken & ~contains_event)
    columns = vars(arguments) | {"event_index": event_index}
    return Arguments(**{name: column[is_kept] for name, column in columns.items()})


def find_partners(tree: ContentTree, event_tokens: Ints) -> tuple[Ints, Mask]:
    """Return each event's partner, and the roles that they share, with shape `(n_events, n_roles)`.

    The partner of an event that shares no role is arbitrary.
    """
    parse, governors = tree.parse, tree.heads[event_tokens]
    is_verb = parse.match_tokens("pos", "VERB")
    is_argument = parse.match_tokens("pos", "NOUN") & tree.match_relations("nsubj", "nsubjpass", "dobj")
    has_verb = is_argument[event_tokens] & is_verb[governors]
    is_purpose = is_verb & tree.match_relations("advcl") & parse.match_tokens("tag", "TO")[tree.markers]
    is_expression = (is_purpose & (tree.markers >= 0))[event_tokens] & tree.match_lists(event_tokens, "expression_verb")
    conjuncts = np.minimum(event_tokens + _CONJUNCT_DISTANCE, len(parse) - 1)
    has_conjunct = (is_verb & tree.match_relations("conj"))[conjuncts] & (tree.heads[conjuncts] == event_tokens)
    has_conjunct &= is_verb[event_tokens] & tree.match_lists(event_tokens, "transitive_verb")
    is_shared = np.zeros((len(event_tokens), len(ROLES)), bool)
    is_shared[:, PATIENT] = has_conjunct
    is_shared[:, TIME] = has_conjunct | is_expression | (has_verb & tree.match_lists(governors, "support_verb"))
    # A strike is where it ends, but the day on which it ends is only a bound.
    is_shared[:, LOCATION] = is_shared[:, TIME] | (has_verb & tree.match_lists(governors, "begin_verb end_verb"))
    return np.where(has_conjunct, conjuncts, governors), is_shared
