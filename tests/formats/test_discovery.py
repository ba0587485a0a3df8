import io
import os
import sys
import tarfile
import zipfile

import pytest

from eventdb.formats.inventory import Inventory
from eventdb.formats.reader import SKIPPED_FILES_NOTE
from tests.formats.support import TEXT, read_paths


@pytest.mark.parametrize("input_name", ["c", "c.zip", "c.tar.gz"])
def test_non_data_files_are_skipped_and_counted(write_file, tmp_path, input_name):
    names = ["a.txt", "sub/b.txt", ".DS_Store", "README.md", "~$a.txt", "photo.png", "__MACOSX/._a.txt"]
    with (
        zipfile.ZipFile(tmp_path / "c.zip", "w") as zip_archive,
        tarfile.open(tmp_path / "c.tar.gz", "w:gz") as tar_archive,
    ):
        for name in names:
            path = write_file(f"c/{name}", TEXT)
            zip_archive.write(path, name)
            tar_archive.add(path, name)
    result = read_paths(tmp_path / input_name)
    assert result.texts_by_id == {"a": TEXT, "sub/b": TEXT}
    assert result.notes == {SKIPPED_FILES_NOTE: 5}


def test_archive_members_cannot_access_external_paths(write_file, tmp_path):
    with tarfile.open(tmp_path / "c.tar", "w") as archive:
        link_member = tarfile.TarInfo("link.txt")
        link_member.type = tarfile.SYMTYPE
        link_member.linkname = str(write_file("private.txt", "secret"))
        archive.addfile(link_member)
        traversal_member = tarfile.TarInfo("inner/../../out.txt")
        traversal_member.size = 2
        archive.addfile(traversal_member, io.BytesIO(b"hi"))
    assert "secret" not in read_paths(tmp_path / "c.tar").texts_by_id.values()
    assert not (tmp_path.parent / "out.txt").exists()


def test_list_of_skipped_files_is_bounded(write_file, tmp_path, caplog):
    for name in ["a.txt", ".hidden", *(f"{number}.png" for number in range(10))]:
        write_file(name, TEXT)
    read_paths(tmp_path)
    assert caplog.messages == [f"Skipped {', '.join(f'{number}.png' for number in range(10))} and 1 more."]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse file names that are not UTF-8.")
def test_latin1_file_names_load_and_are_not_missing(db, write_file, tmp_path):
    path = write_file(os.fsdecode(b"c/caf\xe9.txt"), TEXT)
    write_file(os.fsdecode(b"c/caf\xe8.txt"), "Talks began.")
    assert read_paths(tmp_path / "c").texts_by_id == {"café": TEXT, "cafè": "Talks began."}
    assert not Inventory().is_missing(str(tmp_path / "c/café.txt"))
    assert db.load(path, corpus="latin").added == 1
    assert db.load(tmp_path / "c", corpus="latin", sync=True).unchanged == 1
