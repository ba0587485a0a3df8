import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from eventdb.formats.handlers import docx as handler
from tests.formats.support import TEXT, read_document, read_paths, read_problem


def test_paragraphs_and_table_cells_are_read_in_order(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.add_heading("Café shut")
    document.add_table(1, 1).cell(0, 0).text = "A cell."
    document.add_paragraph("")
    document.add_paragraph("The str").add_run("ike ended.").bold = True
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx").text == f"Café shut\n\nA cell.\n\n{TEXT}"


def test_tracked_changes_are_accepted(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("The strike ")._p
    for tag, text in (("moveFrom", "began"), ("ins", "ended.")):
        paragraph.append(parse_xml(f"<w:{tag} {nsdecls('w')}><w:r><w:t>{text}</w:t></w:r></w:{tag}>"))
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx").text == TEXT


def test_unpacked_size_limit(tmp_path, monkeypatch):
    docx.Document().save(tmp_path / "a.docx")
    monkeypatch.setattr(handler, "MAX_UNPACKED_SIZE", (tmp_path / "a.docx").stat().st_size)
    assert "the unpacked content exceeds" in read_problem(tmp_path / "a.docx").message


def test_encrypted_file_is_reported(write_file):
    assert "password" in read_problem(write_file("a.docx", b"\xd0\xcf\x11\xe0" + bytes(100))).message


def test_footnotes_are_counted(tmp_path):
    document = docx.Document()
    document.add_paragraph().add_run("Talks ended.").element.append(docx.oxml.OxmlElement("w:footnoteReference"))
    document.save(tmp_path / "a.docx")
    assert read_paths(tmp_path / "a.docx").notes[handler.SKIPPED_FOOTNOTES_NOTE] == 1
