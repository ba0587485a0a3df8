"""The attribute ruler and the lemmatizer of `en_core_web_sm`, vectorized over a batch."""

import re
from typing import Any, NamedTuple, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from eventdb.arrays import Ints, Mask, factorize
from eventdb.parsing.parse import Word

_ASSIGNED_ATTRIBUTES = ("POS", "MORPH", "LEMMA")


class Categorical(NamedTuple):
    """One attribute of every token. The value of token i is `values[codes[i]]`."""

    values: list[Any]
    codes: Ints


class _AttributeMatcher:
    """An evaluator of the conditions of spaCy token patterns on one attribute, whose `values` may have duplicates."""

    def __init__(self, attribute: Categorical) -> None:
        unique_values, unique_codes = factorize(attribute.values)
        self._code_by_value = {value: code for code, value in enumerate(unique_values)}
        self._token_codes = unique_codes[attribute.codes].astype(np.int32)

    def match_tokens(self, condition: Any) -> Mask:
        """Return a mask of the tokens that satisfy `condition`: a literal, or one of `IN`, `NOT_IN` and `REGEX`."""
        if not isinstance(condition, dict):
            return np.asarray(self._token_codes == self._code_by_value.get(condition, -1))
        [(operator, operand)] = condition.items()
        values = filter(re.compile(operand).search, self._code_by_value) if operator == "REGEX" else operand
        is_listed = np.zeros(len(self._code_by_value), bool)
        is_listed[[self._code_by_value[value] for value in values if value in self._code_by_value]] = True
        return (~is_listed if operator == "NOT_IN" else is_listed)[self._token_codes]


class RuleAnnotator:
    """An annotator of parts of speech and lemmas that uses the rules and lookup tables of `nlp`."""

    def __init__(self, nlp: Language) -> None:
        self._vocab = nlp.vocab
        self._lemmatizer = cast(Any, nlp.get_pipe("lemmatizer"))
        lemma_index = self._lemmatizer.lookups.get_table("lemma_index")
        for pos, lemmas in list(lemma_index.items()):
            lemma_index[pos] = set(lemmas)  # They are loaded as lists, which the lemmatizer searches linearly.
        attribute_ruler = cast(Any, nlp.get_pipe("attribute_ruler"))
        # Passages have no whitespace tokens, so the rules for those never match.
        self._rules = [rule for rule in attribute_ruler.patterns if not rule["patterns"][0][0].get("IS_SPACE")]
        self._lemma_cache: dict[tuple[str, str, str], str] = {}  # The key is (form, pos, morph).

    def assign_words(
        self, forms: Categorical, tags: Categorical, relations: Categorical, passage_offsets: Ints
    ) -> tuple[list[Word], Ints]:
        """Assign a part of speech and a lemma to each token.

        Args:
            forms: The tokens' texts.
            tags: Their predicted Penn Treebank tags.
            relations: Their predicted dependency labels.
            passage_offsets: The token offsets of the passages, with shape `(n_passages + 1,)`.

        Returns:
            The distinct word types, and each token's index among them, with shape `(n_tokens,)`.
        """
        assigned_attributes = self._apply_rules(forms, tags, relations, passage_offsets)
        analyses, analysis_index = _find_unique_rows([forms, tags, *assigned_attributes])
        self._cache_lemmas({(form, pos, morph) for form, _, pos, morph, _ in analyses})
        words, word_index_by_analysis = factorize(
            Word(form, rule_lemma or self._lemma_cache[form, pos, morph], pos, tag)
            for form, tag, pos, morph, rule_lemma in analyses
        )
        return words, word_index_by_analysis[analysis_index]

    def _apply_rules(
        self, forms: Categorical, tags: Categorical, relations: Categorical, passage_offsets: Ints
    ) -> list[Categorical]:
        """Return the value of each of `_ASSIGNED_ATTRIBUTES`: from the last rule that sets it, or else ""."""
        matchers = {
            "LOWER": _AttributeMatcher(Categorical([form.lower() for form in forms.values], forms.codes)),
            "IS_SPACE": _AttributeMatcher(Categorical([False] * len(tags.values), tags.codes)),
            "TAG": _AttributeMatcher(tags),
            "DEP": _AttributeMatcher(relations),
        }
        # Rules are numbered from 1, and 0 means that no rule matched.
        rule_numbers = {attribute: np.zeros(len(forms.codes), np.int64) for attribute in _ASSIGNED_ATTRIBUTES}
        for rule_number, rule in enumerate(self._rules, 1):
            for pattern in rule["patterns"]:
                target_tokens = _find_match_starts(pattern, matchers, passage_offsets) + rule["index"]
                for attribute in rule["attrs"]:
                    rule_numbers[attribute][target_tokens] = rule_number
        return [
            Categorical(["", *(rule["attrs"].get(attribute) for rule in self._rules)], rule_numbers[attribute])
            for attribute in _ASSIGNED_ATTRIBUTES
        ]

    def _cache_lemmas(self, keys: set[tuple[str, str, str]]) -> None:
        """Lemmatize the `keys` that are not yet in the cache."""
        if missing_keys := keys.difference(self._lemma_cache):
            forms, parts_of_speech, morphs = map(list, zip(*missing_keys, strict=True))
            doc = Doc(self._vocab, words=forms, pos=parts_of_speech, morphs=morphs)
            lemmas = (self._lemmatizer.lemmatize(token)[0] for token in doc)
            self._lemma_cache.update(zip(missing_keys, lemmas, strict=True))


def _find_match_starts(
    pattern: list[dict[str, Any]], matchers: dict[str, _AttributeMatcher], passage_offsets: Ints
) -> Ints:
    """Return the first token of each match of the spaCy token `pattern` that lies within one passage."""
    masks = [
        np.logical_and.reduce([matchers[name].match_tokens(condition) for name, condition in conditions.items()])
        for conditions in pattern
    ]
    starts = np.flatnonzero(masks[0])
    for offset, mask in enumerate(masks[1:], 1):
        starts = starts[~np.isin(starts + offset, passage_offsets)]
        starts = starts[mask[starts + offset]]
    return starts


def _find_unique_rows(columns: list[Categorical]) -> tuple[list[tuple[Any, ...]], Ints]:
    """Return the values of each distinct combination of codes in `columns`, and each token's index among them."""
    shape = [len(column.values) for column in columns]
    keys = np.ravel_multi_index([column.codes for column in columns], shape)
    unique_keys, inverse = np.unique(keys, return_inverse=True)
    value_columns = [
        [column.values[code] for code in codes.tolist()]
        for column, codes in zip(columns, np.unravel_index(unique_keys, shape), strict=True)
    ]
    return list(zip(*value_columns, strict=True)), inverse
