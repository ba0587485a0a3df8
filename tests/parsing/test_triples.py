import pytest

from eventdb.parsing.triples import Feature, count_triples, find_terms
from tests.parsing.support import build_parse, parse_texts


@pytest.mark.parametrize(
    ("text", "expected_triples"),
    [
        ("The storm destroyed the bridges.", {"storm (destroy, subject, *)", "bridge (destroy, object, *)"}),
        ("The bridge was destroyed by a storm.", {"storm (destroy, subject, *)", "bridge (destroy, object, *)"}),
        ("We saw the storm that destroyed it.", {"storm (destroy, subject, *)"}),
        ("The war was a disaster.", {"war (disaster, predicate, *)", "disaster (*, predicate, war)"}),
        ("They slept during the long war.", {"war (sleep, prep_during, *)", "war (*, modifier, long)"}),
        ("They feared riots and floods.", {"flood (fear, object, *)", "riot (*, conjunction, flood)"}),
        ("The king's death shocked 300 people.", {"death (*, possessor, king)", "people (*, modifier, <number>)"}),
    ],
    ids=["active", "passive", "relative-clause", "copula", "preposition", "conjunction", "possessor-and-number"],
)
def test_triples_use_logical_relations(text, expected_triples):
    counts = count_triples(parse_texts(text)).counts
    rows, columns = counts.matrix.nonzero()
    triples = {f"{counts.terms[row]} {counts.features[column]}" for row, column in zip(rows, columns, strict=True)}
    assert expected_triples <= triples


@pytest.mark.parametrize(
    ("kind", "expected_terms"),
    [("common", {"heart", "attack", "man"}), ("compound", {"heart attack"}), ("proper", {"new york"})],
)
def test_find_terms_selects_by_kind(kind, expected_terms):
    occurrences = find_terms(parse_texts("Heart attacks killed two men in New York."), kind)
    assert sorted(occurrences.terms) == sorted(expected_terms)


def test_count_triples_sums_occurrences_and_excludes_internal_modifiers():
    sentence = "Heart/NOUN/1/compound attacks/NOUN/2/nsubj kill/VERB/2/ROOT"
    batch_counts = count_triples(build_parse(sentence, sentence), "compound")
    assert batch_counts.counts.features == [Feature("dependent", "subject", "kill")]
    assert batch_counts.counts.matrix.toarray().tolist() == [[2]]
    assert batch_counts.document_index.tolist() == [0, 1]
    assert batch_counts.start.tolist() == [6, 6]
