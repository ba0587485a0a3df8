"""Temporal links between the tokens of a parse, along which a date passes from one event to another."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from eventdb.arrays import Ints, Mask, get_segment_ids
from eventdb.parsing.chunks import find_block_offsets
from eventdb.tagging.stages.dates.syntax import Syntax

_MAX_SPEAKER_SENTENCE_DISTANCE = 3
_MAX_ANTECEDENT_SENTENCE_DISTANCE = 15


class Order(Enum):
    """The time of a link's target, relative to that of its source."""

    SAME = auto()
    SAME_IF_RECENT = auto()
    """The same, if the source is one day in the week up to the document's date. Only news describes a single day."""
    NOT_EARLIER = auto()
    NOT_LATER = auto()


class Links(NamedTuple):
    """The links of one rule. `reason` describes the target, and has the placeholder `{source}`."""

    order: Order
    source: Ints
    target: Ints
    reason: str


def find_links(syntax: Syntax, has_fronted_date: Mask, is_report_verb: Mask) -> list[Links]:
    """Return the links of each rule, in order of precedence.

    Args:
        syntax: The tokens.
        has_fronted_date: Whether each token is dated by a time expression that precedes it.
        is_report_verb: Whether each token attributes a statement to a source, in a main clause.
    """
    return [
        *_link_nouns(syntax),
        *_link_adverbials(syntax),
        *_link_conjuncts(syntax, has_fronted_date),
        *_link_complements(syntax),
        *_link_sentences(syntax, is_report_verb),
    ]


def _link_dependents(syntax: Syntax, mask: Mask, order: Order, reason: str) -> Links:
    """Return links from their heads to the tokens in `mask`."""
    dependents = np.flatnonzero(mask)
    return Links(order, syntax.parse.head[dependents], dependents, reason)


def _invert_links(links: Links, order: Order, reason: str | None = None) -> Links:
    return Links(order, links.target, links.source, reason or links.reason)


def _link_nouns(syntax: Syntax) -> Iterator[Links]:
    head, is_event_noun = syntax.parse.head, syntax.is_event_noun
    is_cancelled = syntax.has_dependent(syntax.match_relations("prt") & syntax.match_lemmas("off"))  # "Talks broke off"
    is_support_verb = syntax.is_verb & syntax.match_lists("support_verb") & ~is_cancelled
    is_argument = syntax.match_relations("nsubj", "nsubjpass", "dobj")
    links = _link_dependents(
        syntax, is_event_noun & is_argument & is_support_verb[head], Order.SAME, "forms one event with {source}"
    )
    yield from (links, _invert_links(links, Order.SAME))
    is_relative_clause = is_support_verb & syntax.match_relations("acl", "relcl") & is_event_noun[head]
    links = _link_dependents(syntax, is_relative_clause, Order.SAME, links.reason)
    yield from (links, _invert_links(links, Order.SAME))
    is_predicate = syntax.match_relations("acomp", "oprd") & syntax.is_verb[head]
    links = _link_dependents(syntax, is_predicate, Order.SAME, "forms one predicate with {source}")
    yield from (links, _invert_links(links, Order.SAME))
    is_existential = syntax.match_relations("attr") & syntax.has_dependent(syntax.match_relations("expl"))[head]
    yield _link_dependents(syntax, is_existential, Order.SAME, "is said to exist by {source}")
    is_phase = is_argument | syntax.match_relations("xcomp")
    yield _link_dependents(
        syntax, is_phase & syntax.match_lists("begin_verb")[head], Order.NOT_EARLIER, "starts at {source}"
    )
    yield _link_dependents(syntax, is_phase & syntax.match_lists("end_verb")[head], Order.NOT_LATER, "ends at {source}")


def _link_adverbials(syntax: Syntax) -> Iterator[Links]:
    head = syntax.parse.head
    is_clause = syntax.match_relations("advcl")
    is_marker = syntax.match_relations("mark") | (syntax.match_relations("advmod") & syntax.match_lemmas("when"))
    objects = np.flatnonzero(syntax.match_relations("pobj", "pcomp") & syntax.is_verb[head[head]])
    clauses = np.flatnonzero(is_clause)
    # Each adverbial clause or prepositional object, the verb that it modifies, and the word that connects them.
    dependents = np.concatenate([objects, clauses])
    governors = np.concatenate([head[head[objects]], head[clauses]])
    connectives = np.concatenate([head[objects], syntax.find_dependents(is_marker)[clauses]])

    def has_connective(*lemmas: str) -> Mask:
        return np.asarray(syntax.match_lemmas(*lemmas)[connectives] & (connectives >= 0))

    # The tagger often takes the noun in "a police shooting" for a verb.
    is_nominal_gerund = syntax.is_gerund & syntax.has_dependent(syntax.match_relations("det", "compound"))
    is_occasion = ((syntax.is_noun & syntax.match_lists("occasion_noun")) | is_nominal_gerund)[dependents] & (
        has_connective("at", "during") | (has_connective("in") & ~syntax.match_lists("prosecution_verb")[governors])
    )
    is_occasion |= has_connective("on") & syntax.is_event_noun[dependents] & syntax.match_lemmas("be", "go")[governors]
    is_participle = syntax.is_gerund[dependents] & ((connectives < 0) | has_connective("while", "by", "when", "as"))
    is_simultaneous = (
        has_connective("when", "as") & syntax.is_simple_past[dependents] & syntax.is_simple_past[governors]
    )
    is_purpose = syntax.is_infinitive[dependents] & (connectives < 0)
    is_participle |= is_purpose & syntax.match_lists("expression_verb")[dependents]
    is_earlier, is_later = has_connective("after", "follow", "since"), has_connective("before", "until")
    for mask, order, inverse_order, reason, inverse_reason in (
        (is_occasion, Order.SAME, Order.SAME, "is the occasion of {source}", "happens during {source}"),
        (is_simultaneous, Order.SAME, Order.SAME, "is simultaneous with {source}", None),
        (is_participle, Order.SAME, Order.SAME_IF_RECENT, "accompanies {source}", None),
        (is_purpose, Order.NOT_EARLIER, Order.SAME_IF_RECENT, "is the purpose of {source}", "leads to {source}"),
        (is_earlier, Order.NOT_LATER, Order.NOT_EARLIER, "precedes {source}", "follows {source}"),
        (is_later, Order.NOT_EARLIER, Order.NOT_LATER, "follows {source}", "precedes {source}"),
    ):
        links = Links(order, governors[mask], dependents[mask], reason)
        yield from (links, _invert_links(links, inverse_order, inverse_reason))
    # "A detective, speaking anonymously, said"
    participles = np.flatnonzero(
        syntax.is_gerund & syntax.match_relations("acl") & syntax.match_relations("nsubj")[head]
    )
    yield Links(Order.SAME, head[head[participles]], participles, "accompanies {source}")


def _link_conjuncts(syntax: Syntax, has_fronted_date: Mask) -> Iterator[Links]:
    head, reason = syntax.parse.head, "is coordinated with {source}"
    is_conjunct = syntax.match_relations("conj") & syntax.is_verb & syntax.is_verb[head]
    for has_tense in (syntax.is_simple_past, syntax.is_past, syntax.is_future):
        is_conjunct &= has_tense == has_tense[head]
    shares_subject = is_conjunct & (syntax.subject < 0)
    is_adjacent = shares_subject & (syntax.tokens - head == 2)  # "arrested and charged him on Monday"
    yield _link_dependents(syntax, is_adjacent | (shares_subject & has_fronted_date[head]), Order.SAME, reason)
    yield _invert_links(_link_dependents(syntax, is_adjacent, Order.SAME, reason), Order.SAME)
    yield _link_dependents(syntax, is_conjunct, Order.SAME_IF_RECENT, reason)
    links = _link_dependents(syntax, shares_subject, Order.NOT_EARLIER, "is coordinated with, and follows, {source}")
    yield from (links, _invert_links(links, Order.SAME_IF_RECENT, reason))


def _link_complements(syntax: Syntax) -> Iterator[Links]:
    head = syntax.parse.head
    is_infinitive = syntax.match_relations("xcomp") & syntax.is_infinitive
    is_implied = is_infinitive & syntax.match_lists("implicative_verb")[head]
    links = _link_dependents(syntax, is_implied, Order.SAME, "forms one event with {source}")
    yield from (links, _invert_links(links, Order.SAME))
    is_prospective = is_infinitive & ~syntax.match_lists("raising_verb")[head]
    # A past day at the end of "voted to strike on Monday" is that of the vote.
    is_decision = is_prospective & (syntax.is_simple_past & ~syntax.match_lists("intention_verb"))[head]
    yield _invert_links(_link_dependents(syntax, is_decision, Order.SAME, "leads to {source}"), Order.SAME_IF_RECENT)
    yield _link_dependents(syntax, is_prospective, Order.NOT_EARLIER, "is an infinitive that follows {source}")
    is_reported = syntax.match_relations("ccomp") & syntax.match_lists("report_verb")[head]
    yield _link_dependents(syntax, is_reported & syntax.is_assessment, Order.SAME, "holds at the time of {source}")
    is_predicted = syntax.is_future | syntax.has_dependent(syntax.match_relations("aux") & syntax.match_lemmas("would"))
    yield _link_dependents(syntax, is_reported & syntax.is_past, Order.NOT_LATER, "is reported as past by {source}")
    yield _link_dependents(syntax, is_reported & is_predicted, Order.NOT_EARLIER, "is reported as future by {source}")


def _link_sentences(syntax: Syntax, is_report_verb: Mask) -> Iterator[Links]:
    """Link a statement to the previous one by its speaker, and a definite noun to its previous mention."""
    parse = syntax.parse
    if len(parse.sentence_offsets) <= 2:
        return
    # A chunk consists of whole blocks. No link joins two blocks, so that no result depends on the chunks.
    document_sentence_offsets = parse.sentence_offsets.searchsorted(parse.document_offsets)
    block_offsets = find_block_offsets(parse.sentence_offsets, document_sentence_offsets, parse.preceding_token_count)
    sentence_blocks = get_segment_ids(block_offsets)

    def link_consecutive(tokens: Ints, is_linked: Mask, max_sentence_distance: int, reason: str) -> Links:
        sentences = parse.sentence_index[tokens]
        distances = np.diff(sentences)
        is_linked &= (distances > 0) & (distances <= max_sentence_distance) & (np.diff(sentence_blocks[sentences]) == 0)
        return Links(Order.SAME, tokens[:-1][is_linked], tokens[1:][is_linked], reason)

    verbs = np.flatnonzero(is_report_verb & (syntax.subject >= 0))
    subjects = syntax.subject[verbs]
    is_same_speaker = (np.diff(syntax.lemma_index[subjects]) == 0) | syntax.match_lemmas("he", "she", "they")[
        subjects[1:]
    ]
    yield link_consecutive(
        verbs, is_same_speaker, _MAX_SPEAKER_SENTENCE_DISTANCE, "continues the statement of {source}"
    )

    nouns = np.flatnonzero(syntax.is_noun & syntax.match_lists("occasion_noun") & ~syntax.match_relations("compound"))
    nouns = nouns[np.argsort(syntax.lemma_index[nouns], kind="stable")]
    is_definite = syntax.has_dependent(syntax.match_lemmas("the", "this"))
    is_modified = syntax.has_dependent(syntax.match_relations("amod", "relcl", "acl", "nummod"))
    # Forms are compared, so that "the attacks" does not refer to "an attack".
    is_anaphoric = (np.diff(parse.word_index[nouns]) == 0) & (is_definite & ~is_modified)[nouns[1:]]
    reason = "refers to the previous {source}"
    yield link_consecutive(nouns, is_anaphoric, _MAX_ANTECEDENT_SENTENCE_DISTANCE, reason)
