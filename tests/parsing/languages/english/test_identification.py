import pytest

from eventdb.parsing.languages.english.identification import identify_foreign_documents
from tests.parsing.support import parse_texts

FRENCH = "Les ouvriers ont repris le travail mardi après une longue grève."


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (FRENCH, "fr"),
        (FRENCH.upper(), "fr"),
        (f"{FRENCH} " * 300, "fr"),
        ("Die Gewerkschaft hat den Streik gestern beendet.", "de"),
        ("Los trabajadores terminaron la huelga ayer.", "es"),
        ("警方周二逮捕了两名男子。", "zh"),
    ],
    ids=["french", "upper-case", "long", "german", "spanish", "chinese"],
)
def test_foreign_document_is_identified(text, language):
    assert identify_foreign_documents(parse_texts("Talks ended.", "", text)) == {2: language}


@pytest.mark.parametrize(
    "text",
    [
        "Die hard fans riot",
        "Fire!",
        "Recep Tayyip Erdoğan met Mevlüt Çavuşoğlu",
        "omg teh riot endeddd lol",
        "Coup d'état in Côte d'Ivoire",
        f'The union said "{FRENCH}" and the talks ended.',
    ],
)
def test_english_document_is_not_identified_as_foreign(text):
    assert identify_foreign_documents(parse_texts(text)) == {}
