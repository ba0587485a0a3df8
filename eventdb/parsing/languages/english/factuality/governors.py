"""The governor of each token: the content word that embeds it, and the link through which it does."""

from typing import NamedTuple

import numpy as np

from eventdb.arrays import Ints
from eventdb.parsing.dependents import find_last_dependents
from eventdb.parsing.languages.english.factuality.cues import MAX_CONJUNCT_COUNT, TokenCues
from eventdb.parsing.languages.english.factuality.lexicon import STRUCTURAL_LINKS, Lexicon
from eventdb.parsing.parse import Parse

LINK = {name: index for index, name in enumerate(STRUCTURAL_LINKS)}
_LINK_BY_RELATION = {
    **dict.fromkeys(["ccomp", "csubj", "csubjpass"], "that"),
    "xcomp": "ing",
    "parataxis": "quotation",
    **dict.fromkeys(["relcl", "acl"], "relative"),
    **dict.fromkeys(["dobj", "nsubjpass"], "object"),
    "nsubj": "subject",
    **dict.fromkeys(["acomp", "attr", "oprd"], "predicate"),
    **dict.fromkeys(["compound", "nmod", "amod"], "compound"),
    "advcl": "adjunct",
}
_FINITE_CUES = "past_verb present_verb past_auxiliary present_auxiliary modal"


class Governors(NamedTuple):
    """Columns with one row for each token.

    Attributes:
        tokens: The governor. A token that has none is its own governor.
        link_index: The index of the link in `Lexicon.links`.
        lexeme_index: The index in `Lexicon.lexemes` of the token's own lemma or phrase.
    """

    tokens: Ints
    link_index: Ints
    lexeme_index: Ints


def find_governors(parse: Parse, cues: TokenCues, lexicon: Lexicon) -> Governors:
    """Return the governors of the tokens of `parse`."""
    relation_links = [LINK[_LINK_BY_RELATION.get(relation, "other")] for relation in parse.relations]
    links = np.array(relation_links, np.int64)[parse.relation_index]
    links[parse.head == np.arange(len(parse))] = LINK["root"]
    governors = Governors(parse.head.copy(), links, _find_lexemes(parse, lexicon))
    _link_clauses(parse, cues, lexicon, governors)
    _link_prepositional_objects(parse, cues, lexicon, governors)
    _attach_to_copular_predicates(governors)
    _attach_raised_subjects(parse, cues, lexicon, governors)
    _attach_statement_contents(cues, lexicon, governors)
    _attach_conjuncts(parse, cues, lexicon, governors)
    return governors


def _find_lexemes(parse: Parse, lexicon: Lexicon) -> Ints:
    """Return each token's lexeme. Two words form a phrase if they are adjacent, or if one is the other's head."""
    word_lexemes = [lexicon.lexeme_index.get(word.lemma.lower(), 0) for word in parse.words]
    lemmas = np.array(word_lexemes, np.int64)[parse.word_index]
    lexemes = lemmas.copy()
    (tokens,) = lemmas.nonzero()
    heads = parse.head[tokens]
    phrases = lexicon.phrase_by_pair[lemmas[np.minimum(tokens, heads)], lemmas[np.maximum(tokens, heads)]]
    lexemes[heads[phrases > 0]] = phrases[phrases > 0]
    phrases = lexicon.phrase_by_pair[lemmas[:-1], lemmas[1:]] * (np.diff(parse.sentence_index) == 0)
    (first_tokens,) = phrases.nonzero()
    lexemes[first_tokens] = lexemes[first_tokens + 1] = phrases[first_tokens]
    return lexemes


def _link_clauses(parse: Parse, cues: TokenCues, lexicon: Lexicon, governors: Governors) -> None:
    """Refine in place the links of clauses, by their finiteness, position and subordinator."""
    _, links, lexemes = governors
    links[(links == LINK["compound"]) & cues.has_any("past_participle past_verb")] = LINK["relative"]
    is_complement = links == LINK["that"]
    has_complementizer = cues.has_any("that")
    links[is_complement & ~has_complementizer & ~cues.has_any(_FINITE_CUES)] = LINK["ing"]
    links[is_complement & ~has_complementizer & (parse.head > np.arange(len(parse)))] = LINK["quotation"]
    links[has_complementizer & (links != LINK["root"]) & ~cues.has_any("conjunct")] = LINK["that"]

    (markers,) = (cues.has_any("marker") & (links[parse.head] == LINK["adjunct"])).nonzero()
    marker_links = lexicon.link_by_lexeme[lexemes[markers]]
    links[parse.head[markers[marker_links > 0]]] = marker_links[marker_links > 0]
    # The parser often takes the gerund in "ruled out resigning" for an adverbial clause or an object.
    (gerunds,) = (cues.has_any("gerund") & ((links == LINK["adjunct"]) | (links == LINK["object"]))).nonzero()
    heads = parse.head[gerunds]
    follows_head = (heads < gerunds) & (gerunds <= heads + 2)
    links[gerunds[follows_head & lexicon.is_listed[lexemes[heads], LINK["ing"]]]] = LINK["ing"]
    links[cues.has_any("to") & (links != LINK["root"])] = LINK["to"]


def _link_prepositional_objects(parse: Parse, cues: TokenCues, lexicon: Lexicon, governors: Governors) -> None:
    """Attach in place each object of a preposition to the preposition's head."""
    governor_tokens, links, lexemes = governors
    (objects,) = (cues.has_any("prepositional_object") & ~cues.has_any("to")).nonzero()
    prepositions = parse.head[objects]
    links[objects] = lexicon.link_by_lexeme[lexemes[prepositions]]
    heads = parse.head[prepositions]
    # In "want to march", the parser often takes the verb for a noun.
    is_infinitive = (links[objects] == LINK["to_noun"]) & (objects == prepositions + 1)
    is_infinitive &= lexicon.is_listed[lexemes[heads], LINK["to"]] & ~lexicon.is_listed[lexemes[heads], LINK["to_noun"]]
    links[objects[is_infinitive]] = LINK["to"]
    # In "accused the police of firing", the parser often attaches the preposition to the verb's object.
    verbs = parse.head[heads]
    is_selected = lexicon.is_listed[lexemes[verbs], links[objects]] & ~lexicon.is_listed[lexemes[heads], links[objects]]
    belongs_to_verb = is_selected & (links[heads] == LINK["object"]) & cues.has_any("gerund", objects)
    governor_tokens[objects] = np.where(belongs_to_verb, verbs, heads)


def _attach_to_copular_predicates(governors: Governors) -> None:
    """Reattach in place the complements of a copula to its predicate, as in "it is unlikely that they left"."""
    governor_tokens, links, _ = governors
    (complements,) = ((links == LINK["to"]) | (links == LINK["that"])).nonzero()
    predicates = find_last_dependents(governor_tokens, links == LINK["predicate"])[governor_tokens[complements]]
    follows_predicate = (predicates >= 0) & (predicates < complements)
    governor_tokens[complements[follows_predicate]] = predicates[follows_predicate]


def _attach_raised_subjects(parse: Parse, cues: TokenCues, lexicon: Lexicon, governors: Governors) -> None:
    """Reattach in place a subject to the complement that selects it, as in "the vote is due to take place"."""
    governor_tokens, links, lexemes = governors
    (subjects,) = (cues.matches_any("subject") & cues.has_any("noun")).nonzero()
    is_complement = ((links == LINK["to"]) | (links == LINK["predicate"])) & ~cues.has_any("object subject")
    complement_by_governor = find_last_dependents(governor_tokens, is_complement)
    complements = complement_by_governor[parse.head[subjects]]
    # The subject of "the strike is expected to end" is not what is expected.
    links[subjects[(complements >= 0) & cues.has_any("definite", subjects)]] = LINK["subject"]
    for candidates in (complements, np.where(complements >= 0, complement_by_governor[complements], -1)):
        is_raised = (candidates >= 0) & lexicon.is_listed[lexemes[candidates], LINK["subject"]]
        governor_tokens[subjects[is_raised]] = candidates[is_raised]
        links[subjects[is_raised]] = LINK["subject"]


def _attach_statement_contents(cues: TokenCues, lexicon: Lexicon, governors: Governors) -> None:
    """Reattach in place a statement's content to the word that judges it, as in "denied reports that they left"."""
    governor_tokens, links, lexemes = governors
    (clauses,) = (links == LINK["that"]).nonzero()
    nouns = governor_tokens[clauses]
    # In "reports that they left are false", the judge is the copula's predicate.
    predicates = find_last_dependents(governor_tokens, links == LINK["predicate"])[governor_tokens[nouns]]
    has_predicate = (links[nouns] == LINK["subject"]) & (predicates >= 0)
    verbs = np.where(has_predicate, predicates, governor_tokens[nouns])
    is_judged = cues.has_any("statement", nouns) & ((links[nouns] == LINK["object"]) | has_predicate)
    is_judged &= lexicon.is_listed[lexemes[verbs], LINK["that"]]
    governor_tokens[clauses[is_judged]] = verbs[is_judged]


def _attach_conjuncts(parse: Parse, cues: TokenCues, lexicon: Lexicon, governors: Governors) -> None:
    """Give in place to each conjunct the governor and the link of the first conjunct."""
    governor_tokens, links, lexemes = governors
    is_conjunct = cues.has_any("conjunct")
    (conjuncts,) = is_conjunct.nonzero()
    # The parser takes "instead of" and "rather than" for conjunctions.
    previous = lexemes[conjuncts - 1] * (parse.head[conjuncts] < conjuncts)
    is_alternative = (previous == lexicon.lexeme_index["instead_of"]) | (
        previous == lexicon.lexeme_index["rather_than"]
    )
    alternatives, conjuncts = conjuncts[is_alternative], conjuncts[~is_alternative]
    links[alternatives] = lexicon.link_by_lexeme[lexemes[alternatives - 1]]
    is_conjunct[alternatives] = False
    first_conjuncts = parse.head[conjuncts]
    for _ in range(MAX_CONJUNCT_COUNT):
        if not is_conjunct[first_conjuncts].any():
            break
        first_conjuncts = np.where(is_conjunct[first_conjuncts], parse.head[first_conjuncts], first_conjuncts)
    # A finite verb cannot be parallel to a non-finite phrase: the parser attached it too low.
    is_misattached = cues.has_any(_FINITE_CUES, conjuncts) & ~cues.has_any(_FINITE_CUES, first_conjuncts)
    conjunct_links = np.where(is_misattached, LINK["root"], links[first_conjuncts])
    governor_tokens[conjuncts] = np.where(conjunct_links == LINK["root"], conjuncts, governor_tokens[first_conjuncts])
    links[conjuncts] = conjunct_links
