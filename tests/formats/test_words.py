import pytest

from eventdb.errors import InputError
from eventdb.formats.words import read_words


def test_word_list_ignores_comments_case_whitespace_and_duplicates(write_file):
    content = "\ufeff# events\r\nWar \r\n\r\nwar\r\n  Heart\u00a0 attack # two words\r\nriot, flood;\r\n"
    assert read_words(write_file("seeds.txt", content)) == ("flood", "heart attack", "riot", "war")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "word\nrifle\nsword\n"),
        ("a.csv", "Seed list for May,\n\nNotes,Term\nlong,rifle\n,sword\n"),
        ("a.csv", 'weapon;notes\nrifle;"long,\nheavy"\nsword;\n'),
        ("a.csv", "rifle,a long gun\nsword\n"),
        ("a.tsv", "1\trifle\t0.5\n2\tsword\t0.7\n"),
        ("a.txt", "word\tnotes\nrifle\tlong\nsword\tsharp\n"),
        ("a.csv", "rifle,sword\n"),
    ],
)
def test_only_the_column_of_words_is_read(write_file, name, content):
    assert read_words(write_file(name, content)) == ("rifle", "sword")


@pytest.mark.parametrize(("name", "content"), [("a.txt", "seed\nrifle\n"), ("a.csv", "rifle\nseed\n")])
def test_word_that_could_name_a_column_is_retained(write_file, name, content):
    assert read_words(write_file(name, content)) == ("rifle", "seed")


def test_export_of_seeds_is_refused(write_file):
    with pytest.raises(InputError, match="both classes"):
        read_words(write_file("a.csv", "term,label,decision\nwar,event,\ncat,nonevent,\n"))
