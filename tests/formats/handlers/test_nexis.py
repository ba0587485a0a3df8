import pytest

from tests.formats.support import read_document, read_paths

CLASSIC_ARTICLE = """
                 {number} of 2 DOCUMENTS

                    Daily Example

              May {day}, 2019 Friday
                    Final Edition

Mine closes

BYLINE: B. Reporter

LENGTH: 9 words

The miners walked
out on day {day}.

SMITH: We won.

LOAD-DATE: June 1, 2019

LANGUAGE: ENGLISH

            Copyright 2019 Daily Example
                 All Rights Reserved
"""
UNI_ARTICLE = """
Mine closes
Daily Example
May {day}, 2019 Friday

Copyright 2019 Daily Example All Rights Reserved
Length: 9 words
Byline: B. Reporter
Body

The miners walked out on day {day}.

SMITH: We won.

Load-Date: June 1, 2019

End of Document
"""


def format_export(template, days):
    articles = (template.format(number=number, day=day) for number, day in enumerate(days, 1))
    return "Download Request: All Documents\nTime Of Request: June 9, 2021\n" + "".join(articles)


@pytest.mark.parametrize("template", [CLASSIC_ARTICLE, UNI_ARTICLE], ids=["classic", "uni"])
@pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r"])
def test_each_article_is_a_dated_document(write_file, template, line_ending):
    first, second = read_paths(
        write_file("a.TXT", format_export(template, [3, 10]).replace("\n", line_ending))
    ).documents
    assert first.text == "Mine closes\n\nThe miners walked out on day 3.\n\nSMITH: We won."
    assert first.metadata["date"] == "2019-05-03"
    assert first.metadata["publication"] == "Daily Example"
    assert first.metadata["byline"] == "B. Reporter"
    assert second.metadata["date"] == "2019-05-10"


def test_id_is_independent_of_the_export(write_file):
    _, second = read_paths(write_file("a.txt", format_export(CLASSIC_ARTICLE, [3, 10]))).documents
    assert read_document(write_file("b.txt", format_export(CLASSIC_ARTICLE, [10]))).id == second.id


def test_text_format_disables_detection(write_file):
    content = format_export(CLASSIC_ARTICLE, [3, 10])
    assert read_paths(write_file("a.txt", content), format="text").texts_by_id == {"a": content}


def test_marker_without_fields_is_plain_text(write_file):
    content = "They released\n1 of 2 DOCUMENTS\nyesterday."
    assert read_document(write_file("a.txt", content)).text == content


@pytest.mark.parametrize("marker", ["{number} of 1,204 DOCUMENTS", "Document {number} of 2"])
def test_other_start_markers(write_file, marker):
    content = format_export(CLASSIC_ARTICLE.replace("{number} of 2 DOCUMENTS", marker), [3, 10])
    assert len(read_paths(write_file("a.txt", content)).documents) == 2


def test_field_name_in_the_body_is_text(write_file):
    content = format_export(CLASSIC_ARTICLE.replace("SMITH", "SOURCE"), [3])
    assert read_document(write_file("a.txt", content)).text.endswith("SOURCE: We won.")


def test_date_in_a_highlight_is_not_the_article_date(write_file):
    content = format_export(UNI_ARTICLE.replace("Body", "Highlight: Talks failed on\nMarch 1, 2018\nBody"), [3])
    metadata = read_document(write_file("a.txt", content)).metadata
    assert (metadata["date"], metadata["title"]) == ("2019-05-03", "Mine closes")
