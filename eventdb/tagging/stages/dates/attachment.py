"""The attachment of each time expression to the token that it dates, and the bounds that its preposition sets."""

from collections.abc import Iterator
from typing import NamedTuple

from eventdb.parsing.languages.english.event_cues import PREPOSITIONS, BoundType
from eventdb.tagging.stages.dates.intervals import NO_END, NO_START, UNBOUNDED, DayInterval, parse_value
from eventdb.tagging.stages.dates.syntax import Syntax
from eventdb.tagging.stages.results import TimeExpressions

_MODIFIER_RELATIONS = ("compound", "nummod", "nmod", "amod", "poss")
_ADVERBIAL_RELATIONS = ("npadvmod", "advmod", "prep")  # An expression may include its preposition: "around noon".
# The relations that lead from a noun to its clause's verb: "fired at a crowd of students on Monday".
_ARGUMENT_RELATIONS = (*_ADVERBIAL_RELATIONS, "pobj", "agent", "dobj", "dative", "nsubj", "nsubjpass", "appos", "conj")
_OCCASION_PREPOSITIONS = ("in", "at", "during")
_MAX_PATH_LENGTH = 8


class TimePhrase(NamedTuple):
    """One time expression, or several that form a range.

    Attributes:
        expression_index: The index of the first expression.
        first_token: The first token.
        last_token: The last token, inclusive.
        interval: The days that it denotes.
        is_range: Whether it has several expressions.
        is_time: Whether it denotes a part of a day.
    """

    expression_index: int
    first_token: int
    last_token: int
    interval: DayInterval
    is_range: bool
    is_time: bool


class Anchor(NamedTuple):
    """The bounds that a time phrase sets for `token`. They are `UNBOUNDED` for a duration or an unresolved value.

    `is_direct` is false if the parse attaches the phrase to a dependent of `token`.
    """

    token: int
    bounds: DayInterval
    phrase: TimePhrase
    is_direct: bool


def attach_expressions(syntax: Syntax, expressions: TimeExpressions, token_offset: int) -> list[Anchor]:
    """Return the anchors in the chunk that starts at `token_offset`, with token indices relative to the chunk."""
    anchors = []
    for phrase in _list_phrases(syntax, expressions, token_offset):
        root = _find_root(syntax, phrase.first_token, phrase.last_token)
        if anchor := _attach_phrase(syntax, phrase, root):
            anchors += [anchor, *_attach_to_nouns(syntax, anchor, root)]
        if (clause := syntax.when_clause.item(root)) >= 0:  # "on Monday, when the bridge fell"
            anchors.append(Anchor(clause, phrase.interval, phrase, False))
    return anchors


def _list_phrases(syntax: Syntax, expressions: TimeExpressions, token_offset: int) -> Iterator[TimePhrase]:
    first_index, end_index = expressions.first_token.searchsorted([token_offset, token_offset + len(syntax.parse)])
    previous: TimePhrase | None = None
    for index in range(first_index, end_index):
        value = expressions.values[index]
        if value == "PRESENT_REF":  # "Now" does not move a clause to another time.
            continue
        first_token = expressions.first_token.item(index) - token_offset
        last_token = min(expressions.last_token.item(index) - token_offset, len(syntax.parse) - 1)
        interval = UNBOUNDED if expressions.types[index] == "SET" else parse_value(value)
        phrase = TimePhrase(index, first_token, last_token, interval, False, expressions.types[index] == "TIME")
        if previous and _is_range(syntax, previous, phrase):
            hull = DayInterval(min(previous.interval.start, interval.start), max(previous.interval.end, interval.end))
            phrase = previous._replace(last_token=last_token, interval=hull, is_range=True)
        elif previous:
            yield previous
        previous = phrase
    if previous:
        yield previous


def _is_range(syntax: Syntax, first: TimePhrase, second: TimePhrase) -> bool:
    """Return whether the phrases share a token, as in `1939-45`, or have only a connector between them."""
    if second.first_token <= first.last_token:
        return True
    connector = first.last_token + 1
    return (
        _skip_approximators(syntax, second.first_token, connector + 1) == connector + 1
        and syntax.is_in_list(connector, "range_connector")
        and syntax.parse.sentence_index[first.first_token] == syntax.parse.sentence_index[second.first_token]
        # In "fell on Monday and on Friday rose" or "closed in May and Tuesday's vote failed", two clauses are joined.
        and syntax.get_relation(_find_root(syntax, second.first_token, second.last_token)) not in ("poss", "npadvmod")
    )


def _attach_phrase(syntax: Syntax, phrase: TimePhrase, root: int) -> Anchor | None:
    relation, head = syntax.get_relation(root), syntax.get_head(root)
    preposition, preposition_token = _find_preposition(syntax, phrase.first_token)
    if relation in _MODIFIER_RELATIONS and head > root:  # "Tuesday's attack", "the 1996 campaign"
        noun = syntax.get_head(head) if syntax.get_relation(head) in _MODIFIER_RELATIONS else head
        # In "On Sunday teams began", the parser mistakes an adverbial for a modifier.
        is_adverbial = (
            relation != "poss" and preposition in PREPOSITIONS and preposition_token == phrase.first_token - 1
        )
        if syntax.is_event_noun[noun] or not is_adverbial:
            return Anchor(noun, phrase.interval, phrase, True)
    if preposition not in PREPOSITIONS and relation in _ADVERBIAL_RELATIONS:
        preposition = ""  # It is stranded: "the deal that they agreed to Tuesday".
    if preposition:
        head = syntax.get_head(_find_root(syntax, preposition_token, phrase.last_token))
    elif relation not in (*_ADVERBIAL_RELATIONS, "appos", "dobj"):
        return None

    if preposition in ("until", "till", "to") and syntax.is_verb[head] and syntax.is_in_list(head, "postpone_verb"):
        noun = _find_scheduled_noun(syntax, head)
        return Anchor(noun, phrase.interval, phrase, True) if syntax.is_noun[noun] else None
    if preposition in ("of", "for"):  # "The riots of 1992", "a strike for Monday", "set for Friday"
        if preposition == "for" and syntax.is_verb[head] and syntax.is_in_list(head, "schedule_verb"):
            head = _find_scheduled_noun(syntax, head)
        return Anchor(head, phrase.interval, phrase, True) if syntax.is_noun[head] else None
    if preposition and preposition not in PREPOSITIONS:
        return None
    # "The worst year since 1990" does not date its verb.
    token = head if preposition == "since" else _find_dated_token(syntax, head, phrase)
    bound_type = PREPOSITIONS.get(preposition, "within")
    if preposition in ("until", "till") and syntax.is_negated[token]:  # "not until May"
        bound_type = "from"
    return Anchor(token, _compute_bounds(phrase, bound_type), phrase, token == head)


def _attach_to_nouns(syntax: Syntax, anchor: Anchor, root: int) -> Iterator[Anchor]:
    """Yield the anchors of the nouns that share the day or the period that the phrase at `root` gives to a verb."""
    verb, phrase = anchor.token, anchor.phrase
    if not syntax.is_verb[verb] or anchor.bounds != phrase.interval or anchor.bounds == UNBOUNDED:
        return
    # "The arrest on Monday sparked protests", and not "The arrest was on Monday condemned".
    subject, (_, first_token) = syntax.subject.item(verb), _find_preposition(syntax, phrase.first_token)
    is_between = 0 <= subject < first_token and phrase.last_token < verb
    ends_subject = is_between and syntax.is_verb[phrase.last_token + 1] and not syntax.is_verb[first_token - 1]
    if ends_subject and syntax.is_event_noun[subject]:
        yield Anchor(subject, anchor.bounds, phrase, False)
    # "Played in a tournament on Monday". Other nouns are often earlier: "apologized for the theft on Monday".
    head = syntax.get_head(syntax.get_head(root) if syntax.get_relation(root) == "pobj" else root)
    is_object = syntax.is_noun[head] and syntax.get_relation(head) == "pobj"
    if is_object and syntax.get_lemma(syntax.get_head(head)) in _OCCASION_PREPOSITIONS:
        yield Anchor(head, anchor.bounds, phrase, False)


def _find_preposition(syntax: Syntax, first_token: int) -> tuple[str, int]:
    """Return the preposition before `first_token`, which is empty if there is none, and its own first token."""
    sentence_start = syntax.parse.sentence_offsets.item(syntax.parse.sentence_index[first_token])
    token = _skip_approximators(syntax, first_token, sentence_start) - 1
    if token < sentence_start or syntax.get_relation(token) not in ("prep", "agent"):
        return "", first_token
    if token > sentence_start and (pair := f"{syntax.get_lemma(token - 1)} {syntax.get_lemma(token)}") in PREPOSITIONS:
        return pair, token - 1
    return syntax.get_lemma(token), token


def _compute_bounds(phrase: TimePhrase, bound_type: BoundType) -> DayInterval:
    start, end = phrase.interval
    if bound_type == "within" or phrase.interval == UNBOUNDED or (bound_type == "from" and phrase.is_range):
        return phrase.interval
    step = 0 if phrase.is_time else 1  # "After noon on Monday" includes Monday.
    if bound_type == "after":
        return DayInterval(start=end + step) if end + step < NO_END else UNBOUNDED
    if bound_type == "before":
        return DayInterval(end=start - step) if start - step > NO_START else UNBOUNDED
    return DayInterval(start=start) if bound_type == "from" else DayInterval(end=end)


def _find_dated_token(syntax: Syntax, head: int, phrase: TimePhrase) -> int:
    """Return the verb or event noun that `phrase` dates. The parser often attaches it to the nearest noun, `head`."""
    token = head
    for _ in range(_MAX_PATH_LENGTH):
        parent, relation = syntax.get_head(token), syntax.get_relation(token)
        if syntax.is_verb[token] and relation != "prep":
            return token
        if syntax.is_event_noun[token]:
            is_aspectual = relation == "dobj" and syntax.is_in_list(parent, "begin_verb end_verb")
            return parent if is_aspectual else token
        is_comparison = relation == "prep" and syntax.get_lemma(token) in ("than", "from", "compare", "versus")
        if relation not in _ARGUMENT_RELATIONS or (is_comparison and phrase.interval.start != phrase.interval.end):
            break  # "rose from 4% in May"
        token = parent
    return head


def _find_scheduled_noun(syntax: Syntax, verb: int) -> int:
    """Return the token of the event that `verb` schedules, or `verb` if there is none."""
    if syntax.get_relation(verb) in ("acl", "relcl"):
        return syntax.get_head(verb)
    return verb if syntax.object[verb] < 0 else int(syntax.object[verb])


def _skip_approximators(syntax: Syntax, token: int, min_token: int) -> int:
    """Return the first token of the words such as "the end of" that precede `token`, but not before `min_token`."""
    while token > min_token:
        pair = (syntax.get_lemma(token - 2), syntax.get_lemma(token - 1)) if token - 1 > min_token else ("", "")
        if pair == ("at", "least") or (pair[1] == "of" and syntax.is_in_list(token - 2, "part_noun")):
            token -= 2
        elif syntax.is_in_list(token - 1, "approximator"):
            token -= 1
        else:
            break
    return token


def _find_root(syntax: Syntax, first_token: int, last_token: int) -> int:
    """Return the first content token of the span whose head is outside it, or `last_token` if there is none."""
    for token in range(first_token, last_token):
        is_root = not first_token <= syntax.get_head(token) <= last_token
        if is_root and syntax.get_relation(token) not in ("punct", "det"):
            return token
    return last_token
