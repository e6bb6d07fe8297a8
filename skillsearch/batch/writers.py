"""The file formats of the output. Each writer streams."""

import csv
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from skillsearch.batch.annotation import Annotation
from skillsearch.batch.layout import Layout, objects
from skillsearch.progress import log

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
# JSON allows these raw, but terminals act on them and `str.splitlines` breaks at some.
_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

_ROW_GROUP = 2_000
_SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767


def write_json_lines(annotations: Iterable[Annotation], file: BinaryIO, long: bool) -> None:
    encoder = msgspec.json.Encoder()
    for annotation in annotations:
        lines = encoder.encode_lines(objects(annotation, long)).decode()
        file.write(_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", lines).encode())


def _json_lines(annotations: Iterable[Annotation], path: Path, long: bool) -> None:
    with path.open("wb") as file:
        write_json_lines(annotations, file, long)


def _csv(annotations: Iterable[Annotation], path: Path, long: bool) -> None:
    layout = Layout(annotations, long)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, layout.columns))
        writer.writerows([inert(_joined(cell)) for cell in row] for row in layout.rows())


def _parquet(annotations: Iterable[Annotation], path: Path, long: bool) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types: dict[Any, Any] = {str: pa.string(), int: pa.int64(), float: pa.float64()}
    types |= {
        bool: pa.bool_(),
        list[str]: pa.list_(types[str]),
        list[float]: pa.list_(types[float]),
    }
    layout = Layout(annotations, long)
    schema = pa.schema([(name, types[type_]) for name, type_ in layout.columns.items()])
    rows = layout.rows()
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            writer.write_table(pa.table(list(map(list, zip(*group, strict=True))), schema=schema))


def _xlsx(annotations: Iterable[Annotation], path: Path, long: bool) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    layout = Layout(annotations, long)
    options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
    book = xlsxwriter.Workbook(str(path), options)
    book.set_properties({"created": datetime(2000, 1, 1)})  # so that equal runs give equal files

    def new_sheet() -> Any:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        _write_cells(sheet, 0, layout.columns)
        return sheet

    sheet, line, cut = new_sheet(), 0, 0
    for row in layout.rows():
        line += 1
        if line == _SHEET_ROWS:
            sheet, line = new_sheet(), 1
        cut += _write_cells(sheet, line, map(_joined, row))
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None
    if cut:
        log.warning("%d cells were cut to Excel's limit. Other formats keep them whole.", cut)


def _write_cells(sheet: Any, line: int, cells: Iterable[Any]) -> int:
    """Write text as text, whatever it looks like, and count the cells that were too long."""
    cut = 0
    for column, cell in enumerate(cells):
        if not isinstance(cell, str):
            sheet.write(line, column, cell)
        elif cell:
            # Excel counts UTF-16 units.
            text = cell.encode("utf-16-le")[: 2 * _CELL_CHARACTERS].decode("utf-16-le", "ignore")
            cut += text != cell
            sheet.write_string(line, column, text)
    return cut


def _joined(cell: Any) -> Any:
    return "|".join(map(str, cell)) if isinstance(cell, list) else cell


def inert(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


WRITERS: dict[str, Callable[[Iterable[Annotation], Path, bool], None]] = {
    ".jsonl": _json_lines,
    ".csv": _csv,
    ".parquet": _parquet,
    ".xlsx": _xlsx,
}
