import json
import zipfile

from skillsearch.sources.documents import read_document
from skillsearch.sources.tables import read_table


def write_docx(path, text):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{namespace}">{body}</w:document>'
        )


def write_pdf(path, text):
    stream = f"BT /F1 12 Tf 20 100 Td ({text}) Tj ET"
    font = "<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF")


def test_a_folder_gives_a_row_a_document(tmp_path):
    (tmp_path / "sub").mkdir()
    write_docx(tmp_path / "a.docx", "Write SQL.")
    write_pdf(tmp_path / "b.PDF", "Write SQL.")
    (tmp_path / "c.html").write_text("<script>var java</script><nav>Java</nav><p>Write SQL.</p>")
    (tmp_path / "sub" / "d.txt").write_text("Write SQL.", encoding="utf-16")
    (tmp_path / "~$a.docx").write_text("Word's lock file")
    (tmp_path / ".hidden.txt").write_text("not a posting")
    rows = list(read_table(tmp_path).rows)
    assert [row["id"] for row in rows] == ["a.docx", "b.PDF", "c.html", "sub/d.txt"]
    assert all("Write SQL." in row["description"] for row in rows)
    assert "java" not in rows[2]["description"].lower()


def test_unreadable_documents_are_bad_rows_with_their_names(tmp_path):
    (tmp_path / "a.docx").write_text("not a zip")
    (tmp_path / "b.pdf").write_text("not a PDF")
    write_pdf(tmp_path / "c.pdf", "")
    causes = {row.cells["id"]: row.cause for row in read_table(tmp_path).rows}
    assert "not a Word file" in causes["a.docx"]
    assert "damaged" in causes["b.pdf"]
    assert "OCR" in causes["c.pdf"]


def test_a_page_gives_its_schema_org_posting(tmp_path):
    posting = {"@type": "JobPosting", "title": "Chef", "description": "<p>Cook.</p>"}
    scripts = [
        f'<script type="application/ld+json">{s}</script>' for s in ("{", json.dumps(posting))
    ]
    (tmp_path / "a.html").write_text("".join(scripts) + "<p>Similar jobs</p>")
    assert read_document(tmp_path / "a.html") == ("Chef", "<p>Cook.</p>")
