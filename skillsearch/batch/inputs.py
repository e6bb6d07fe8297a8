"""The rows of a run's inputs, in order."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from skillsearch.batch.annotation import Entry, Origin
from skillsearch.batch.locations import local_path, shown
from skillsearch.errors import SkillsearchError
from skillsearch.progress import log
from skillsearch.results import Posting
from skillsearch.sources.columns import PostingColumns
from skillsearch.sources.decoding import format_suffix
from skillsearch.sources.documents import DOCUMENT_SUFFIXES, files_below, read_documents
from skillsearch.sources.rows import count_expected
from skillsearch.sources.tables import TABLE_SUFFIXES, BadRow, Row, Table, read_table

_DOCUMENT_COLUMNS = PostingColumns("id", "title", ("description",))


@dataclass(frozen=True)
class _Source:
    """A file of rows, or a set of documents."""

    name: str
    path: Path
    documents: Sequence[Path] = ()


class Inputs:
    """Reads everything once at the start, so that a broken file stops the run before it begins."""

    def __init__(
        self, locations: Sequence[str], columns: PostingColumns, sheet: str | None, scratch: Path
    ) -> None:
        self._read_table = partial(read_table, expect=columns.expect, sheet=sheet)
        self._sources: list[tuple[_Source, PostingColumns]] = []
        self.count = 0
        digest = hashlib.sha256()
        for number, location in enumerate(locations):
            path = local_path(location, scratch / str(number))
            for source in self._sources_at(shown(location), path, columns):
                self._survey(source, columns)
                for file in source.documents or [source.path]:
                    digest.update(_digest(file))
        self.digest = digest.hexdigest()

    def entries(self) -> Iterator[Entry]:
        number = 0
        for source, columns in self._sources:
            for row in self._table(source).rows:
                number += 1
                yield _entry(number, row, source, columns)

    def _sources_at(self, name: str, path: Path, named: PostingColumns) -> list[_Source]:
        if not path.is_dir():
            return [_Source(name, path, [path] if self._is_document(path, named) else ())]
        files = files_below(path)
        documents = [file for file in files if format_suffix(file) in DOCUMENT_SUFFIXES]
        tables = [file for file in files if format_suffix(file) in TABLE_SUFFIXES]
        if not documents and not tables:
            raise SkillsearchError(
                f"{name} holds no postings. Its files need a suffix such as .txt, .pdf or .csv."
            )
        if others := sorted({*files} - {*documents, *tables}):
            example = others[0].relative_to(path)
            log.warning(
                "%s: %d files in other formats are left out (%s)", name, len(others), example
            )
        sources = [_Source(f"{name.rstrip('/')}/{t.relative_to(path)}", t) for t in tables]
        return [_Source(name, path, documents), *sources] if documents else sources

    def _is_document(self, path: Path, named: PostingColumns) -> bool:
        """A .txt file is one posting, unless it has a header, as Excel's "Unicode Text" does."""
        if format_suffix(path) != ".txt":
            return format_suffix(path) in DOCUMENT_SUFFIXES
        if named != PostingColumns():
            return False
        return count_expected(self._read_table(path).columns, named.expect) < 2

    def _survey(self, source: _Source, named: PostingColumns) -> None:
        if source.documents:
            columns, count = _DOCUMENT_COLUMNS, len(source.documents)
        else:
            table = self._table(source)
            count = sum(1 for _ in table.rows)
            if not table.columns and not count:
                log.warning("%s is empty.", source.name)
                return
            columns = named.choose(table)
        if not self._sources or self._sources[-1][1] != columns:
            log.info("%s: %s", source.name, "a posting a file" if source.documents else columns)
        self._sources.append((source, columns))
        self.count += count

    def _table(self, source: _Source) -> Table:
        if source.documents:
            return read_documents(source.path, source.documents)
        return replace(self._read_table(source.path), name=source.name)


def _entry(number: int, row: Row | BadRow, source: _Source, columns: PostingColumns) -> Entry:
    id_, posting, error = None, Posting(), None
    cells: dict[str, Any] = row.cells if isinstance(row, BadRow) else row
    try:
        id_ = columns.id_of(cells)
        if isinstance(row, BadRow):
            where = cells["id"] if source.documents else f"Line {row.line} of {source.name}"
            error = f"{where} {row.cause}".rstrip(".") + "."
        else:
            posting = columns.posting(cells)
        cells = msgspec.to_builtins(cells, enc_hook=str, str_keys=True)
    except ValueError as cause:
        error = f"The title, description or id in {source.name} {cause}."
    return Entry(Origin(number, id_, cells, columns.id, tuple(columns.text)), posting, error)


def _digest(path: Path) -> bytes:
    """Of the name too, which a document's id and a bad row's message hold."""
    try:
        with path.open("rb") as file:
            contents = hashlib.file_digest(file, "sha256").digest()
    except PermissionError:
        contents = b""  # Such a document gets an error row.
    return path.name.encode(errors="replace") + contents
