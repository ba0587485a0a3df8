"""The content of a report: comparisons, errors and each family's section."""

import base64
from datetime import date

import pytest
from lxml import html

from eventdb import Document
from eventdb.models.lexicon.report import find_drift_origins
from eventdb.models.lexicon.seeds import Seed
from eventdb.models.linear import report as linear_report
from tests import samples


@pytest.fixture
def build_page(tmp_path):
    def build_and_parse(db, models, corpus=None):
        return html.fromstring(db.report(models, corpus=corpus, output=tmp_path / "report.html").read_bytes())

    return build_and_parse


def test_versions_are_compared_by_seed_and_by_mention(db, build_page):
    db.load(samples.parse_marked_text("a", "The [riot|OCCURRENCE] ended."), corpus="c")
    db.seeds.revise("creswell", reject=["riot"])
    page = build_page(db, ["creswell@1", "creswell@2"], "c")
    [mention] = page.xpath("//article[1]//li")
    assert mention.text_content().strip() == "EVENT → none · aThe riot ended."
    assert "1 only here: riot (positive)" in page.xpath("//article[1]//td/text()")


def test_excerpt_highlights_the_predicted_events(db, build_page):
    db.load(samples.parse_marked_text("a", "The teacher slept during the riot."), corpus="c")
    page = build_page(db, "creswell", "c")
    assert page.xpath("//details[@class='document']//mark/text()") == ["riot"]
    assert page.xpath("//details[@class='document']/p/text()") == ["The teacher slept during the ", "."]


def test_excerpt_shows_the_record(db, build_page):
    db.load(Document("a", "R&D nurses protested on Tuesday.", date=date(2020, 5, 7)), corpus="c")
    [record] = build_page(db, "starter", "c").xpath("//span[@class='record']")
    fields = {field.findtext("i"): field[0].tail for field in record}
    assert fields["factuality"].startswith("actual")
    assert fields["agent"] == "R&D nurses"
    assert fields["date"] == "2020-05-05"


def test_imported_versions_have_weights_and_no_excerpts(db, other_db, build_page, tmp_path):
    models = ["creswell", "default-recogniser"]
    for model in models:
        other_db.models.import_(db.models.export(model, tmp_path / "m.eventdb"))
    page = build_page(other_db, models)
    assert page.text_content().count("has no sentences") == 2
    features = page.xpath("//section[h2='Features with the largest weights']//td[1]/text()")
    assert features == [row["feature"] for row in other_db.features.selected("default-recogniser", limit=25)]


def test_selection_methods_are_compared_on_a_sample_of_a_large_corpus(db, build_page, monkeypatch):
    monkeypatch.setattr(linear_report, "_MAX_TOKEN_COUNT", db.corpora.show("gold")["tokens"] // 2 + 1)
    [chart] = build_page(db, "jeong").iter("img")
    svg = base64.b64decode(chart.get("src").partition(",")[2]).decode()
    for method in ("ig", "chi2", "tsel+chi2"):
        assert f">{method}<" in svg
    assert "(1 document in 2)" in svg


def test_drift_origins_have_descendants_and_no_initial_seed_as_parent():
    seeds = [
        Seed("war", True, 0, None, "given"),
        Seed("battle", True, 1, 1.0, "bootstrapped", pulled_by=("war",)),
        Seed("game", True, 2, 1.0, "bootstrapped", pulled_by=("battle",)),
        Seed("toy", True, 3, 1.0, "bootstrapped", pulled_by=("game",)),
        Seed("doll", True, 4, 1.0, "bootstrapped", pulled_by=("toy",)),
    ]
    origins = [(row["seed"], row["led_to"]) for row in find_drift_origins(seeds)]
    assert origins == [("game", ["toy", "doll"]), ("toy", ["doll"])]
