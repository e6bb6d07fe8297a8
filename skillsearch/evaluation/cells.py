"""Strict reading of labelled data: a row left out would change the figures unnoticed."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from skillsearch.errors import SkillsearchError
from skillsearch.sources.columns import find_column, found
from skillsearch.sources.tables import BadRow, Table


def read_cells(table: Table, parsers: Mapping[str, Callable[[Any], Any]]) -> Iterator[list[Any]]:
    """Each row's cells in the named columns, parsed. A parser may raise ValueError."""
    columns = {}
    for name, parse in parsers.items():
        if (column := find_column(table.columns, [name])) is None:
            raise SkillsearchError(f"{table.name} has no column '{name}' ({found(table)}). Add it.")
        columns[column] = parse
    for number, row in enumerate(table.rows, 1):
        if isinstance(row, BadRow):
            raise SkillsearchError(f"Line {row.line} of {table.name} {row.cause}. Correct it.")
        try:
            yield [parse(row.get(column)) for column, parse in columns.items()]
        except ValueError as error:
            raise SkillsearchError(f"Row {number} of {table.name} {error}. Correct it.") from error
