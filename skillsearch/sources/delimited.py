"""CSV, TSV and their relatives."""

import csv
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path

from skillsearch.sources.decoding import MAX_LINE_CHARACTERS, bounded_lines, open_text
from skillsearch.sources.rows import (
    HEADER_ROWS,
    BadRow,
    Header,
    Row,
    Table,
    count_expected,
    filled,
    find_header,
)

# The first never occurs, so it keeps the commas in a file of one column.
_DELIMITERS = "\x1f,\t;|"
_HEAD_LINES = 200

# Below the length at which lines are cut, so that a cut line cannot pass for a whole one.
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS // 2))


def read_delimited(path: Path, expect: Collection[str]) -> Table:
    with open_text(path) as file:
        lines = [line[:40_000] for line in islice(bounded_lines(file), _HEAD_LINES)]
    readings = [_reading(lines, delimiter, expect) for delimiter in _DELIMITERS]
    _, delimiter, last_line, cells = max(readings, key=lambda reading: reading[0])
    padded = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
    header = Header([cell.strip().strip('"') for cell in cells])
    return Table(str(path), header.columns, _rows(path, header, last_line, delimiter, padded))


def _reading(
    lines: list[str], delimiter: str, expect: Collection[str]
) -> tuple[tuple[int, ...], str, int, list[str]]:
    """How well the delimiter fits, the delimiter, the header's last line and its cells."""
    reader = csv.reader((line.rstrip("\r\n") + "\n" for line in lines), delimiter=delimiter)
    head = list(islice(((reader.line_num, row) for row in reader if filled(row)), HEADER_ROWS))
    if not head:
        return (), delimiter, _HEAD_LINES, []
    line, cells = head[find_header([row for _, row in head], expect)]
    return (count_expected(cells, expect), filled(cells), len(cells)), delimiter, line, cells


def _rows(
    path: Path, header: Header, after: int, delimiter: str, padded: bool
) -> Iterator[Row | BadRow]:
    with open_text(path) as file:
        lines = _Lines(islice(enumerate(bounded_lines(file), 1), after, None))
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=True)
        broken = False
        while True:
            lines.taken.clear()
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                number, first = lines.taken[0]
                if "field limit" in str(error) and len(lines.taken) == 1:
                    yield BadRow(
                        number, f"has a cell of over {csv.field_size_limit():,} characters"
                    )
                    continue
                cells = next(csv.reader([first], delimiter=delimiter, skipinitialspace=padded))
                if len(lines.taken) > 1 or first.count('"') % 2:
                    # An open quote has swallowed the rows below it, so those are read again.
                    lines.put_back()
                    if not broken or len(cells) >= len(header):
                        known = dict(zip(header.columns, cells[:-1], strict=False))
                        yield BadRow(number, "has a quote that is not closed or doubled", known)
                    broken = True
                    continue
            # Up to the next full row, lines are what remains of the broken one.
            broken = broken and len(cells) < len(header)
            if filled(cells) and not broken:
                yield header.row(lines.taken[0][0], cells)


class _Lines:
    """Numbered lines that remember which ones the current row took."""

    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        self._lines = iter(lines)
        self._again: deque[tuple[int, str]] = deque()
        self.taken: list[tuple[int, str]] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self._again.popleft() if self._again else next(self._lines))
        return self.taken[-1][1]

    def put_back(self) -> None:
        """Serve all but the row's first line again."""
        self._again.extendleft(reversed(self.taken[1:]))
