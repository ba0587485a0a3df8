"""Resolution of a user's words to terms: a part of speech, a lemma and derived forms for each."""

from collections.abc import Callable, Iterable

from eventdb.models.lexicon.pretrained import PretrainedVocabulary
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.seeds import Seed, list_seed_spellings
from eventdb.names import VERB_PREFIX, is_verb

_MIN_NOUN_SHARE = 0.02  # The parser tags a few occurrences of any verb as nouns.


def resolve_word(
    word: str, recipe: BootstrapRecipe, vocabulary: PretrainedVocabulary, get_frequency: Callable[[str], int]
) -> str:
    """Return the term that the lower-case `word` stands for. A word that is unknown in every form is its own term.

    A word that is both a noun and a verb is the more frequent of those that `recipe` includes, but a noun of action
    such as "hearing" is no inflection. The result resolves to itself, because a revision or reproduction repeats this.
    """
    if is_verb(word):
        return word
    noun = max((form for form in list_seed_spellings(word) if form == word or len(form) > 1), key=get_frequency)
    first_word, *particles = word.split(" ")
    inflected_verb = " ".join([vocabulary.verb_by_inflection.get(first_word, VERB_PREFIX + first_word), *particles])
    verb = VERB_PREFIX + word if get_frequency(VERB_PREFIX + word) else inflected_verb
    noun_frequency, verb_frequency = get_frequency(noun), get_frequency(verb)
    is_attested_noun = noun_frequency >= _MIN_NOUN_SHARE * verb_frequency
    if "verb" not in recipe.pos:
        is_noun = is_attested_noun or noun in vocabulary.derived_terms
    else:
        is_action_noun = (
            is_attested_noun and verb != VERB_PREFIX + noun and verb in vocabulary.derived_terms.get(noun, ())
        )
        is_noun = not verb_frequency or ("noun" in recipe.pos and (is_action_noun or noun_frequency >= verb_frequency))
    if not is_noun:
        return verb
    return noun if noun == word else resolve_word(noun, recipe, vocabulary, get_frequency)


def list_initial_seeds(recipe: BootstrapRecipe, vocabulary: PretrainedVocabulary) -> list[Seed]:
    """Return the seeds of round 0 for a resolved `recipe`: the given, the accepted, and their derived forms."""
    decided_terms = {term for term, _ in recipe.accepted}
    rejections = {(term, *recipe.parse_side(side)) for term, side in recipe.rejected}
    seeds = [
        Seed(term, positive, 0, None, "given", class_index=class_index)
        for terms, positive, class_index in recipe.list_seed_lists()
        for term in terms
        if term not in decided_terms and (term, positive, class_index) not in rejections
    ]
    for term, side in recipe.accepted:
        positive, class_index = recipe.parse_side(side)
        seeds.append(Seed(term, positive, 0, None, "accepted", class_index=class_index))
    if "verb" in recipe.pos:
        derived_seeds = _derive_seeds(seeds, recipe, vocabulary)
        seeds += [seed for seed in derived_seeds if (seed.term, True, seed.class_index) not in rejections]
    return sorted(seeds)


def list_exclusions(seeds: Iterable[Seed], recipe: BootstrapRecipe) -> list[tuple[str, int | slice]]:
    """Return each term that the user has excluded, with the index of that class or a slice of all classes."""
    return [
        *((seed.term, slice(None)) for seed in seeds if not seed.positive and not seed.round),
        *((term, recipe.parse_side(side)[1]) for term, side in recipe.rejected if side is not False),
    ]


def _derive_seeds(seeds: Iterable[Seed], recipe: BootstrapRecipe, vocabulary: PretrainedVocabulary) -> list[Seed]:
    given_terms = {term for seed_list in recipe.list_seed_lists() for term in seed_list.terms}
    given_terms.update(term for term, _ in recipe.accepted)
    derived_seeds: dict[tuple[str, int], Seed] = {}
    for seed in (seed for seed in seeds if seed.positive):
        homograph = seed.term.removeprefix(VERB_PREFIX) if is_verb(seed.term) else VERB_PREFIX + seed.term
        terms = vocabulary.derived_terms.get(seed.term, [])
        if homograph in vocabulary.derived_terms:
            terms = [*terms, homograph]
        for term in terms:
            if term not in given_terms and ("noun" in recipe.pos or is_verb(term)):
                derived_seed = seed._replace(term=term, source="derived", pulled_by=(seed.term,))
                derived_seeds.setdefault((term, seed.class_index), derived_seed)
    return list(derived_seeds.values())
