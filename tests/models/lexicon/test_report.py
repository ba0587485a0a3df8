"""The detection of semantic drift for a lexicon's report."""

from eventdb.models.lexicon.report import find_drift_origins
from eventdb.models.lexicon.seeds import Seed


def test_drift_origin_has_descendants_and_no_initial_neighbour():
    terms = ["war", "battle", "match", "lighter", "torch"]
    seeds = [Seed("war", True, 0, None, "given")]
    seeds += [Seed(terms[n], True, n, 1.0, "bootstrapped", pulled_by=(terms[n - 1],)) for n in range(1, len(terms))]
    assert find_drift_origins(seeds) == [
        {"seed": "match", "round": 2, "drawn_in_by": ("battle",), "led_to": ["lighter", "torch"]},
        {"seed": "lighter", "round": 3, "drawn_in_by": ("match",), "led_to": ["torch"]},
    ]
