import pytest

from eventdb.errors import InputError
from eventdb.formats.classes import read_classes

EXPECTED = [("ARREST", ("arrest", "round up")), ("PROTEST", ("march", "protest"))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.toml", '\ufeffPROTEST = ["Protest", "march"]\r\nARREST = ["arrest", "round up"]\r\n'),
        ("a.toml", '[classes]\nPROTEST = "protest, march"\nARREST = ["arrest", "round up"]'),
        ("a.txt", '# Types\nPROTEST = ["protest", "march"]\nARREST = ["arrest", "round up"]'),
        ("a.csv", "label,seed\nPROTEST,protest\nProtest ,march\n\nARREST,arrest\nARREST,round up\n"),
        ("a.csv", "Seed;Class;Notes\nprotest;PROTEST;x\nmarch;PROTEST;\narrest;ARREST;\nround up;ARREST;see above\n"),
        ("a.csv", 'label,seeds\nPROTEST,"protest, march"\nARREST,arrest,round up\n'),
        ("a.csv", "class,seed 1,seed 2,notes\nPROTEST,protest,march,x\nARREST,arrest,round up,\n"),
        ("a.tsv", "PROTEST\tprotest\n\tmarch\nARREST\tarrest\n\tround up\n"),
    ],
)
def test_layouts_give_the_same_classes(write_file, name, content):
    assert read_classes(write_file(name, content)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.toml", "PROTEST = [protest]", "not valid TOML"),
        ("a.toml", "PROTEST = []", "PROTEST has no seeds"),
        ("a.toml", "PROTEST = 3", "not a list of words"),
        ("a.toml", "", "no classes"),
        ("a.csv", "protest\nmarch\n", "one column"),
        ("a.csv", "protest,PROTEST\nmarch,PROTEST\narrest,ARREST\n", "second column"),
        ("a.csv", "category,examples\nPROTEST,protest\nARREST,arrest\n", "does not name both"),
        ("a.csv", "name,seed\nPROTEST,protest\nARREST,arrest\n", "does not name both"),
        ("a.csv", "Protest,Arrest\nriot,detain\nmarch,jail\n", "a column for each class"),
        ("a.csv", "PROTEST,ARREST\nprotest,arrest\nmarch,detain\n", "a column for each class"),
    ],
)
def test_invalid_or_ambiguous_file_is_refused(write_file, name, content, message):
    with pytest.raises(InputError, match=message):
        read_classes(write_file(name, content))
