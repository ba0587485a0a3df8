"""The five experiments of Creswell et al. (2006), on one corpus of counts and one labelled corpus."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from eventdb import progress
from eventdb.arrays import Floats
from eventdb.evaluation.results import BaselineRow, ExperimentTables, ModeRow, RecallRow, RoundRow, SeedSampleRow
from eventdb.models.lexicon.dataset import TrainingData
from eventdb.models.lexicon.evaluator import LabelledNouns
from eventdb.models.lexicon.metrics import Accuracies, compute_accuracies, compute_noun_metrics
from eventdb.models.lexicon.model import Lexicon
from eventdb.models.lexicon.recipe import MODES, BootstrapRecipe
from eventdb.models.lexicon.rounds import Validator
from eventdb.models.lexicon.seeds import SIGNS
from eventdb.models.lexicon.trainer import create_initial_state, fit_lexicon
from eventdb.parsing.languages.english.wordnet import get_wordnet

_EVENT_SYNSETS = ("event.n.01", "process.n.06")
_SEED_FRACTIONS = (0.2, 0.4, 0.6, 0.8, 1.0)


class _SystemScores(NamedTuple):
    """The log odds that one system gives to each noun of the test corpus."""

    seeds: str
    mode: str
    log_odds: Floats


@dataclass(frozen=True)
class NounExperiments:
    """The shared inputs of the experiments.

    Attributes:
        data: The counts to bootstrap from.
        recipe: The parameters, from `resolve_seeds`.
        test_nouns: The labelled nouns to score on.
        word_lists: Further baseline lexicons, by name.
        draw_count: The number of random samples of each fraction of the seeds.
    """

    data: TrainingData
    recipe: BootstrapRecipe
    test_nouns: LabelledNouns
    word_lists: Mapping[str, Collection[str]]
    draw_count: int

    def run_experiments(self, names: Collection[str]) -> ExperimentTables:
        """Return the table of each of the experiments `names`, in the paper's order."""
        tables: ExperimentTables = {}
        if "modes" in names:
            tables["modes"] = self.compare_modes()
        if "recall" in names:
            tables["recall"] = self.measure_recall()
        if "rounds" in names:
            tables["rounds"] = self.measure_rounds()
        if "seeds" in names:
            tables["seeds"] = self.vary_seed_count()
        if "lexicons" in names:
            tables["lexicons"] = self.compare_baselines()
        return tables

    def compare_modes(self) -> list[ModeRow]:
        """Experiment 1: accuracy in each mode, before and after bootstrapping."""
        mentions, is_event = self.test_nouns.mentions, self.test_nouns.is_event
        terms = np.array(mentions.terms)[mentions.term_index]
        is_ambiguous = np.isin(terms, np.intersect1d(terms[is_event], terms[~is_event]))
        rows: list[ModeRow] = []
        for seeds, mode, log_odds in self._score_modes():
            metrics = compute_noun_metrics(is_event, log_odds)
            ambiguous_accuracies = compute_accuracies(is_event[is_ambiguous], log_odds[is_ambiguous])
            row = _create_mode_row(seeds, mode, "ALL", metrics)
            row["attempted"] = metrics["attempted"]
            row["noun_f1"] = metrics["noun_f1"]
            row["average_on_ambiguous"] = ambiguous_accuracies["average_accuracy"]
            rows += [row, _create_mode_row(seeds, mode, "FAIR", metrics["fair"])]
        return rows

    def measure_recall(self) -> list[RecallRow]:
        """Experiment 2: recall alone, for a corpus in which only some events are labelled."""
        is_event = self.test_nouns.is_event
        baselines = [_SystemScores(name, "look-up", log_odds) for name, log_odds in self._score_baselines().items()]
        rows: list[RecallRow] = []
        for seeds, mode, log_odds in (*self._score_modes(), *baselines):
            metrics = compute_noun_metrics(is_event[is_event], log_odds[is_event])
            rows.append(
                {
                    "seeds": seeds,
                    "mode": mode,
                    "events": metrics["nouns"],
                    "recall": metrics["fair"]["event_accuracy"],
                    "attempted": metrics["attempted"],
                }
            )
        return rows

    def measure_rounds(self) -> list[RoundRow]:
        """Experiment 3: accuracy in word mode after each round."""
        history = create_initial_state(self.data, self.recipe).run_rounds(self._validator, early_stopping=False)
        return [
            {"round": round_number, "positives": positives, "negatives": negatives, **_select_accuracies(metrics)}
            for round_number, positives, negatives, metrics in history
            if metrics
        ]

    def vary_seed_count(self) -> list[SeedSampleRow]:
        """Experiment 4: accuracy from a random fraction of the seeds, expanded to the original size and beyond."""
        rows: list[SeedSampleRow] = []
        for fraction in progress.track_items("Seed fractions", _SEED_FRACTIONS):
            draws = range(self.draw_count if fraction < 1 else 1)
            accuracies = np.array([self._bootstrap_from_sample(fraction, draw) for draw in draws])
            deviations = accuracies[:, :, 1].std(axis=0).tolist()
            rows += [
                {
                    "share": fraction,
                    "round": stage - 1,
                    "total_accuracy": total_accuracy,
                    "average_accuracy": average_accuracy,
                    "deviation": deviations[stage],
                }
                for stage, (total_accuracy, average_accuracy) in enumerate(accuracies.mean(axis=0).tolist())
            ]
        return rows

    def compare_baselines(self) -> list[BaselineRow]:
        """Experiment 5: accuracy of look-up in WordNet and in word lists, and of the classifier."""
        classifier_scores = {
            f"{name}, {self.recipe.mode}": lexicon.score_mentions(self.test_nouns.mentions, self.recipe.mode)
            for name, lexicon in self._lexicons.items()
        }
        rows: list[BaselineRow] = []
        for name, log_odds in (self._score_baselines() | classifier_scores).items():
            metrics = compute_noun_metrics(self.test_nouns.is_event, log_odds)
            rows.append({"lexicon": name, **_select_accuracies(metrics), "noun_f1": metrics["noun_f1"]})
        return rows

    @cached_property
    def _lexicons(self) -> dict[str, Lexicon]:
        return {
            "given seeds": fit_lexicon(self.data, self.recipe.override_parameters(rounds=0)).model,
            "bootstrapped": fit_lexicon(self.data, self.recipe).model,
        }

    @cached_property
    def _validator(self) -> Validator:
        return self.test_nouns.create_validator()

    def _score_modes(self) -> Iterator[_SystemScores]:
        for name, lexicon in self._lexicons.items():
            for mode in MODES:
                yield _SystemScores(name, mode, lexicon.score_mentions(self.test_nouns.mentions, mode))

    def _score_baselines(self) -> dict[str, Floats]:
        wordnet, mentions = get_wordnet(), self.test_nouns.mentions

        def match_event_senses(term: str) -> list[bool]:
            return [wordnet.is_descendant(synset, *_EVENT_SYNSETS) for synset in wordnet.get_senses(term, "n")]

        predicates: dict[str, Callable[[str], bool]] = {
            "WordNet, first sense": lambda term: any(match_event_senses(term)[:1]),
            "WordNet, any sense": lambda term: any(match_event_senses(term)),
            **{name: frozenset(words).__contains__ for name, words in self.word_lists.items()},
        }
        return {
            name: np.where(list(map(predicate, mentions.terms)), 1.0, -1.0)[mentions.term_index]
            for name, predicate in predicates.items()
        }

    def _bootstrap_from_sample(self, fraction: float, draw: int) -> list[tuple[float, float]]:
        """Return total and average accuracy: of the sample, at the original seed counts, and after each round."""
        recipe = self.recipe
        seed_lists = [
            [term for term in seeds if term in self.data.row_by_term] for seeds in (recipe.positive, recipe.negative)
        ]
        rng = np.random.default_rng([draw, round(100 * fraction)])
        positive, negative = (
            sorted(rng.choice(seeds, math.ceil(fraction * len(seeds)), replace=False).tolist()) if seeds else []
            for seeds in seed_lists
        )
        state = create_initial_state(self.data, recipe.override_parameters(positive=positive, negative=negative))
        stages = [self._validator(state.score_terms)]
        for _ in range(sum(map(len, seed_lists))):
            positive_deficit, negative_deficit = (
                max(len(seeds) - state.count_seeds(sign), 0) for seeds, sign in zip(seed_lists, SIGNS, strict=True)
            )
            if not (positive_deficit or negative_deficit):
                break
            if not state.run_round(
                min(positive_deficit, recipe.add_positive), min(negative_deficit, recipe.add_negative)
            ):
                break
        stages += [
            entry.validation for entry in state.run_rounds(self._validator, early_stopping=False) if entry.validation
        ]
        stages += stages[-1:] * (recipe.rounds + 2 - len(stages))  # A run that converged keeps its last accuracy.
        return [(metrics["total_accuracy"], metrics["average_accuracy"]) for metrics in stages]


def _create_mode_row(seeds: str, mode: str, scoring: str, metrics: Accuracies) -> ModeRow:
    return cast(ModeRow, {"seeds": seeds, "mode": mode, "scoring": scoring, **_select_accuracies(metrics)})


def _select_accuracies(metrics: Accuracies) -> Accuracies:
    return {
        "event_accuracy": metrics["event_accuracy"],
        "nonevent_accuracy": metrics["nonevent_accuracy"],
        "total_accuracy": metrics["total_accuracy"],
        "average_accuracy": metrics["average_accuracy"],
    }
