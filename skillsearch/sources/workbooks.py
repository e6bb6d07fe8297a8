"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from skillsearch.errors import SkillsearchError
from skillsearch.sources.decoding import check_zip
from skillsearch.sources.rows import (
    HEADER_ROWS,
    Header,
    Table,
    count_expected,
    filled,
    find_header,
)


def read_workbook(path: Path, expect: Collection[str], sheet: str | None) -> Table:
    """The named sheet, else the visible one whose header has the most expected names."""
    try:
        with path.open("rb") as file:
            if zipfile.is_zipfile(file):
                check_zip(path)
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
        tables = {
            name: _table(path, book.get_sheet_by_name(name), expect)
            for name in _candidates(path, book, sheet)
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise SkillsearchError(
            f"{path} cannot be read as a workbook ({error}). "
            "Save it as .xlsx with no password, or as CSV."
        ) from error
    fits = {name: count_expected(t.columns, expect) for name, t in tables.items() if t.columns}
    best = [name for name, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1 and fits[best[0]]:
        raise SkillsearchError(
            f"{path} has several sheets that fit ({', '.join(best)}). Name one with --sheet."
        )
    return tables[best[0]] if best else Table(str(path), (), iter(()))


def _candidates(path: Path, book: CalamineWorkbook, sheet: str | None) -> list[str]:
    if sheet is None:
        return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    wanted = sheet.strip().casefold()
    if named := [name for name in book.sheet_names if name.strip().casefold() == wanted]:
        return named
    raise SkillsearchError(
        f"{path} has no sheet '{sheet}' (found: {', '.join(book.sheet_names)}). "
        "Name one of those with --sheet."
    )


def _table(path: Path, sheet: CalamineSheet, expect: Collection[str]) -> Table:
    head = [cells for _, cells in islice(_filled_rows(sheet), HEADER_ROWS)]
    if not head:
        return Table(str(path), (), iter(()))
    position = find_header(head, expect)
    header = Header(head[position])
    below = islice(_filled_rows(sheet), position + 1, None)
    return Table(str(path), header.columns, (header.row(line, cells) for line, cells in below))


def _filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    if sheet.start is None:
        return
    for line, values in enumerate(sheet.iter_rows(), 1):
        cells = [_as_typed(value) for value in values]
        if filled(cells):
            yield line, cells


def _as_typed(value: object) -> str:
    """A workbook keeps every number as a float, so the id 12 arrives as 12.0."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
