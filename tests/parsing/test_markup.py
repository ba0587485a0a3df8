import pytest

from tests.parsing.support import list_passages


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See https://a.example/riot_(2020)?x=1, they said.", ["See , they said."]),
        ("See https://a.example/x—officials said.", ["See —officials said."]),
        ("Vote firsthttp://t.example/vote now", ["Vote first now"]),
        ("Go to www.example.org or example.org/strike-ended today", ["Go to or today"]),
        ("Write to <o'neil.attack@news.example.org> now", ["Write to < > now"]),
        ("The vote\nhttps://a.example/x\nended today.", ["The vote ended today."]),
        ("<p>Talks <b>end</b>ed.</p><P class='a'>A riot began</P>", ["Talks ended.", "A riot began"]),
        ("<li>Talks end<li>Riot begins", ["Talks end", "Riot begins"]),
        ('<a href="/a>b"\n title=x>Talks</a> ended', ["Talks ended"]),
        ("Talks ended<script async>if (a<b) crash()</script>Riots began<!-- draft -->", ["Talks ended", "Riots began"]),
        ("&lt;p&gt;Q&amp;A&nbsp;didn&#8217;t end&lt;/p&gt;", ["Q&A didn't end"]),
        ("Talks end<br/>Riot begins", ["Talks end", "Riot begins"]),
        ("---\r\ntitle: Riot\r\n---\r\nTalks ended.", ["Talks ended."]),
        ('\ufeff+++\ntitle = "Riot"\n+++\nTalks ended.', ["Talks ended."]),
        ("## Talks end ##\nthey said.", ["Talks end", "they said."]),
        ("Talks end\n=====\nThey left.", ["Talks end", "They left."]),
        ("**They _all_ left**, *he* ~~said~~.", ["They all left, he said."]),
        ("**_Talks_** ended", ["Talks ended"]),
        ('The [riot](/a_(b) "Attack") ![crash](c.png) [ended][1].\n\n[1]: /attack', ["The riot ended."]),
        ("Talks ended.\n```py\nrun()\n\nstop()\n```\nThey left.", ["Talks ended.", "They left."]),
        ("Talks ended.\n~~~\nrun fast\n~~~\nThey left.", ["Talks ended.", "They left."]),
        ("Talks ended.\n\n```\nrun fast", ["Talks ended."]),
        ("Call `run fast` or <code>stop</code> now", ["Call or now"]),
        ("Talks ended.\n\n    result = run(x)\n    stop now\n\nThey left.", ["Talks ended.", "They left."]),
        ("> Talks ended\n> on Monday.", ["Talks ended on Monday."]),
        ("| Talks end | Riot begins |\n|---|---|", ["Talks end", "Riot begins"]),
        ("• Talks end • Riot begins", ["Talks end", "Riot begins"]),
    ],
)
def test_only_prose_is_read(text, expected):
    assert list_passages(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "``We won,'' he said, and `we' left _ as did `they'.",
        "If a < b and c > d, then 2 * 3 * 4 is snake_case_name.",
        "They chanted <police arrested two men> at the <script tag.",
        "Workers protested.Then/later they attacked.police/army posts.",
        "Amazon.com and the U.S./China talks, and/or AT&T; see #3 @home.",
    ],
)
def test_punctuation_is_not_taken_for_markup(text):
    assert list_passages(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "It began.\n\n~~~\n\nThe riot ended.\n\n~~~\n\nThey left.",
        "It began.\n~~~\nThe riot ended.",
        "# Notes\n\n    The riot ended.\n\nThey left.",
        "---\n\nThe riot ended.\n\n---\n",
    ],
    ids=["scene-breaks", "single-scene-break", "indented-quotation", "rules"],
)
def test_prose_between_separators_is_read(text):
    assert "The riot ended." in list_passages(text)
