import pytest

from tests.models.lexicon.kernel.support import PROTEST_SEEDS, fit_sample_lexicon, list_mentions


@pytest.fixture(scope="module")
def protests():
    return fit_sample_lexicon(positive=[*PROTEST_SEEDS, "walk out"], label="PROTEST", pos="noun,verb").model


@pytest.fixture(scope="module")
def given_words():
    seeds = ["marijuana", "tear gas", "AK-47", "sit-in", "march", "strike", "re-election", "to doxx", "act of war"]
    seeds += ["mine", "WHO"]
    return fit_sample_lexicon(positive=seeds, label="X", mode="word", rounds=0).model


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Students protested.", ["protested"]),
        ("Nurses went on strike.", ["strike"]),
        ("The drivers walked out.", ["walked out"]),
        ("They walked home.", []),
        ("They struck a deal.", []),
        ("The miners struck on Monday.", ["struck"]),
        ("A rocket struck the building.", []),
        ("A missile strike followed.", []),
        ("The protesters left in March.", []),
    ],
)
def test_context_decides_each_mention(protests, text, expected):
    assert list_mentions(protests, text) == [(words, "PROTEST") for words in expected]


def test_context_mode_tags_by_contexts_alone():
    lexicon = fit_sample_lexicon(positive=PROTEST_SEEDS, label="PROTEST", mode="context").model
    assert list_mentions(lexicon, "The union staged a hunger strike.") == [("strike", "PROTEST")]
    assert list_mentions(lexicon, "Protest.") == []


def test_context_decides_between_classes():
    classes = {"PROTEST": PROTEST_SEEDS, "ATTACK": ["attack", "bombing", "raid", "strike", "assault"]}
    lexicon = fit_sample_lexicon(classes=classes, pos="noun,verb").model
    assert list_mentions(lexicon, "An air strike followed.") == [("strike", "ATTACK")]
    assert list_mentions(lexicon, "The union organized a strike.") == [("strike", "PROTEST")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Police seized Marijuana and two AK-47s.", ["Marijuana", "AK-47s"]),
        ("They used tear gas, and then tear-gas.", ["tear gas", "tear-gas"]),
        ("They sit in chairs at sit-ins.", ["sit-ins"]),
        ("They were acts of war.", ["acts of war"]),
        ("She seeks re-election.", ["re-election"]),
        ("They doxxed him.", ["doxxed"]),
        ("It is mine.", []),
        ("The WHO asked who was ill.", ["WHO"]),
        ("Lightning will strike it in March.", []),
    ],
)
def test_given_words_are_found_by_spelling(given_words, text, expected):
    assert [words for words, _ in list_mentions(given_words, text)] == expected
