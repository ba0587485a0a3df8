"""The arguments that are in an event's own sentence."""

from functools import cached_property

import numpy as np

from eventdb.arrays import Floats, Ints, Mask, find_run_offsets
from eventdb.documents import ROLES
from eventdb.parsing.languages.english.content_tree import ContentTree
from eventdb.parsing.languages.english.names import LOCATIVE_PREPOSITIONS, Names
from eventdb.parsing.languages.english.orthography import PREFIXES
from eventdb.parsing.languages.english.phrases import find_phrase_extents, find_phrase_heads
from eventdb.parsing.languages.english.word_classes import TIME_CATEGORY, UNKNOWN_CLUSTER
from eventdb.tagging.stages.arguments.features import PLACE_CATEGORY, extract_columns
from eventdb.tagging.stages.arguments.model import CORE_ROLE_COUNT, ArgumentModel, compute_probabilities
from eventdb.tagging.stages.results import Arguments

MIN_PROBABILITY = 0.35
PRIOR_SCORE = 3.0
"""What `match_priors` adds to the log odds of a role. Web text has too few such phrases for every verb to learn it."""
AGENT, PATIENT, LOCATION, TIME = map(ROLES.index, ("agent", "patient", "location", "time"))

_DATE_CLUSTERS = ("weekday", "month", "year", "today")
_ABSTRACT_CATEGORIES = ("noun.communication", "noun.cognition")  # PropBank counts "in a statement" as a location.
_NON_TEMPORAL_PREPOSITIONS = ("about", "against", "among", "into", "over", "with")  # Before a noun that is not a time.
# Without these, a phrase would seem to be the time itself, and not its bound or its occasion.
_RETAINED_PREPOSITIONS = ("after", "before", "by", "during", "follow", "following", "since", "till", "until")


class RoleLabeller:
    """The application of `model` to the events at `event_tokens` in `tree`.

    Attributes:
        candidates: The candidates of the events.
        columns: Their features.
        roots: The root of each one's phrase, which for a relative pronoun is its antecedent.
    """

    def __init__(self, model: ArgumentModel, tree: ContentTree, names: Names, event_tokens: Ints) -> None:
        self._model, self._tree, self._names, self._event_tokens = model, tree, names, event_tokens
        self.candidates = model.trie.find_candidates(tree, event_tokens)
        self.columns = extract_columns(tree, names, event_tokens, self.candidates, model.trie)
        self.roots = tree.find_antecedents(self.candidates.token)

    @cached_property
    def probabilities(self) -> Floats:
        """The probability of each role for each candidate, with shape `(n_candidates, n_roles)`."""
        event_index = self.candidates.event_index
        scores = self._model.compute_scores(self.columns, event_index)
        for role_index, is_match in self.match_priors().items():
            scores[is_match, role_index] += PRIOR_SCORE
        scores[self._match_fragments()] = -np.inf
        for role_index, is_match in self._match_exclusions().items():
            scores[is_match, role_index] = -np.inf
        return compute_probabilities(scores, event_index)

    @cached_property
    def argument_rows(self) -> Ints:
        """The indices of the candidates that are arguments, sorted by event and then by root."""
        event_index = self.candidates.event_index
        roles, probabilities = self.probabilities.argmax(axis=1), self.probabilities.max(axis=1)
        rows = np.flatnonzero((probabilities > MIN_PROBABILITY) & (self.roots != self._event_tokens[event_index]))
        slots = event_index * len(ROLES) + roles
        rows = rows[np.lexsort((-probabilities[rows], slots[rows]))]
        is_selected = roles[rows] >= CORE_ROLE_COUNT
        is_selected[find_run_offsets(slots[rows])[:-1]] = True
        rows = rows[is_selected]
        _, first_indices = np.unique(event_index[rows] * len(self._tree.parse) + self.roots[rows], return_index=True)
        return np.take(rows, first_indices)

    def create_arguments(self) -> Arguments:
        """Return the phrases of `argument_rows`. None includes its event or another argument of that event."""
        parse, rows = self._tree.parse, self.argument_rows
        event_index, roots = self.candidates.event_index[rows], self.roots[rows]
        event_tokens = self._event_tokens[event_index]
        lower_bounds = np.where(event_tokens < roots, event_tokens, -1)
        upper_bounds = np.where(event_tokens > roots, event_tokens, len(parse))
        pairs = np.flatnonzero(event_index[:-1] == event_index[1:])
        upper_bounds[pairs] = np.minimum(upper_bounds[pairs], roots[pairs + 1])
        lower_bounds[pairs + 1] = np.maximum(lower_bounds[pairs + 1], roots[pairs])
        first_tokens, last_tokens = find_phrase_extents(parse, roots, lower_bounds, upper_bounds)
        heads = find_phrase_heads(self._tree, self._names)[roots]
        heads = np.where((first_tokens <= heads) & (heads <= last_tokens), heads, roots)
        probabilities = self.probabilities[rows]
        role_index = probabilities.argmax(axis=1)
        prepositions = self._tree.anchors[roots]
        has_preposition = (role_index == TIME) & (prepositions == first_tokens - 1) & (prepositions > lower_bounds)
        has_preposition &= parse.match_tokens("lemma", *_RETAINED_PREPOSITIONS)[prepositions]
        return Arguments(
            event_index, role_index, first_tokens - has_preposition, last_tokens, heads, probabilities.max(axis=1)
        )

    def match_priors(self) -> dict[int, Mask]:
        """Return by role the candidates that are a place name or a date, and depend directly on their event."""
        is_direct = self.candidates.via_token == self._event_tokens[self.candidates.event_index]
        is_direct &= self._match_column("last_step", "down:prep", "down:npadvmod")
        is_place = self._match_column("category", PLACE_CATEGORY) & self._match_column("marker", "in", "near")
        is_date = self._match_column("cluster", *_DATE_CLUSTERS) & self._match_column("marker", "on", "in", "")
        return {LOCATION: is_direct & is_place, TIME: is_direct & is_date}

    def _match_exclusions(self) -> dict[int, Mask]:
        """Return by role the candidates that never have it, although PropBank or the model might say so."""
        is_pro_form = self._match_column("tag", "WRB", "PRP")  # "When", "where" and "him" name no time or place.
        is_unknown_place = self._match_column("cluster", UNKNOWN_CLUSTER)
        is_unknown_place &= self._match_column("marker", *LOCATIVE_PREPOSITIONS)
        is_time, is_modifier = (
            self._match_column("category", TIME_CATEGORY),
            self._match_column("category", "ADV", "ADJ"),
        )
        # The crowd in "fired on the crowd" is a target.
        is_target = self._match_column("category", "noun.group", "noun.person") & self._match_column("marker", "on")
        is_topic = self._match_column("marker", *_NON_TEMPORAL_PREPOSITIONS) & self._match_column("tag", "NN", "NNS")
        events, via_tokens = self._event_tokens[self.candidates.event_index], self.candidates.via_token
        is_reaction = self._tree.match_lists(via_tokens, "reaction_verb") & (via_tokens == self._tree.heads[events])
        return {
            AGENT: is_reaction
            & self._match_column("event_relation", "dobj")
            & self._match_column("event_voice", "noun"),
            LOCATION: is_pro_form
            | is_time
            | is_target
            | self._match_column("category", *_ABSTRACT_CATEGORIES)
            | (is_modifier & ~self._tree.match_lists(self.candidates.token, "place_modifier")),
            TIME: is_pro_form
            | is_unknown_place
            | (is_topic & ~is_time)
            | self._match_column("category", PLACE_CATEGORY)
            | (is_modifier & ~self._tree.match_lists(self.candidates.token, "time_modifier")),
        }

    def _match_fragments(self) -> Mask:
        """Return whether each candidate is punctuation, a stranded preposition or a prefix, as in "re-elected"."""
        return self._match_column("word", "-", *PREFIXES) | self._match_column("category", "PUNCT", "ADP")

    def _match_column(self, name: str, *values: str) -> Mask:
        """Return whether the column `name` has one of `values` for each candidate."""
        return self.columns.candidates[name].match(*values)
