"""The report as an HTML page: its sections, escaping and script."""

import os
import shutil
import subprocess

import pytest
from lxml import html

from tests import samples

MARKUP = "<script>document.title='changed'</script><img src=x onerror=\"document.title='changed'\">"
SEARCH_SCRIPT = """const searchInput = document.querySelector('input');
                   searchInput.value = 'Rio';
                   searchInput.dispatchEvent(new Event('input'));"""
CHROMIUM_OPTIONS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]


@pytest.fixture
def report_path(db, tmp_path):
    """A report on a corpus with HTML markup in a document id, a class and the text."""
    db.load(samples.parse_marked_text(MARKUP, f"The [desk|{MARKUP}] ended. The riot began {MARKUP}"), corpus="markup")
    return db.report(["default-lexicon", "jeong"], corpus="markup", output=tmp_path / "report.html")


def test_page_is_complete_self_contained_and_escaped(report_path):
    page = html.fromstring(report_path.read_bytes())
    assert [heading.text for heading in page.iter("h2")] == [
        "What differs",
        *("Tagged text", "Rounds", "Likely drift", "Seeds", "Errors on markup", "Provenance"),
        *("Tagged text", "Feature selection", "Feature tree", "Errors on markup", "Provenance"),
    ]
    assert [url.partition(",")[0] for _, _, url, _ in page.iterlinks()] == ["data:image/svg+xml;base64"] * 3
    assert len(page.findall(".//script")) == 1
    assert MARKUP in page.text_content()


@pytest.mark.slow
def test_browser_filters_seeds_and_executes_no_document_text(report_path, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")
    report_path.write_text(report_path.read_text().replace("</body>", f"<script>{SEARCH_SCRIPT}</script></body>"))
    command = ["chromium", *CHROMIUM_OPTIONS, f"--user-data-dir={tmp_path / 'profile'}"]
    if os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium's sandbox does not support root.
    process = subprocess.run([*command, "--dump-dom", report_path.as_uri()], capture_output=True, timeout=120)
    page = html.fromstring(process.stdout)
    assert page.xpath("//*[@class='seed'][not(@hidden)]/@data-term") == ["riot"]
    assert page.findtext(".//title") == "default-lexicon@1 and jeong@1 · eventdb"
