"""Whether an expression lies before or after the document's date, according to the words that govern it."""

from typing import NamedTuple

from eventdb.parsing.parse import Parse, Word
from eventdb.tagging.stages.time_expressions.grammar import load_grammar
from eventdb.tagging.stages.time_expressions.matcher import Match
from eventdb.tagging.stages.time_expressions.tokens import find_root, get_preceding_form, get_relation, get_word

_MAX_ANCESTOR_COUNT = 10
_MAX_AUXILIARY_DISTANCE = 6


class Tense(NamedTuple):
    """The side of the anchor on which an expression lies.

    Attributes:
        sign: -1 for the past, 1 for the future, and 0 if it is unknown.
        cue: The word that shows it.
        is_direct: Whether the cue governs the expression, with no noun or other verb between them.
    """

    sign: int = 0
    cue: str = ""
    is_direct: bool = False


def find_tense(parse: Parse, match: Match) -> Tense:
    """Return the tense of `match`, from its preposition or else from the nearest ancestor that has one."""
    cues = load_grammar().cues
    preposition = get_preceding_form(parse, match)
    if preposition in cues.past_prepositions:
        return Tense(-1, preposition, is_direct=True)
    token = find_root(parse, match)
    is_prospective = preposition in cues.future_prepositions or preposition in cues.goal_prepositions
    is_direct = not is_prospective and get_relation(parse, token) != "dobj"
    has_infinitive = False
    for _ in range(_MAX_ANCESTOR_COUNT):
        head = parse.head.item(token)
        if head == token and has_infinitive:  # A headline with no finite verb, as in "Nurses to strike on Monday".
            return Tense(1, "to")
        if head == token or get_relation(parse, token) == "ccomp":  # A quotation has its own tense.
            break
        token = head
        if match.first_token <= token <= match.last_token:
            continue
        word = get_word(parse, token)
        is_verb = word.pos in ("VERB", "AUX")
        auxiliaries = _list_auxiliaries(parse, token) if is_verb else []
        # In "postponed the vote on Monday" the day is that of the verb, and in "postponed it until Monday" it is not.
        if word.lemma.lower() in cues.future_lemmas and (is_prospective or word.pos == "ADJ"):
            # The date of "was due on Monday" can have passed by now.
            verb_group = auxiliaries if is_verb else [get_word(parse, parse.head.item(token))]
            return Tense(1, word.form, is_direct=all(verb.tag != "VBD" for verb in verb_group))
        if word.form.lower() in cues.future_markers:
            return Tense(1, word.form)
        if word.form.lower() in cues.past_prepositions:
            return Tense(-1, word.form)
        if is_verb:
            tense = _classify_verb(word, auxiliaries, is_direct, precedes_verb=match.last_token < token)
            if tense is not None:
                return Tense(1, word.form) if is_prospective and not tense.sign else tense
            if any(auxiliary.tag == "TO" for auxiliary in auxiliaries):
                if preposition in cues.future_prepositions:  # As in "vowed to return by Monday".
                    return Tense(1, preposition)
                is_prospective = has_infinitive = True
        if is_verb or word.pos in ("NOUN", "PROPN"):
            is_direct = False
    return Tense()


def is_past_perfect(parse: Parse, match: Match) -> bool:
    """Return whether the nearest verb that governs `match` has the auxiliary "had"."""
    token = match.last_token
    for _ in range(_MAX_ANCESTOR_COUNT):
        token = parse.head.item(token)
        if get_word(parse, token).pos in ("VERB", "AUX"):
            return any(word.lemma == "have" and word.tag == "VBD" for word in _list_auxiliaries(parse, token))
    return False


def is_general_present(parse: Parse, token: int) -> bool:
    """Return whether `token` modifies a verb in the simple present that states a fact, and not a timetable."""
    if get_relation(parse, token) not in ("npadvmod", "advmod"):
        return False
    head = parse.head.item(token)
    if get_word(parse, head).pos == "NOUN" and get_relation(parse, head) == "nsubj":  # As in "prices today are high".
        head = parse.head.item(head)
    verb = get_word(parse, head)
    is_simple_present = verb.tag in ("VBP", "VBZ") and not _list_auxiliaries(parse, head)
    return is_simple_present and verb.lemma.lower() not in load_grammar().cues.timetable_lemmas


def _list_auxiliaries(parse: Parse, verb: int) -> list[Word]:
    start = max(verb - _MAX_AUXILIARY_DISTANCE, 0)
    return [
        get_word(parse, token)
        for token, head in enumerate(parse.head[start:verb].tolist(), start)
        if head == verb and get_relation(parse, token) in ("aux", "auxpass")
    ]


def _classify_verb(verb: Word, auxiliaries: list[Word], is_direct: bool, *, precedes_verb: bool) -> Tense | None:
    """Return the tense of a verb group, or `None` if it is not finite and has that of its governor."""
    finite = auxiliaries[0] if auxiliaries else verb
    is_perfect = any(auxiliary.lemma in ("have", "'ve") for auxiliary in auxiliaries)
    if finite.tag == "VBD" or (is_perfect and finite.tag != "TO" and finite.lemma != "will"):
        return Tense(-1, verb.form, is_direct)
    cues = load_grammar().cues
    if finite.form.lower() in cues.future_auxiliaries:
        return Tense(1, finite.form, is_direct)
    if finite.form.lower() in cues.modal_auxiliaries:
        # The modal of "Tuesday's ruling may stand" says nothing about the date of its subject.
        return Tense() if precedes_verb and not is_direct else Tense(1, finite.form)
    if finite.tag in ("VBP", "VBZ"):
        # The simple present with a date is a timetable, as in "the trial starts on Monday".
        return Tense(1, verb.form) if is_direct and verb.tag != "VBN" else Tense()
    return Tense(-1, verb.form) if finite.tag == "VBN" else None
