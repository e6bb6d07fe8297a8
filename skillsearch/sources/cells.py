"""Cells that hold several values."""

import ast
import csv
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from skillsearch.sources.columns import cell_text


def cell_values(cell: Any, separator: str) -> list[str]:
    """The values in a list, in a list written out as text, or between `separator`s."""
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
            cell = ast.literal_eval(cell.strip())
    if isinstance(cell, list):
        # The MyCareersFuture API wraps each tag in an object.
        values = [cell_text(v.get("skill", v) if isinstance(v, dict) else v) for v in cell]
    else:
        lines = cell_text(cell).splitlines()
        rows = (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines
        )
        values = [value for row in rows for value in row]
    return [" ".join(value.split()) for value in values if value.strip()]


def separator_of(cells: Sequence[Any]) -> str:
    """What a column's values are joined by. A comma may also be part of a value, so it is last."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    with_comma = sum("," in text for text in texts)
    for separator in "|;":
        if 2 * sum(separator in text for text in texts) > with_comma:
            return separator
    return ","
