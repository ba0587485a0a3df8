"""The properties of tokens that the dating rules test."""

import numpy as np

from eventdb.arrays import Ints, Mask
from eventdb.parsing.dependents import find_first_dependents, find_last_dependents, match_heads
from eventdb.parsing.languages.english.event_cues import WORD_LISTS
from eventdb.parsing.languages.english.grammar import factorize_instance_attributes
from eventdb.parsing.parse import Parse


class Syntax:
    """Arrays over the tokens of `parse`, each with shape `(n_tokens,)`.

    Attributes:
        parse: The parse.
        tokens: The index of each token.
        lemma_index: An index that is equal for tokens with equal lower-case lemmas.
        is_verb: Whether the token is a verb.
        is_noun: Whether it is a noun.
        is_event_noun: Whether it is a noun that the word lists name as an event.
        subject: Its subject's token, or -1 if it has none.
        object: Its first direct object or passive subject, or -1 if it has none.
        when_clause: The verb of its relative clause with "when", or -1 if it has none.
        is_negated: Whether "not" or "never" modifies it.
        is_simple_past: Whether it is a verb in the past tense, and not in the perfect.
        is_past: Whether it is a verb in the past tense or in a finite perfect.
        is_present: Whether it is a verb in the present tense, and not in the perfect.
        is_future: Whether it is a verb in the future tense.
        is_infinitive: Whether it is an infinitive with "to", and not in the perfect.
        is_gerund: Whether it is a present participle with no finite auxiliary, and not in the perfect.
        has_complement: Whether it has a clause as its complement.
        is_assessment: Whether it is a verb such as "seems" that holds when its sentence is uttered.
    """

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.tokens = np.arange(len(parse))
        self._mask_by_relations: dict[tuple[str, ...], Mask] = {}
        self._word_lemmas = [word.lemma.lower() for word in parse.words]
        self._index_by_lemma = dict(zip(self._word_lemmas, range(len(parse.words)), strict=True))
        word_lemma_index = np.fromiter(map(self._index_by_lemma.get, self._word_lemmas), np.int64)
        self.lemma_index = word_lemma_index[parse.word_index]
        self._list_bits = WORD_LISTS.match(parse)
        self.is_verb = parse.match_tokens("pos", "VERB", "AUX")
        self.is_noun = parse.match_tokens("pos", "NOUN", "PROPN")
        self.is_event_noun = self.is_noun & self.match_lists("occasion_noun event_noun")
        self.subject = self.find_dependents(self.match_relations("nsubj", "nsubjpass"))
        self.object = find_first_dependents(parse.head, self.match_relations("dobj", "nsubjpass"))
        is_when_clause = self.match_relations("relcl") & self.has_dependent(self.match_lemmas("when"))
        self.when_clause = self.find_dependents(is_when_clause)
        self.is_negated = self.has_dependent(self.match_relations("neg"))

        verbs = np.flatnonzero(self.is_verb & ~self.match_relations("aux", "auxpass"))
        instances, instance_index = factorize_instance_attributes(parse, verbs)
        tenses = np.array([instance["tense"] for instance in instances], str)[instance_index]
        is_perfect = np.array(["PERFECTIVE" in instance["aspect"] for instance in instances], bool)[instance_index]
        self.is_simple_past = self._create_mask(verbs[(tenses == "PAST") & ~is_perfect])
        self.is_past = self._create_mask(verbs[(tenses == "PAST") | ((tenses == "PRESENT") & is_perfect)])
        self.is_present = self._create_mask(verbs[(tenses == "PRESENT") & ~is_perfect])
        self.is_future = self._create_mask(verbs[tenses == "FUTURE"])
        self.is_infinitive = self._create_mask(verbs[(tenses == "INFINITIVE") & ~is_perfect])
        self.is_gerund = self._create_mask(verbs[(tenses == "PRESPART") & ~is_perfect])
        self.has_complement = self.has_dependent(self.match_relations("ccomp", "xcomp", "oprd"))
        is_current = self.is_present | (self.is_simple_past & self.match_lemmas("seem", "appear"))
        self.is_assessment = self.match_lists("assessment_verb") & self.has_complement & is_current

    def get_lemma(self, token: int) -> str:
        """Return the lower-case lemma of `token`."""
        return self._word_lemmas[self.parse.word_index.item(token)]

    def get_head(self, token: int) -> int:
        """Return the head of `token`."""
        return int(self.parse.head[token])

    def get_relation(self, token: int) -> str:
        """Return the relation of `token` to its head."""
        return self.parse.relations[self.parse.relation_index.item(token)]

    def is_in_list(self, token: int, list_names: str) -> bool:
        """Return whether the lemma of `token` is in one of the `WORD_LISTS` named by `list_names`."""
        return bool(self._list_bits.item(token) & WORD_LISTS.get_bits(list_names))

    def match_lists(self, list_names: str) -> Mask:
        """Return a mask of the tokens whose lemma is in one of the `WORD_LISTS` named by `list_names`."""
        return WORD_LISTS.has_any(self._list_bits, list_names)

    def match_lemmas(self, *lemmas: str) -> Mask:
        """Return a mask of the tokens whose lower-case lemma is one of `lemmas`."""
        is_match = np.zeros(len(self._word_lemmas), bool)
        is_match[[self._index_by_lemma[lemma] for lemma in lemmas if lemma in self._index_by_lemma]] = True
        return is_match[self.lemma_index]

    def match_relations(self, *relations: str) -> Mask:
        """Return a mask of the tokens whose relation to their head is one of `relations`. Do not modify it."""
        if relations not in self._mask_by_relations:
            self._mask_by_relations[relations] = self.parse.match_tokens("relation", *relations)
        return self._mask_by_relations[relations]

    def has_dependent(self, dependent_mask: Mask) -> Mask:
        """Return a mask of the heads of the tokens in `dependent_mask`."""
        return match_heads(self.parse.head, dependent_mask)

    def find_dependents(self, dependent_mask: Mask) -> Ints:
        """Return each token's last dependent in `dependent_mask`, or -1 if it has none."""
        return find_last_dependents(self.parse.head, dependent_mask)

    def _create_mask(self, tokens: Ints) -> Mask:
        """Return the mask that is true at `tokens`."""
        mask = np.zeros(len(self.tokens), bool)
        mask[tokens] = True
        return mask
