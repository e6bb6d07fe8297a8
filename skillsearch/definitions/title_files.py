"""The titles that `define --titles` reads."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from skillsearch.errors import SkillsearchError
from skillsearch.progress import log
from skillsearch.sources.columns import TITLE, cell_text, find_column, found
from skillsearch.sources.decoding import format_suffix, read_lines
from skillsearch.sources.tables import TABLE_SUFFIXES, BadRow, read_table
from skillsearch.taxonomy import name_key
from skillsearch.text.markup import plain_text


def read_titles(path: Path) -> dict[str, str]:
    """Each title by its key, the most frequent first."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for title in map(plain_text, _list(path) or _column(path)):
        if key := name_key(title):
            spellings.setdefault(key, title.strip())
            counts[key] += 1
    if not counts:
        raise SkillsearchError(f"{path} has no titles. Give one a line, or a table of them.")
    return {key: spellings[key] for key, _ in counts.most_common()}


def _list(path: Path) -> list[str]:
    """The file's lines, unless it is a table. Titles hold commas, so those alone make no table."""
    if format_suffix(path) in TABLE_SUFFIXES:
        return []
    lines = read_lines(path)
    has_header = lines and find_column(re.split("[,;|]", lines[0]), TITLE)
    return [] if has_header or any("\t" in line or "\0" in line for line in lines) else lines


def _column(path: Path) -> Iterator[str]:
    table = read_table(path, expect=TITLE)
    column = find_column(table.columns, TITLE)
    if column is None and table.columns:
        raise SkillsearchError(
            f"{path} has no title column ({found(table)}). "
            "Head one 'title', or give a .txt file with a title a line."
        )
    for row in table.rows:
        if isinstance(row, BadRow):
            log.warning("%s: skipped line %d, which %s", path, row.line, row.cause)
        elif column:
            try:
                yield cell_text(row.get(column))
            except ValueError as error:
                raise SkillsearchError(f"{path}: '{column}' {error}. Correct it.") from error
