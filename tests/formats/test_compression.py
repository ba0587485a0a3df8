import io
import random
import tarfile
import zipfile

import docx
import pytest

from eventdb.errors import InputError
from eventdb.formats.row_writer import write_rows
from eventdb.formats.sink import open_output
from eventdb.formats.words import read_words
from tests.formats.handlers.test_pdf import format_pdf
from tests.formats.support import TEXT, read_paths

LONG_TEXT = " ".join(map(str, random.Random(0).sample(range(10**6), 2000)))


def format_tar(**texts_by_name):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, text in texts_by_name.items():
            member = tarfile.TarInfo(f"{name}.txt")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def write_sample(path):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.txt", LONG_TEXT)
    elif path.suffix == ".docx":
        docx.Document().save(path)
    elif path.suffix in (".xlsx", ".parquet"):
        write_rows(["text"], [[LONG_TEXT]], path.suffix[1:], path)
    else:
        with open_output(path) as stream:
            stream.write(format_tar(a=LONG_TEXT) if ".tar" in path.name else LONG_TEXT.encode())


@pytest.mark.parametrize("is_truncated", [True, False])
@pytest.mark.parametrize(
    "name",
    [
        "a.txt.gz",
        "a.txt.bz2",
        "a.txt.xz",
        "a.txt.zst",
        "a.tar.gz",
        "a.tar.zst",
        "a.zip",
        "a.docx",
        "a.xlsx",
        "a.parquet",
    ],
)
def test_damaged_file_is_named_and_others_are_read(write_file, tmp_path, name, is_truncated):
    write_sample(tmp_path / name)
    content = (tmp_path / name).read_bytes()
    middle = len(content) // 2
    write_file(name, content[:middle] if is_truncated else content[:12] + b"\xff" * middle + content[12 + middle :])
    write_file("z.txt", TEXT)
    result = read_paths(tmp_path)
    assert result.texts_by_id == {"z": TEXT}
    assert result.problems[0].source.startswith(str(tmp_path / name))
    assert "damaged" in result.problems[0].message


def test_truncated_pdf_is_a_problem(write_file):
    assert "damaged" in read_paths(write_file("a.pdf", format_pdf([TEXT])[:50])).problems[0].message


def test_zstandard_tar(tmp_path):
    with open_output(tmp_path / "c.tar.zst") as stream:
        stream.write(format_tar(a=TEXT, b=LONG_TEXT))
    assert read_paths(tmp_path / "c.tar.zst").texts_by_id == {"a": TEXT, "b": LONG_TEXT}


@pytest.mark.parametrize("damage", ["cut in header", "cut in content", "invalid header"])
def test_tar_members_before_the_damage_are_read(write_file, damage):
    content = format_tar(a=TEXT, b=LONG_TEXT)
    damaged_contents = {
        "cut in header": content[:1100],
        "cut in content": content[:3000],
        "invalid header": content[:1024] + b"x" * 512 + content[1536:],
    }
    result = read_paths(write_file("c.tar", damaged_contents[damage]))
    assert result.texts_by_id == {"a": TEXT}
    assert "damaged" in result.problems[-1].message


def test_damaged_word_list_is_an_input_error(write_file):
    with pytest.raises(InputError, match="damaged"):
        read_words(write_file("a.txt.zst", b"\x28\xb5\x2f\xfd" + b"\xff" * 20))
