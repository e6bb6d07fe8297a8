"""One way in for every file that holds rows."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from skillsearch.errors import SkillsearchError
from skillsearch.sources.decoding import format_suffix, open_text
from skillsearch.sources.delimited import read_delimited
from skillsearch.sources.documents import DOCUMENT_SUFFIXES, files_below, read_documents
from skillsearch.sources.records import read_json, read_json_lines
from skillsearch.sources.rows import BadRow, Row, Table

__all__ = ["TABLE_SUFFIXES", "BadRow", "Row", "Table", "read_table"]

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON = (".json", ".jsonld")
_JSON_LINES = (".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".parquet", *_WORKBOOKS, *_JSON, *_JSON_LINES)


def read_table(
    path: str | Path, *, expect: Collection[str] = (), sheet: str | None = None
) -> Table:
    """Read a file by its suffix, or a folder of documents. An unknown suffix is delimited text.

    `expect` holds usual column names. They tell the header from title rows above it, the right
    sheet from the others, and a JSON object that wraps the rows from one that is a row.
    """
    path = Path(path)
    suffix = format_suffix(path)
    if path.is_dir():
        files = [file for file in files_below(path) if format_suffix(file) in DOCUMENT_SUFFIXES]
        return read_documents(path, files)
    if suffix in _WORKBOOKS:
        from skillsearch.sources.workbooks import read_workbook

        return read_workbook(path, expect, sheet)
    if suffix == ".parquet":
        return _read_parquet(path)
    if suffix in DOCUMENT_SUFFIXES and suffix != ".txt":
        return read_documents(path, [path])
    with open_text(path) as file:
        start = file.read(1_000)
    if "\x00" in start[:20] or start.startswith("PK\x03\x04"):
        raise SkillsearchError(
            f"{path} is not text. Save it as UTF-8, unpack it, or give it its format's suffix."
        )
    start = "".join(start.split())
    if suffix in _JSON_LINES and not start.startswith("[{"):
        return read_json_lines(path)
    if suffix in _JSON or start.startswith(('{"', "[{")):
        return read_json(path, expect)
    return read_delimited(path, expect)


def _read_parquet(path: Path) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    @contextmanager
    def opened() -> Iterator[pq.ParquetFile]:
        with path.open("rb") as file:
            try:
                yield pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            except (pa.ArrowException, OSError, ValueError) as error:
                raise SkillsearchError(
                    f"{path} cannot be read as Parquet ({error}). Copy or write it again."
                ) from error

    def rows() -> Iterator[Row]:
        with opened() as file:
            for batch in file.iter_batches(batch_size=256, use_threads=False):
                yield from batch.to_pylist()

    with opened() as file:
        return Table(str(path), tuple(file.schema_arrow.names), rows())
