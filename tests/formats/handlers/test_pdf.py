from eventdb.formats.handlers import pdf
from tests.formats.support import TEXT, read_document, read_paths, read_problem


def format_pdf(*pages):
    """Return a PDF with the lines of each page, 14 points apart. An empty line leaves a gap."""
    page_references = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{page_references}]/MediaBox[0 0 600 800]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        content = "BT /F 11 Tf 14 TL 70 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode("cp1252")


def test_lines_are_joined_into_paragraphs(write_file):
    lines = [
        "Café shut",
        "",
        "The dockers went on strike and the demon-",
        "stration closed the port of",
        "Dover.",
        "",
        TEXT,
    ]
    assert read_document(write_file("a.pdf", format_pdf(lines))).text == (
        f"Café shut\n\nThe dockers went on strike and the demonstration closed the port of Dover.\n\n{TEXT}"
    )


def test_hyphen_of_a_compound_is_retained(write_file):
    lines = ["A cease-fire began. The cease-", "fire ended the Anglo-", "French war."]
    text = read_document(write_file("a.pdf", format_pdf(lines))).text
    assert text == "A cease-fire began. The cease-fire ended the Anglo-French war."


def test_sentence_continues_past_running_header_and_page_number(write_file):
    content = format_pdf(
        ["Annual report", "", "The dockers went on", "strike and the", "", "", "1"],
        ["Annual report", "", "port closed for", "a week.", "", "", "2"],
    )
    assert (
        read_document(write_file("a.pdf", content)).text == "The dockers went on strike and the port closed for a week."
    )


def test_scan_is_refused(write_file):
    assert "no text layer" in read_problem(write_file("a.pdf", format_pdf([]))).message


def test_page_without_text_is_counted(write_file):
    assert read_paths(write_file("a.pdf", format_pdf([TEXT], []))).notes == {pdf.EMPTY_PAGES_NOTE: 1}


def test_page_limit(write_file, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGE_COUNT", 1)
    assert read_problem(write_file("a.pdf", format_pdf([TEXT], [TEXT]))).message == "the PDF exceeds 1 pages"


def test_converted_copy_of_a_text_file_is_skipped(write_file, tmp_path, caplog):
    write_file("a.pdf", format_pdf(["A copy."]))
    write_file("a.txt", TEXT)
    assert [document.text for document in read_paths(tmp_path).documents] == [TEXT]
    assert caplog.messages == ["Skipped a.pdf."]
