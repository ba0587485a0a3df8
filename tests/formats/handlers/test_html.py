from datetime import date

import pytest

from eventdb.formats.handlers import html
from tests.formats.support import TEXT, read_document, read_paths, read_problem

PAGE = """<!DOCTYPE html><html><head><meta charset="{encoding}"><title>Port shut</title>
<meta property="article:published_time" content="2020-03-01T10:00:00Z"><script>launch();</script></head>
<body><nav><a href="/">Home</a> <a href="/in">Sign in</a></nav>
<article><p>The dockers went on <b>strike</b> and
the café closed.</p><p>Talks <a href="/x">failed</a> &amp; ended.</p></article>
<footer>Copyright 2019. All rights reserved.</footer></body></html>"""


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_article_is_extracted_with_title_and_date(write_file, encoding):
    document = read_document(write_file("a.html", PAGE.format(encoding=encoding).encode(encoding)))
    assert document.text == "The dockers went on strike and the café closed.\n\nTalks failed & ended."
    assert document.metadata == {"title": "Port shut", "date": "2020-03-01"}


@pytest.mark.parametrize("markup", [f"<p>{TEXT}</p>", f"<html><body>{TEXT}</body></html>", f"<div>{TEXT}</div>"])
def test_minimal_page_is_read(write_file, markup):
    assert read_document(write_file("a.htm", markup)).text == TEXT


def test_page_without_text_is_refused(write_file):
    path = write_file("a.html", "<html><body><script>launch();</script></body></html>")
    assert read_problem(path).message == "the page has no article text"


def test_tag_limit(write_file):
    assert "200,000 tags" in read_problem(write_file("a.html", "<p>" * (html.MAX_TAG_COUNT + 1))).message


def test_code_is_not_prose(write_file):
    markup = f"<article><p>{TEXT}</p><pre><code>run(job)</code></pre><p>Use <code>kill</code> now.</p></article>"
    assert read_document(write_file("a.html", markup)).text == f"{TEXT}\n\nUse `kill` now."


def test_page_with_several_articles_is_counted(write_file):
    path = write_file("a.html", f"<article><p>{TEXT}</p></article><article><p>Talks began.</p></article>")
    assert read_paths(path).notes[html.SEVERAL_ARTICLES_NOTE] == 1


@pytest.mark.parametrize(
    ("stated_date", "expected_date"),
    [("2020-03", None), ("March 2020", None), ("05/07/2020", None), ("1 March 2020", date(2020, 3, 1))],
)
def test_day_is_never_guessed(write_file, stated_date, expected_date):
    page = PAGE.format(encoding="utf-8").replace("2020-03-01T10:00:00Z", stated_date)
    assert read_document(write_file("a.html", page)).date == expected_date
