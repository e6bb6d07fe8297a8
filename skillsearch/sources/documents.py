"""Files that hold one posting each: text, Markdown, HTML, Word and PDF."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from skillsearch.errors import SkillsearchError
from skillsearch.sources.decoding import check_zip, format_suffix, read_text
from skillsearch.sources.records import job_postings, parse_json
from skillsearch.sources.rows import BadRow, Row, Table


def read_documents(source: Path, files: Sequence[Path]) -> Table:
    """A row a file. Its id is its path below the folder `source`, or its name."""
    root = source if source.is_dir() else source.parent
    return Table(str(source), ("id", "title", "description"), _rows(root, files))


def read_document(path: Path) -> tuple[str, str]:
    """The title, which only a schema.org JobPosting gives, and the description."""
    return _READERS.get(format_suffix(path), _text)(path)


def files_below(folder: Path) -> list[Path]:
    """In a fixed order, without hidden files, Office's lock files and Spark's markers."""
    return sorted(
        path
        for path in folder.rglob("*")
        if not any(part.startswith((".", "~$", "__")) for part in path.relative_to(folder).parts)
        and path.name != "_SUCCESS"
        and path.is_file()
    )


def _rows(root: Path, files: Sequence[Path]) -> Iterator[Row | BadRow]:
    for number, path in enumerate(files, 1):
        name = path.relative_to(root).as_posix().encode(errors="replace").decode()
        try:
            title, description = read_document(path)
        except (SkillsearchError, OSError) as error:
            yield BadRow(number, f"cannot be read: {error}", {"id": name})
        else:
            yield {"id": name, "title": title, "description": description}


def _text(path: Path) -> tuple[str, str]:
    return "", read_text(path)


def _page(path: Path) -> tuple[str, str]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(read_text(path))
    for script in page.css('script[type="application/ld+json"]'):
        with suppress(ValueError):  # A page with broken metadata still has its text.
            for posting in job_postings(parse_json(script.text())):
                if isinstance(posting.get("description"), str):
                    return str(posting.get("title") or ""), posting["description"]
    # A saved page is mostly code, which would count against the limit on a description.
    page.strip_tags(["head", "script", "style", "svg", "nav", "template", "noscript"])
    return "", page.html or ""


def _word(path: Path) -> tuple[str, str]:
    import mammoth

    try:
        check_zip(path)
        with path.open("rb") as file:
            return "", mammoth.convert_to_html(file, convert_image=lambda image: []).value
    except (SkillsearchError, PermissionError, FileNotFoundError):
        raise
    except Exception as error:  # mammoth has no error class of its own
        raise SkillsearchError(f"{path} is not a Word file ({error}). Save it as .docx.") from error


def _pdf(path: Path) -> tuple[str, str]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            text = "\n".join(page.get_textpage().get_text_bounded() for page in document)
    except pypdfium2.PdfiumError as error:
        raise SkillsearchError(f"{path} is damaged or has a password: {error}") from error
    if not text.strip():
        raise SkillsearchError(f"{path} holds no text. If it is a scan, run OCR on it first.")
    # PDFium marks a hyphen at the end of a line with U+0002.
    return "", text.replace("\r\n", "\n").replace("\x02", "")


_READERS: dict[str, Callable[[Path], tuple[str, str]]] = {
    ".txt": _text,
    ".md": _text,
    ".html": _page,
    ".htm": _page,
    ".docx": _word,
    ".pdf": _pdf,
}
DOCUMENT_SUFFIXES = tuple(_READERS)
