"""The examples in the grammar's files, and the errors that a maintainer of those files can get."""

import re
import tomllib

import pytest

from eventdb.tagging.stages.time_expressions import matcher
from eventdb.tagging.stages.time_expressions.grammar import RULES_PATH, WORDS_PATH, Grammar, load_grammar
from tests.tagging.stages.time_expressions.support import find_expressions, parse_texts

RULES = tomllib.loads(RULES_PATH.read_text("utf-8"))["rules"]
EXAMPLES = [(name, example, value) for name, rule in RULES.items() for example, value in rule["examples"].items()]
POSITIVE_EXAMPLES = [example for example in EXAMPLES if example[2]]
NEGATIVE_EXAMPLES = [example[:2] for example in EXAMPLES if not example[2]]


def split_example(example):
    """Return the text of `example` without its brackets, and the offsets that they mark."""
    return example.replace("[", "").replace("]", ""), example.index("["), example.index("]") - 1


def build_grammar(pattern):
    rules = {"phrases": {"pair": "a b"}, "rules": {"sample": {"type": "DATE", "pattern": pattern}}}
    return Grammar(tomllib.loads(WORDS_PATH.read_text("utf-8")), rules)


def test_every_rule_has_an_example():
    assert {name for name, _, _ in EXAMPLES} == {rule.name for rule in load_grammar().rules}


def test_every_class_and_phrase_is_used():
    words, rules = (tomllib.loads(path.read_text("utf-8")) for path in (WORDS_PATH, RULES_PATH))
    patterns = " ".join([*rules["phrases"].values(), *(rule["pattern"] for rule in RULES.values())])
    names = {*words["shapes"], *words["lists"], *words["values"], *rules["phrases"]}
    assert names - set(re.findall(r"<(\w+)", patterns)) == set()


@pytest.mark.parametrize(("name", "example", "value"), POSITIVE_EXAMPLES)
def test_example_has_its_extent_type_and_value(name, example, value):
    text, start, end = split_example(example)
    assert (start, end, RULES[name]["type"], value) in find_expressions(text)


@pytest.mark.parametrize(("name", "example", "value"), POSITIVE_EXAMPLES)
def test_lower_cased_example_has_the_same_value(name, example, value):
    text, start, end = split_example(example)
    assert (start, end, RULES[name]["type"], value) in find_expressions(text.lower())


@pytest.mark.parametrize(("name", "example", "value"), EXAMPLES)
def test_example_is_matched_by_its_own_rule(name, example, value):
    text, start, _ = split_example(example)
    assert [match.rule.name for match in matcher.find_matches(parse_texts(text)) if match.start == start] == [name]


@pytest.mark.parametrize(("name", "example"), NEGATIVE_EXAMPLES)
def test_exception_yields_no_expression(name, example):
    text, start, end = split_example(example)
    assert [match for match in find_expressions(text) if match.start < end and start < match.end] == []


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("(a | b", "Unbalanced"),
        ("a )", "Unbalanced"),
        ("<missing>", "<missing>"),
        ("<pair>@NN", "not a phrase"),
        ("a {colour=red}", "colour"),
        ("<units>", "units"),
    ],
)
def test_malformed_pattern_is_rejected(pattern, message):
    with pytest.raises(ValueError, match=message):
        build_grammar(pattern)
