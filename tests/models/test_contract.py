"""The `ModelFamily` protocol, for every built-in recipe of every registered family."""

import json
from dataclasses import dataclass, fields, replace
from importlib import import_module
from importlib.resources import files

import numpy as np
import pytest
from scipy.special import expit

from eventdb.corpus.repository import get_corpus, list_document_ids
from eventdb.db.queries import fetch_column
from eventdb.errors import UsageError
from eventdb.models.base import FitResult, FittedModel, ModelFamily
from eventdb.models.bundles import Bundle, open_bundle, write_bundle
from eventdb.models.explanations import sum_contributions
from eventdb.models.registry import FAMILY_LOADERS, get_family
from eventdb.models.reproduction import read_training_spec
from eventdb.models.storage import store_version
from eventdb.parsing.pipelines import parse_documents
from eventdb.parsing.spans import Spans
from eventdb.provenance.actors import Actor
from eventdb.provenance.repository import get_version, start_run
from eventdb.provenance.versions import Version
from tests import samples
from tests.models.support import SAMPLE_TEXT
from tests.parsing.support import parse_texts

SAMPLE_MODELS = {
    ("bootstrapped", "creswell2006"): "creswell",
    ("bootstrapped", "default"): "default-lexicon",
    ("trained", "jeong2013"): "jeong",
    ("trained", "default"): "default-recogniser",
}
"""The model in the fixture `db` for each family and recipe."""


@dataclass(frozen=True)
class Sample:
    """A stored version, and the result of fitting it again, which has never been serialised."""

    family: ModelFamily
    version: Version
    result: FitResult

    @property
    def model(self) -> FittedModel:
        return self.result.model


def list_built_in_recipes():
    """Return each (family, recipe) pair. A family's package defines `RECIPES` in its module `recipe`."""
    packages = {name: type(get_family(name)).__module__.rpartition(".")[0] for name in FAMILY_LOADERS}
    return [
        (name, recipe) for name, package in packages.items() for recipe in import_module(f"{package}.recipe").RECIPES
    ]


@pytest.fixture(scope="module", params=list_built_in_recipes(), ids="-".join)
def sample(request, module_db):
    assert request.param in SAMPLE_MODELS, f"Add a version of {request.param} to the fixture db and to SAMPLE_MODELS."
    family = get_family(request.param[0])
    with module_db.connection() as connection:
        version = get_version(connection, SAMPLE_MODELS[request.param])
        result = family.fit(connection, read_training_spec(connection, version))
        if result.model.training_counts is not None:  # Fitting from cached vectors does not read the counts.
            result = replace(
                result, model=replace(result.model, counts=family.load(connection, version).training_counts)
            )
        return Sample(family, version, result)


@pytest.fixture(scope="module")
def parse():
    """Several documents, with a multi-token event, an unseen noun and an empty text."""
    texts = [document.text for document in samples.generate_corpus(2, seed=9, sentence_count=4)]
    return parse_texts(SAMPLE_TEXT, "", "A mayor witnessed the sudden avalanche.", *texts)


def assert_equal_predictions(actual_model, expected_model, parse):
    assert actual_model.threshold == expected_model.threshold
    for threshold in (0, expected_model.threshold):
        actual, expected = actual_model.predict(parse, threshold), expected_model.predict(parse, threshold)
        assert expected.labels
        for field in fields(Spans):
            np.testing.assert_array_equal(getattr(actual, field.name), getattr(expected, field.name), field.name)


def assert_equal_models(actual_model, expected_model, parse):
    assert actual_model.compute_digests() == expected_model.compute_digests()
    np.testing.assert_equal(actual_model.get_weights(), expected_model.get_weights())
    assert_equal_predictions(actual_model, expected_model, parse)


def unpack_from_file(sample, model, path, **options):
    """Return `model` after a round trip through the bundle file `path`."""
    write_bundle(path, Bundle(sample.version, [], sample.family.pack(model)))
    with open_bundle(path) as bundle:
        return sample.family.unpack(bundle.version, bundle.parts, **options)


def get_check_results(checks):
    return {check["part"]: check["result"] for check in checks}


def test_every_family_has_a_sample_for_each_recipe():
    assert {family for family, _ in SAMPLE_MODELS} == FAMILY_LOADERS.keys()
    assert sorted(SAMPLE_MODELS) == sorted(list_built_in_recipes())


def test_version_names_its_family_and_recipe(sample):
    assert sample.version.family == sample.family.name
    assert SAMPLE_MODELS[sample.family.name, sample.version.parameters["recipe"]] == sample.version.name


def test_fit_is_deterministic(sample):
    assert sample.model.compute_digests().items() <= sample.version.digests.items()
    assert sample.result.parameters == sample.version.parameters
    assert json.loads(json.dumps(sample.result.summary)) == sample.version.summary
    assert sample.result.summary["features"] > 0


def test_save_and_load_round_trip(sample, connection, parse):
    spec, run_id = read_training_spec(connection, sample.version), start_run(connection, Actor("test"), "fit", {}, {})
    result = sample.family.fit(connection, spec)  # `save` may read temporary tables that `fit` created.
    version = store_version(connection, run_id, "copy", sample.family, spec, result)
    assert version.fingerprint == sample.version.fingerprint
    assert_equal_models(sample.family.load(connection, version), result.model, parse)


def test_pack_and_unpack_round_trip(sample, parse, tmp_path):
    assert_equal_models(unpack_from_file(sample, sample.model, tmp_path / "m.eventdb"), sample.model, parse)


def test_fitted_loaded_and_unpacked_models_give_identical_bundles(sample, connection, tmp_path):
    unpacked_model = unpack_from_file(sample, sample.model, tmp_path / "fitted")
    unpack_from_file(sample, unpacked_model, tmp_path / "unpacked")
    unpack_from_file(sample, sample.family.load(connection, sample.version), tmp_path / "loaded")
    assert (tmp_path / "unpacked").read_bytes() == (tmp_path / "fitted").read_bytes()
    assert (tmp_path / "loaded").read_bytes() == (tmp_path / "fitted").read_bytes()


def test_prediction_only_load_predicts_the_same(sample, connection, parse):
    model = sample.family.load(connection, sample.version, prediction_only=True)
    assert_equal_predictions(model, sample.model, parse)


def test_prediction_only_unpack_predicts_the_same(sample, parse, tmp_path):
    model = unpack_from_file(sample, sample.model, tmp_path / "m.eventdb", prediction_only=True)
    assert_equal_predictions(model, sample.model, parse)


def test_bundle_parts_are_numeric_arrays_or_json(sample):
    parts = sample.family.pack(sample.model)
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    assert {array.dtype.kind for array in arrays.values()} <= set("biuf")
    json.dumps([part for name, part in parts.items() if name not in arrays], allow_nan=False)
    assert "manifest" not in parts


@pytest.mark.parametrize("threshold", [0, 0.5, 0.8])
def test_predictions_are_ordered_disjoint_and_above_the_threshold(sample, parse, threshold):
    spans = sample.model.predict(parse, threshold)
    assert len(spans.labels) > 1
    assert {len(getattr(spans, field.name)) for field in fields(Spans)} == {len(spans.labels)}
    assert np.all(spans.first_token[1:] > spans.last_token[:-1])
    assert np.all(spans.first_token <= spans.focus_token)
    assert np.all(spans.focus_token <= spans.last_token)
    np.testing.assert_array_equal(parse.sentence_index[spans.first_token], parse.sentence_index[spans.last_token])
    assert spans.scores.min() > threshold
    assert spans.scores.max() <= 1


def test_threshold_is_exclusive(sample, parse):
    max_score = sample.model.predict(parse, 0).scores.max()
    assert sample.model.predict(parse, max_score).labels == []


@pytest.mark.parametrize("texts", [[""], ["?"], ["", " \n"]], ids=["empty", "punctuation", "whitespace"])
def test_input_without_words_has_no_spans_or_evidence(sample, connection, texts):
    parse = parse_texts(*texts)
    spans = sample.model.predict(parse, 0)
    assert spans.labels == []
    assert spans.context_scores.shape == (0, 2)
    assert sample.family.explain_spans(connection, sample.version, parse, spans, 5) == []


@pytest.mark.parametrize(("max_rows", "detailed"), [(2, True), (10_000, False)])
def test_span_evidence_sums_to_the_log_odds(sample, connection, parse, max_rows, detailed):
    spans = sample.model.predict(parse, 0.01)
    evidence = sample.family.explain_spans(connection, sample.version, parse, spans, max_rows, detailed=detailed)
    log_odds = np.array(list(map(sum_contributions, evidence)))
    assert expit(log_odds) == pytest.approx(spans.scores)
    is_invertible = spans.scores < 1 - 1e-6
    assert np.exp(log_odds[is_invertible]) == pytest.approx(1 / (1 / spans.scores[is_invertible] - 1), rel=1e-5)
    assert max(map(len, evidence)) <= max_rows + 2  # One row for the remainder, and one for the sentence.


def test_term_evidence_sums_to_its_score(sample, connection):
    event, non_event = (sample.family.explain_term(connection, sample.version, term, 1) for term in ("riot", "towel"))
    assert event.model == str(sample.version)
    assert event.subject == "riot"
    assert sum_contributions(event.evidence) == pytest.approx(event.score)
    assert event.score > non_event.score


def test_verify_reports_every_component_as_same(sample, connection):
    weight_names = [name for name, weights in sample.model.get_weights().items() if weights.size]
    expected = dict.fromkeys([*sample.model.compute_digests(), *weight_names], "same")
    assert get_check_results(sample.family.verify(connection, sample.version)) == expected


def test_verify_detects_a_different_digest(sample, connection):
    component = next(iter(sample.model.compute_digests()))
    version = replace(sample.version, digests=sample.version.digests | {component: "0" * 64})
    results = get_check_results(sample.family.verify(connection, version))
    assert [part for part, result in results.items() if result != "same"] == [component]
    assert results[component] == "differs"


def test_verify_detects_different_stored_weights(sample, connection):
    spec, run_id = read_training_spec(connection, sample.version), start_run(connection, Actor("test"), "fit", {}, {})
    result = sample.family.fit(connection, spec)
    component, weights = next(iter(result.model.get_weights().items()))
    weights += 1
    version = store_version(connection, run_id, "corrupt", sample.family, spec, result)
    results = get_check_results(sample.family.verify(connection, version))
    assert [part for part, result in results.items() if result != "same"] == [component]
    assert results[component] == "differs"


def test_evaluator_predicts_as_the_model_does(sample):
    documents = samples.generate_corpus(2, seed=9, labelled=True)
    parse, evaluator = (
        parse_documents(documents),
        sample.family.create_evaluator(sample.version, sample.model, 0.5, None),
    )
    spans = evaluator.predictor.predict(parse, evaluator.threshold)
    assert spans.scores.tolist() == sample.model.predict(parse, 0.5).scores.tolist()
    assert evaluator.select_gold_events(documents[0]) == documents[0].events


def test_evaluator_rejects_an_unknown_mode(sample):
    with pytest.raises(UsageError, match="mode 'sentence'"):
        sample.family.create_evaluator(sample.version, sample.model, 0.5, "sentence")


def test_member_queries_select_only_from_their_own_family(sample, connection):
    for family_name in FAMILY_LOADERS:
        for query in get_family(family_name).list_member_queries():
            sql = query.sql.format(version=":id", other_version=":id")
            members = fetch_column(connection, sql, id=sample.version.id)
            assert {type(member) for member in members} == ({str} if family_name == sample.family.name else set())
            assert len(set(members)) == len(members)


def test_report_section_refers_to_existing_values(sample, module_db, connection):
    gold_ids = list_document_ids(connection, get_corpus(connection, "heldout"))
    section = sample.family.build_report_section(connection, sample.version, gold_ids)
    connection.rollback()
    assert files("eventdb").joinpath(section.template).is_file()
    assert section.charts
    assert set(section.headline_sizes) <= sample.version.summary.keys()
    assert set(section.headline_metrics) <= module_db.evaluate(sample.version, corpus="heldout").keys()
