"""Reading what `annotate` wrote: objects, wide rows or long rows, in any of its file formats."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from skillsearch.errors import SkillsearchError
from skillsearch.results import Kind
from skillsearch.sources.columns import cell_text, found
from skillsearch.sources.tables import BadRow, Row, Table, read_table

_OBJECT = {"status", "skills", "occupations"}
_WIDE = {"status", "skills", "skill_ids", "skill_kinds"}
_LONG = {"status", "row", "skill", "skill_id", "kind"}

_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@])")


class FoundSkill(Struct, gc=False):
    id: str
    label: str
    kind: Kind


class FoundOccupation(Struct, gc=False):
    label: str
    isco: str | None = None


class Annotation(Struct):
    """As much of a posting's result as a report needs."""

    status: Literal["ok", "empty", "error"]
    skills: list[FoundSkill]
    occupations: list[FoundOccupation]
    index: str = ""
    build: str = ""
    input: dict[str, Any] = {}


def read_annotations(path: Path) -> Iterator[Annotation]:
    table = read_table(path, expect=_OBJECT | _WIDE | _LONG)
    rows, columns = _readable(table), set(table.columns)
    if columns >= _LONG:
        objects = _from_long(table.name, rows)
    elif columns >= _WIDE:
        objects = (_from_wide(table.name, row) for row in rows)
    elif columns >= _OBJECT:
        objects = rows
    else:
        raise SkillsearchError(
            f"{path} does not hold annotations ({found(table)}). "
            "Give a file that `skillsearch annotate` wrote."
        )
    for number, value in enumerate(objects, 1):
        try:
            yield msgspec.convert(value, Annotation)
        except msgspec.ValidationError as error:
            raise SkillsearchError(
                f"Posting {number:,} of {path} is not as `annotate` writes it: {error}. "
                "Correct or delete it."
            ) from error


def cell(row: Row, column: str) -> str:
    """A cell as text, less the apostrophe with which `annotate` disarms a formula."""
    return _FORMULA_GUARD.sub("", cell_text(row.get(column))).strip()


def _readable(table: Table) -> Iterator[Row]:
    for row in table.rows:
        if isinstance(row, BadRow):
            raise SkillsearchError(
                f"Line {row.line:,} of {table.name} {row.cause}. Correct or delete it."
            )
        yield row


def _from_wide(name: str, row: Row) -> Row:
    ids, labels, kinds = (_list(row, column) for column in ("skill_ids", "skills", "skill_kinds"))
    if not len(ids) == len(labels) == len(kinds):
        raise SkillsearchError(
            f"In row {cell(row, 'row')} of {name}, skills, skill_ids and skill_kinds differ in "
            "length, as when a label holds a '|'. Annotate to a .jsonl file, or with --long."
        )
    return _object(row, list(zip(ids, labels, kinds, strict=True)))


def _from_long(name: str, rows: Iterator[Row]) -> Iterator[Row]:
    seen: set[str] = set()
    for number, group in groupby(rows, key=lambda row: cell(row, "row")):
        if number in seen:
            raise SkillsearchError(
                f"In {name}, the lines of row {number} are not together. Sort it by the column "
                "'row', and give the outputs of different runs as separate files."
            )
        seen.add(number)
        lines = list(group)
        skills = [(cell(r, "skill_id"), cell(r, "skill"), cell(r, "kind")) for r in lines]
        yield _object(lines[0], [skill for skill in skills if any(skill)])


def _object(row: Row, skills: list[tuple[str, str, str]]) -> Row:
    occupation = {"label": cell(row, "occupation"), "isco": cell(row, "isco")}
    return {name: cell(row, name) for name in ("status", "index", "build")} | {
        "skills": [{"id": id_, "label": label, "kind": kind} for id_, label, kind in skills],
        "occupations": [occupation] if occupation["label"] else [],
        "input": row.get("input", row),
    }


def _list(row: Row, column: str) -> list[str]:
    if isinstance(items := row.get(column), list):
        return items
    text = cell(row, column)
    return text.split("|") if text else []
