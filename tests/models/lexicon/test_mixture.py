"""The mixture of multinomials, against a direct implementation of the equations of Creswell et al. (2006)."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from eventdb.models.lexicon.mixture import Mixture, compute_background
from eventdb.models.lexicon.recipe import BootstrapRecipe
from eventdb.models.lexicon.trainer import fit_lexicon
from tests.models.support import build_bootstrap_data


@st.composite
def draw_count_matrix(draw):
    shape = draw(st.integers(4, 12)), draw(st.integers(2, 6))
    matrix = draw(arrays(np.int64, shape, elements=st.integers(0, 5), fill=st.nothing()))
    matrix[:, 0] += 2  # No term and no feature has a total of 0.
    matrix[0] += 1
    return matrix


def compute_reference_log_likelihood(vector, seed_rows, matrix, smoothing):
    background, seeds = matrix.sum(axis=0) / matrix.sum(), matrix[seed_rows]
    likelihood = 0.0
    for seed in seeds:
        probabilities = (1 - smoothing) * seed / seed.sum() + smoothing * background
        likelihood += seed.sum() / seeds.sum() * math.prod(probabilities**vector)
    return math.log(likelihood)


def compute_reference_log_odds(vector, positive_rows, negative_rows, matrix, smoothing):
    positive, negative = (
        compute_reference_log_likelihood(vector, rows, matrix, smoothing) for rows in (positive_rows, negative_rows)
    )
    return positive - negative


def fit_mixture_lexicon(matrix, **parameters):
    recipe = BootstrapRecipe(positive=["t00"], negative=["t01"], add_positive=1, add_negative=2, **parameters)
    return fit_lexicon(build_bootstrap_data(matrix), recipe).model


def test_likelihood_of_the_example_in_the_paper():
    mixture = Mixture(background=np.full(3, 1 / 3), smoothing=0)
    mixture.add_components(sparse.csr_array([[3, 1, 8], [4, 6, 1]]))
    [log_likelihood] = mixture.compute_log_likelihood(sparse.csr_array([[2, 0, 7]]))
    assert math.exp(log_likelihood) == pytest.approx(0.0019085, abs=5e-8)


def test_likelihood_with_several_blocks_of_components():
    matrix = np.random.default_rng(0).integers(1, 6, (150, 4))
    mixture = Mixture(compute_background(sparse.csr_array(matrix)), smoothing=0.2)
    mixture.add_components(sparse.csr_array(matrix[:140]))
    expected = [compute_reference_log_likelihood(row, range(140), matrix, 0.2) for row in matrix[140:]]
    assert len(mixture.log_probability_blocks) == 3
    assert mixture.compute_log_likelihood(sparse.csr_array(matrix[140:])) == pytest.approx(expected)


@given(draw_count_matrix(), st.floats(0.01, 0.9), st.integers(0, 3))
def test_scores_match_the_equations_and_the_sum_of_evidence(matrix, smoothing, round_count):
    lexicon = fit_mixture_lexicon(matrix, smoothing=smoothing, rounds=round_count, listed_contexts=2)
    positive_rows = [lexicon.row_by_term[seed.term] for seed in lexicon.seeds if seed.positive]
    negative_rows = [lexicon.row_by_term[seed.term] for seed in lexicon.seeds if not seed.positive]
    expected = [compute_reference_log_odds(row, positive_rows, negative_rows, matrix, smoothing) for row in matrix]
    assert lexicon.scores[2:] == pytest.approx(expected[2:], abs=1e-8)
    assert lexicon.scores[0] > 0
    assert lexicon.scores[1] < 0
    evidence_sums = np.add.reduceat(lexicon.evidence.contribution, lexicon.evidence.offsets[:-1])
    assert evidence_sums == pytest.approx(lexicon.scores, abs=1e-8)


@given(draw_count_matrix())
def test_incremental_rounds_select_the_same_seeds_as_full_rescoring(matrix):
    rows_by_sign, expected_seeds = {1: [0], -1: [1]}, set()
    for round_number in (1, 2, 3):
        log_odds = {
            row: round(compute_reference_log_odds(vector / vector.sum(), *rows_by_sign.values(), matrix, 0.1), 9)
            for row, vector in enumerate(matrix)
            if row not in rows_by_sign[1] + rows_by_sign[-1]
        }
        for sign, max_new_seeds in ((1, 1), (-1, 2)):
            ranking = sorted((-sign * score, row) for row, score in log_odds.items() if sign * score > 0)
            selected_rows = [row for _, row in ranking[:max_new_seeds]]
            rows_by_sign[sign] += selected_rows
            expected_seeds |= {(f"t{row:02}", sign, round_number) for row in selected_rows}
    seeds = fit_mixture_lexicon(matrix, rounds=3).seeds
    assert {(seed.term, seed.sign, seed.round) for seed in seeds if seed.round} == expected_seeds
