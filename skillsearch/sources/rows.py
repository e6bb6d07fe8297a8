"""What every reader of tables yields, and how a header is told from the rows around it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

Row = dict[str, Any]

HEADER_ROWS = 30  # how far down a header is looked for

_NOT_PART_OF_A_NAME = re.compile(r" \(\d+\)$|[\W_]+")


@dataclass(frozen=True, slots=True)
class BadRow:
    """A row that cannot be read, with whatever `cells` could be."""

    line: int
    cause: str
    cells: Row = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Table:
    """`rows` can be read once. A JSON row may lack columns, or have further ones."""

    name: str
    columns: tuple[str, ...]
    rows: Iterator[Row | BadRow]


def column_key(name: str) -> str:
    """The form under which `Job Title`, `job_title` and `jobTitle` are one."""
    return _NOT_PART_OF_A_NAME.sub("", name).casefold()


def count_expected(names: Iterable[str], expect: Collection[str]) -> int:
    return len(set(map(column_key, names)) & set(map(column_key, expect)))


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def find_header(head: Sequence[Sequence[str]], expect: Collection[str]) -> int:
    """The position of the row with the most expected names, else 0. No row of `head` is empty."""

    def fit(position: int) -> tuple[int, int]:
        expected = count_expected(head[position], expect)
        return expected, filled(head[position]) if expected else 0

    return max(range(len(head)), key=fit)


class Header:
    """Names the cells of rows. A repeated name gets a number; an unnamed column, its position."""

    def __init__(self, cells: Sequence[str]) -> None:
        self._names: dict[str, bool] = {}  # whether the file gave the name
        for position, cell in enumerate(cells, 1):
            name = base = " ".join(cell.split()) or f"column {position}"
            copy = 1
            while name in self._names:
                copy += 1
                name = f"{base} ({copy})"
            self._names[name] = bool(cell.strip())
        self.columns = tuple(name for name, given in self._names.items() if given)

    def __len__(self) -> int:
        return len(self._names)

    def row(self, line: int, cells: Sequence[str]) -> Row | BadRow:
        named = zip(self._names.items(), cells, strict=False)
        row = dict.fromkeys(self.columns, "")
        row.update((name, cell) for (name, given), cell in named if given or cell.strip())
        if filled(cells[len(self) :]):
            cause = f"has {len(cells)} cells under a header of {len(self)}; a cell may need quotes"
            return BadRow(line, cause, row)
        return row
