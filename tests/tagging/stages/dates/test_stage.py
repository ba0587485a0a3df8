"""The dates of events, from parsed text. Brackets mark the event, and `..` separates its bounds."""

import random

import numpy as np
import pytest

from eventdb.documents import FACTUALITIES, Document
from eventdb.parsing.pipelines import parse_documents
from eventdb.tagging.stages.dates.stage import assign_event_dates, explain_event_date
from eventdb.tagging.stages.results import Factualities
from eventdb.tagging.stages.time_expressions.stage import find_time_expressions
from tests.parsing.support import use_small_chunks

THURSDAY = "2020-05-07"
NARRATIVE = "The siege began in 1870. The city fell in 1871. "

OWN_EXPRESSION_CASES = [
    ("Dock workers [ended] their strike in Leeds on Tuesday.", "2020-05-05..2020-05-05"),
    ("On Monday, nurses [marched] through the city.", "2020-05-04..2020-05-04"),
    ("Police [arrested] the owner of the shop in Leeds yesterday.", "2020-05-06..2020-05-06"),
    ("The mayor on Tuesday [resigned].", "2020-05-05..2020-05-05"),
    ("The mayor visited the victims of Monday's [attack].", "2020-05-04..2020-05-04"),
    ("Historians still study the [riots] of 1992.", "1992-01-01..1992-12-31"),
    ("The [vote] is scheduled for 12 June 2020.", "2020-06-12..2020-06-12"),
    ("The plant [closed] in March 2019.", "2019-03-01..2019-03-31"),
    ("The plant [closed] this year.", "2020-01-01..2020-05-07"),
    ("Prices have [risen] since March 2019.", "2019-03-01..2020-05-07"),
    ("The miners [worked] until March 2019.", "..2019-03-31"),
    ("The miners did not [return] until March 2019.", "2019-03-01..2020-05-07"),
    ("The plant [closed] before March 2019.", "..2019-02-28"),
    ("The plant [closed] after March 2019.", "2019-04-01..2020-05-07"),
    ("The plant had [closed] by the end of 2018.", "..2018-12-31"),
    ("The plant will [close] by June 2021.", "2020-05-07..2021-06-30"),
    ("The miners [protested] from March 2019 to June 2019.", "2019-03-01..2019-06-30"),
    ("The miners [protested] between 2015 and 2017.", "2015-01-01..2017-12-31"),
    ("The miners [protested] on Monday and Tuesday.", "2020-05-04..2020-05-05"),
    ("The [rally] was postponed until June.", "2020-06-01..2020-06-30"),
    ("The [arrest] of the mayor in Chicago on Monday sparked protests.", "2020-05-04..2020-05-04"),
    ("He was hurt during a training [exercise] on Monday.", "2020-05-04..2020-05-04"),
    ("The unrest began on Monday, when the mayor [resigned].", "2020-05-04..2020-05-04"),
    ("The miners [protested] on 5 May 2021.", "2021-05-05..2021-05-05"),
]
LINKED_EVENT_CASES = [
    ("On 3 May 1990, police searched the house and [arrested] its owner.", "1990-05-03..1990-05-03"),
    ("Police searched the house on Tuesday and [arrested] its owner.", "2020-05-05..2020-05-05"),
    ("She was born on 3 May 1950 and [moved] to Leeds.", "1950-05-03..2020-05-07"),
    ("A bomb exploded on Tuesday, [killing] three people.", "2020-05-05..2020-05-05"),
    ("Three people [died] when a bomb exploded on Tuesday.", "2020-05-05..2020-05-05"),
    ("Students held a [rally] on Tuesday.", "2020-05-05..2020-05-05"),
    ("Three people were [killed] in Tuesday's attack.", "2020-05-05..2020-05-05"),
    ("Three people were [charged] in Tuesday's attack.", "..2020-05-07"),
    ("Dock workers ended their [strike] in Leeds on Tuesday.", "..2020-05-05"),
    ("There were [protests] in Leeds and York on Monday.", "2020-05-04..2020-05-04"),
    ("Hundreds gathered on Monday to [protest] the law.", "2020-05-04..2020-05-04"),
    ("He was [killed] in a police shooting on Monday.", "2020-05-04..2020-05-04"),
    ("Nurses went on [strike] on Monday.", "2020-05-04..2020-05-04"),
    ("The [strike] lasted from 3 May to 5 May.", "2020-05-03..2020-05-05"),
    ("The [strike] began on Monday.", "2020-05-04..2020-05-07"),
    ("The mayor [resigned] after Monday's riot.", "2020-05-04..2020-05-07"),
    ("The mayor resigned on Tuesday after police [searched] her office.", "..2020-05-05"),
    ("Police said on Tuesday that they had [arrested] the owner.", "..2020-05-05"),
    ("The mayor said in 2010 that she would [resign].", "2010-01-01..2020-05-07"),
    ("Students held a rally on Monday. The mayor criticised the [rally].", "2020-05-04..2020-05-04"),
    ('"We lost," the mayor said on Monday. "It is over," she [said].', "2020-05-04..2020-05-04"),
]
DOCUMENT_DATE_CASES = [
    ("Students [protested].", "..2020-05-07"),
    ("Students will [protest].", "2020-05-07.."),
    ("Students [protested] for three days.", "..2020-05-07"),
    ("The union voted on Tuesday. The company [fired] its director.", "..2020-05-07"),
    ("Police [said] that the road was closed.", "2020-05-07..2020-05-07"),
    ("The road is [expected] to reopen, police said.", "2020-05-07..2020-05-07"),
    ("Police said that students [protested].", "..2020-05-07"),
    ("Students protested on Wednesday. Police [said] that the road was closed.", "2020-05-06..2020-05-07"),
    ("Police [said] earlier that the road was closed.", "..2020-05-07"),
    ("When the bridge collapsed, the mayor [said] that it was old.", "..2020-05-07"),
    ("The mayor said that sales [declined].", "..2020-05-07"),
    (NARRATIVE + "The general [said] that the war was over.", "..2020-05-07"),
    (NARRATIVE + '"We will [return]," the general said.', ".."),
]


def prepare_inputs(texts, document_date=THURSDAY):
    """Return the parse of `texts`, its time expressions and its documents' dates."""
    parse = parse_documents([Document(str(index), text) for index, text in enumerate(texts)])
    document_dates = np.array([document_date] * len(texts), "datetime64[D]")
    return parse, find_time_expressions(parse, document_dates), document_dates


def create_factualities(event_count, label="actual"):
    return Factualities(np.full(event_count, FACTUALITIES.index(label)), np.zeros(event_count))


def remove_marks(text):
    return text.replace("[", "").replace("]", "")


def apply_to_marked_event(function, text, document_date, label):
    parse, expressions, document_dates = prepare_inputs([remove_marks(text)], document_date)
    tokens = np.flatnonzero(parse.start == text.index("["))
    event = tokens if function is assign_event_dates else tokens.item()
    return function(parse, event, create_factualities(1, label), expressions, document_dates)


def date_event(text, document_date=THURSDAY, label="actual"):
    return apply_to_marked_event(assign_event_dates, text, document_date, label)


def list_reasons(text, document_date=THURSDAY):
    return [row["reason"] for row in apply_to_marked_event(explain_event_date, text, document_date, "actual")]


def date_tokens(inputs, tokens):
    parse, expressions, document_dates = inputs
    return assign_event_dates(parse, tokens, create_factualities(len(tokens)), expressions, document_dates)


def format_bounds(dates):
    return [f"{start}..{end}".replace("NaT", "") for start, end in zip(dates.start, dates.end, strict=True)]


@pytest.fixture(scope="module")
def shuffled_texts():
    sentences = [remove_marks(text) for text, _ in OWN_EXPRESSION_CASES + LINKED_EVENT_CASES + DOCUMENT_DATE_CASES]
    rng = random.Random(0)
    return [" ".join(rng.choices(sentences, k=sentence_count)) for sentence_count in (5, 400, 20)]


@pytest.fixture(scope="module")
def shuffled_inputs(shuffled_texts):
    return prepare_inputs(shuffled_texts)


@pytest.mark.parametrize(("text", "expected"), OWN_EXPRESSION_CASES + LINKED_EVENT_CASES + DOCUMENT_DATE_CASES)
def test_event_has_bounds(text, expected):
    assert format_bounds(date_event(text)) == [expected]


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("Unions announce a [strike].", "future", "2020-05-07.."),
        ("Students may [protest].", "uncertain", ".."),
        ("Students did not [protest].", "negated", "..2020-05-07"),
        ("The union said that it plans a [strike].", "future", "2020-05-07.."),
        ("The general planned to [attack].", "future", ".."),
    ],
)
def test_factuality_selects_the_bound(text, label, expected):
    assert format_bounds(date_event(text, label=label)) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Students [protested] on Tuesday.", ".."),
        ("Police [said] that the road was closed.", ".."),
        ("Students [protested] on 5 May 2020.", "2020-05-05..2020-05-05"),
        ("Prices have [risen] since 2019.", "2019-01-01.."),
    ],
)
def test_undated_document_has_only_absolute_bounds(text, expected):
    assert format_bounds(date_event(text, None)) == [expected]


@pytest.mark.parametrize(
    ("text", "document_date", "source", "expression_index"),
    [
        ("The plant opened in 1990. It [closed] on Tuesday.", THURSDAY, "expression", 1),
        ("Students held a [rally] on Tuesday.", THURSDAY, "expression", 0),
        ("Students [protested].", THURSDAY, "document", -1),
        ("Students [protested] on Tuesday.", None, None, -1),
    ],
)
def test_source_names_the_expression_or_the_document(text, document_date, source, expression_index):
    dates = date_event(text, document_date)
    assert dates.sources == [source]
    assert dates.expression_index.tolist() == [expression_index]


def test_explanation_follows_links_to_the_expression():
    assert list_reasons("A bomb exploded on Tuesday, [killing] three people.") == [
        '"killing" accompanies "exploded"',
        'the time expression "Tuesday" (2020-05-05) dates "exploded": 2020-05-05',
    ]


@pytest.mark.parametrize(
    ("text", "document_date", "expected"),
    [
        ("Students [protested].", THURSDAY, "is past or present at the document's date, 2020-05-07"),
        ("Students will [protest].", THURSDAY, "is future at the document's date"),
        ("Police [said] that the road was closed.", THURSDAY, "in a news report of 2020-05-07"),
        ("Students [protested].", None, "the document has no date"),
    ],
)
def test_explanation_without_expression_names_the_document_date(text, document_date, expected):
    assert expected in list_reasons(text, document_date)[-1]


@pytest.mark.parametrize("texts", [[], [""], ["Students protested on Tuesday."]])
def test_no_events_have_no_dates(texts):
    assert date_tokens(prepare_inputs(texts), np.zeros(0, np.int64)).sources == []


def test_start_is_never_after_end(shuffled_inputs):
    dates = date_tokens(shuffled_inputs, np.arange(len(shuffled_inputs[0])))
    assert not (dates.start > dates.end).any()


def test_date_does_not_depend_on_other_events(shuffled_inputs):
    all_bounds = format_bounds(date_tokens(shuffled_inputs, np.arange(len(shuffled_inputs[0]))))
    tokens = np.random.default_rng(0).integers(len(all_bounds), size=500)
    assert format_bounds(date_tokens(shuffled_inputs, tokens)) == [all_bounds[token] for token in tokens]


def test_date_does_not_depend_on_other_documents(shuffled_texts, shuffled_inputs):
    single_inputs = prepare_inputs(shuffled_texts[-1:])
    batch_bounds = format_bounds(date_tokens(shuffled_inputs, np.arange(*shuffled_inputs[0].document_offsets[-2:])))
    assert format_bounds(date_tokens(single_inputs, np.arange(len(single_inputs[0])))) == batch_bounds


def test_date_does_not_depend_on_chunks(shuffled_inputs, monkeypatch):
    tokens = np.arange(len(shuffled_inputs[0]))
    expected = format_bounds(date_tokens(shuffled_inputs, tokens))
    use_small_chunks(monkeypatch)
    assert format_bounds(date_tokens(shuffled_inputs, tokens)) == expected
