"""JSON, JSON Lines and schema.org JobPosting."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from skillsearch.errors import SkillsearchError
from skillsearch.sources.decoding import MAX_LINE_CHARACTERS, bounded_lines, open_text, read_text
from skillsearch.sources.rows import BadRow, Row, Table, count_expected

_USUAL_KEYS = {"results", "jobs", "postings", "data", "items", "records", "@graph"}
_COLUMN_ROWS = 1_000  # how many records of a stream are searched for column names

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json(path: Path, expect: Collection[str]) -> Table:
    """An array, one object or a list under a key; or JSON Lines, whatever the file is called."""
    with open_text(path) as file:
        head = list(islice(filter(str.strip, bounded_lines(file)), 3))
    # An indented document's first line is no object, and its later lines do not begin with one.
    whole = [line[0] == "{" and isinstance(_record(0, line), dict) for line in head]
    if not head or (len(head) > 1 and (whole[0] or (head[0][0] == "{" and all(whole[1:])))):
        return read_json_lines(path)
    try:
        document = parse_json(read_text(path))
    except ValueError as error:
        raise SkillsearchError(f"{path} is not valid JSON: {error}. Correct it.") from error
    found = job_postings(document) or _records(document, expect)
    rows = [_as_row(number, value) for number, value in enumerate(found, 1)]
    return Table(str(path), _columns(rows), iter(rows))


def read_json_lines(path: Path) -> Table:
    return Table(str(path), _columns(islice(_lines(path), _COLUMN_ROWS)), _lines(path))


def parse_json(text: str) -> Any:
    """JSON as scrapers write it: with raw line breaks in strings, NaN, and emoji cut in half."""
    try:
        value = json.loads(text, strict=False, parse_constant=lambda name: None)
        if _SURROGATE_ESCAPE.search(text):
            return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        raise ValueError("nested too deeply") from None
    return value


def job_postings(document: Any) -> list[Row]:
    """The schema.org JobPosting objects in a JSON-LD document."""
    if isinstance(document, list):
        return [posting for item in document if isinstance(item, dict) for posting in _typed(item)]
    return _typed(document) if isinstance(document, dict) else []


def _typed(node: Row) -> list[Row]:
    if "JobPosting" in str(node.get("@type")):
        return [node]
    inner = ("@graph", "itemListElement", "item", "mainEntity")
    return [posting for key in inner for posting in job_postings(node.get(key))]


def _records(document: Any, expect: Collection[str]) -> list[Any]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return [document]
    # One posting has lists too (its offices, its skills), so a list must fit better than it does.
    best, best_fit = [document], (count_expected(document, expect), False)
    wrappers = [document, *(value for value in document.values() if isinstance(value, dict))]
    for key, value in chain.from_iterable(wrapper.items() for wrapper in wrappers):
        if isinstance(value, list):
            fit = count_expected(_columns(value[:_COLUMN_ROWS]), expect), key in _USUAL_KEYS
            if fit > best_fit:
                best, best_fit = value, fit
    return best


def _lines(path: Path) -> Iterator[Row | BadRow]:
    with open_text(path) as file:
        for number, line in enumerate(bounded_lines(file), 1):
            if line.strip():
                yield _record(number, line)


def _record(number: int, line: str) -> Row | BadRow:
    if len(line) >= MAX_LINE_CHARACTERS:
        return BadRow(number, f"has over {MAX_LINE_CHARACTERS:,} characters")
    try:
        return _as_row(number, parse_json(line.lstrip("\ufeff")))
    except ValueError as error:
        return BadRow(number, f"is not valid JSON ({getattr(error, 'msg', error)})")


def _as_row(number: int, value: Any) -> Row | BadRow:
    return value if isinstance(value, dict) else BadRow(number, "is not a JSON object")


def _columns(rows: Iterable[Any]) -> tuple[str, ...]:
    return tuple({key: None for row in rows if isinstance(row, dict) for key in row})
