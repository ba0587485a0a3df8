"""Feature templates: those of Jeong and Myaeng (2013), and the smaller set of the default recipe.

The paper's types are LSF (the token's lemma and senses), WF (a window), DF (dependencies) and CF (an LSF combined
with a WF or a DF).
"""

from collections.abc import Callable, Iterable
from typing import Literal

import numpy as np

from eventdb.arrays import Ints, Mask, factorize
from eventdb.models.linear.concepts import ConceptVocabulary, FeatureCollector, TokenConcepts, TokenPairs
from eventdb.models.linear.recipe import TrainRecipe
from eventdb.models.linear.senses import (
    disambiguate_senses,
    format_lemma_concept,
    get_first_sense,
    list_hypernym_names,
)
from eventdb.parsing.languages.english.links import extract_links
from eventdb.parsing.languages.english.wordnet import get_wordnet
from eventdb.parsing.parse import Parse

_WINDOW_OFFSETS = (-2, -1, 1, 2)
_DEPENDENCY_GROUPS = {
    "SUBJ": ("nsubj", "nsubjpass"),
    "OBJ": ("dobj", "dative", "pobj"),
    "COMP": ("acomp", "xcomp", "attr", "oprd"),
    "MOD": ("amod", "advmod", "npadvmod", "acl", "nummod", "quantmod"),
}
_FUNCTION_WORD_POS = ("DET", "CCONJ", "SCONJ", "PRON", "PART")
_SUFFIX_LENGTHS = (2, 3, 4)
_STEM_LENGTH = 5


def find_candidate_tokens(parse: Parse, recipe: TrainRecipe) -> Ints:
    """Return the tokens that may be part of an event. Hyphens may, because "sell-off" is three tokens."""
    is_excluded = parse.match_tokens("pos", "PUNCT", *(_FUNCTION_WORD_POS if recipe.features == "default" else ()))
    return np.flatnonzero(~is_excluded | parse.match_tokens("tag", "HYPH"))


def is_adjacent_to_previous(parse: Parse, tokens: Ints) -> Mask:
    """Return whether each of `tokens` directly follows the previous element of `tokens`, in the same sentence."""
    return np.asarray((np.diff(tokens, prepend=-2) == 1) & (np.diff(parse.sentence_index[tokens], prepend=-1) == 0))


def collect_features(
    parse: Parse, tokens: Ints, recipe: TrainRecipe, vocabulary: ConceptVocabulary
) -> FeatureCollector:
    """Return a collector with the sparse features of `tokens` under the templates of `recipe`."""
    collector = FeatureCollector(vocabulary, tokens, len(parse))
    add_features = _add_paper_features if recipe.features == "paper" else _add_default_features
    add_features(_ConceptExtractor(parse, recipe, vocabulary), collector)
    return collector


class _ConceptExtractor:
    """Derives the concepts of all tokens of one parse."""

    def __init__(self, parse: Parse, recipe: TrainRecipe, vocabulary: ConceptVocabulary) -> None:
        self.parse = parse
        self._vocabulary = vocabulary
        self._lemmas, lemma_index_by_word = factorize(map(format_lemma_concept, parse.words))
        self._lemma_index = lemma_index_by_word[parse.word_index]
        if not recipe.wordnet:
            self._synsets = np.full(len(parse), -1)
        elif recipe.senses == "lesk":
            self._synsets = disambiguate_senses(parse)
        else:
            self._synsets = np.array(list(map(get_first_sense, self._lemmas)), np.int64)[self._lemma_index]

    def extract_lemmas(self) -> TokenConcepts:
        return TokenConcepts.from_names(self._vocabulary, ([name] for name in self._lemmas), self._lemma_index)

    def extract_relations(self) -> TokenConcepts:
        names = ([f"relation:{relation}"] for relation in self.parse.relations)
        return TokenConcepts.from_names(self._vocabulary, names, self.parse.relation_index)

    def extract_tags(self, field: Literal["tag", "pos"]) -> TokenConcepts:
        return self._extract_word_field(field, lambda value: [f"{field}:{value}"])

    def extract_spellings(self) -> TokenConcepts:
        return self._extract_word_field("form", list_spelling_concepts)

    def extract_hypernyms(self) -> TokenConcepts:
        return self._extract_synsets(list_hypernym_names)

    def extract_categories(self) -> TokenConcepts:
        return self._extract_synsets(lambda synset: [get_wordnet().categories[synset]])

    def pair_neighbours(self, offset: int) -> TokenPairs:
        """Pair each token with the token at `offset` from it in the same sentence."""
        tokens = np.arange(max(-offset, 0), len(self.parse) - max(offset, 0))
        tokens = tokens[self.parse.sentence_index[tokens] == self.parse.sentence_index[tokens + offset]]
        return TokenPairs(tokens, tokens + offset)

    def _extract_word_field(self, field: str, get_names: Callable[[str], Iterable[str]]) -> TokenConcepts:
        values, value_index_by_word = factorize(getattr(word, field) for word in self.parse.words)
        return TokenConcepts.from_names(
            self._vocabulary, map(get_names, values), value_index_by_word[self.parse.word_index]
        )

    def _extract_synsets(self, get_names: Callable[[int], Iterable[str]]) -> TokenConcepts:
        synsets, synset_index = np.unique(self._synsets, return_inverse=True)
        names = (get_names(synset) if synset >= 0 else () for synset in synsets.tolist())
        return TokenConcepts.from_names(self._vocabulary, names, synset_index)


def _add_paper_features(extractor: _ConceptExtractor, collector: FeatureCollector) -> None:
    parse = extractor.parse
    lexical_concepts = extractor.extract_lemmas(), extractor.extract_hypernyms()
    tag = extractor.extract_tags("tag")
    contexts = [
        (f"word{offset:+}", concepts, extractor.pair_neighbours(offset))
        for offset in _WINDOW_OFFSETS
        for concepts in (*lexical_concepts, tag)
    ]
    for group, relations in _DEPENDENCY_GROUPS.items():
        dependents = np.flatnonzero(parse.match_tokens("relation", *relations))
        heads = parse.head[dependents]
        contexts += [(f"{group}.dependent", concepts, TokenPairs(heads, dependents)) for concepts in lexical_concepts]
        if group != "MOD":
            contexts += [
                (f"{group}.governor", concepts, TokenPairs(dependents, heads)) for concepts in lexical_concepts
            ]
    contexts.append(("word+0", tag, TokenPairs(collector.tokens, collector.tokens)))
    for concepts in lexical_concepts:
        collector.add_target_features(concepts)  # LSF
    for slot, context, pairs in contexts:
        for target in (None, *lexical_concepts):  # WF or DF, and then CF
            collector.add_context_features(target, slot, context, pairs)


def _add_default_features(extractor: _ConceptExtractor, collector: FeatureCollector) -> None:
    parse = extractor.parse
    lemma, tag, pos = extractor.extract_lemmas(), extractor.extract_tags("tag"), extractor.extract_tags("pos")
    relation, category = extractor.extract_relations(), extractor.extract_categories()
    for concepts in (lemma, tag, relation, category, extractor.extract_hypernyms(), extractor.extract_spellings()):
        collector.add_target_features(concepts)

    tokens = np.arange(len(parse))
    children = tokens[parse.head != tokens]
    self_pairs = TokenPairs(tokens, tokens)
    head_pairs, child_pairs = TokenPairs(children, parse.head[children]), TokenPairs(parse.head[children], children)
    window = {offset: extractor.pair_neighbours(offset) for offset in _WINDOW_OFFSETS}
    templates: list[tuple[TokenConcepts | None, str, TokenConcepts, TokenPairs]] = [
        *((target, "self", context, self_pairs) for target in (lemma, category) for context in (tag, relation)),
        (tag, "self", relation, self_pairs),
        *((None, f"word{offset:+}", context, window[offset]) for offset in window for context in (lemma, tag)),
        *((target, "word-1", context, window[-1]) for target in (lemma, tag) for context in (lemma, tag)),
        *((target, "word+1", context, window[1]) for target in (lemma, tag) for context in (lemma, tag)),
        *((relation, "head", context, head_pairs) for context in (lemma, tag, category, relation)),
        (lemma, "head", lemma, head_pairs),
        *((target, "child", relation, child_pairs) for target in (lemma, tag, category)),
        (pos, "child", lemma, child_pairs),
    ]
    for template in templates:
        collector.add_context_features(*template)

    links = extract_links(parse)
    link_masks = {
        "subject": links.relation_index == links.relations.index("subject"),
        "object": links.relation_index == links.relations.index("object"),
        "preposition": np.char.startswith(links.relations, "prep_")[links.relation_index],
    }
    for slot, mask in link_masks.items():
        heads, dependents = links.head[mask], links.dependent[mask]
        for context in (lemma, category):
            collector.add_context_features(None, f"{slot} of", context, TokenPairs(dependents, heads))
            collector.add_context_features(pos, slot, context, TokenPairs(heads, dependents))
        collector.add_context_features(lemma, slot, category, TokenPairs(heads, dependents))


def list_spelling_concepts(form: str) -> list[str]:
    """Return the form, shape, stem and suffixes of a word. The stem links a noun to the verb that it derives from."""
    lower_form = form.lower()
    shape = "digit" if form[:1].isdigit() else "upper" if form.isupper() else "title" if form.istitle() else "lower"
    suffixes = [f"suffix:{lower_form[-length:]}" for length in _SUFFIX_LENGTHS if len(lower_form) > length + 1]
    return [f"form:{lower_form}", f"shape:{shape}", f"stem:{lower_form[:_STEM_LENGTH]}", *suffixes]
