"""Annotations as the objects of JSON Lines and as the rows of a table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from skillsearch.batch.annotation import Annotation, Origin

_FIRST: dict[str, Any] = {"row": int, "id": str}
_WIDE: dict[str, Any] = {
    "skills": list[str], "skill_ids": list[str], "skill_scores": list[float],
    "skill_kinds": list[str],
}  # fmt: skip
_LONG: dict[str, Any] = {
    "rank": int, "skill": str, "skill_id": str, "score": float, "kind": str,
    "evidence": list[str], "reason": str,
}  # fmt: skip
_LAST: dict[str, Any] = {
    "occupation": str, "occupation_id": str, "isco": str, "error": str, "warnings": list[str],
    "index": str, "build": str,
}  # fmt: skip

_LARGEST_EXACT_INTEGER = 10**15  # A spreadsheet rounds what has more digits.


def objects(annotation: Annotation, long: bool) -> list[dict[str, Any]]:
    origin = annotation.origin
    others = {k: v for k, v in _kept(origin, long).items() if k != origin.id_column}
    results = _flat(annotation.result, long) if long else [annotation.result]
    return [{"row": origin.row, "id": origin.id, **result, "input": others} for result in results]


class Layout:
    """A table's columns and their types. It takes a pass over the annotations to find them."""

    def __init__(self, annotations: Iterable[Annotation], long: bool) -> None:
        self._annotations, self._long = annotations, long
        seen: dict[str, set[type]] = defaultdict(set)
        for annotation in annotations:
            for name, value in self._cells(annotation.origin).items():
                seen[name].update(() if value is None else [_type_of(value)])
        self._input = {name: _common_type(types) for name, types in seen.items()}
        self._results = {"status": str} | (_LONG if long else _WIDE) | _LAST
        self.columns = dict(_FIRST)
        for name, type_ in self._input.items():
            free = name
            while free in _FIRST or free in self._results or (free != name and free in seen):
                free = f"input_{free}"
            self.columns[free] = type_
        self.columns |= self._results

    def rows(self) -> Iterator[list[Any]]:
        for annotation in self._annotations:
            origin, cells = annotation.origin, self._cells(annotation.origin)
            kept = [_cast(cells.get(name), type_) for name, type_ in self._input.items()]
            for result in _flat(annotation.result, self._long):
                yield [origin.row, origin.id, *kept, *(result[name] for name in self._results)]

    def _cells(self, origin: Origin) -> dict[str, Any]:
        """An id column keeps its own name too, for joins, unless that is `id`."""
        kept = _kept(origin, self._long)
        return {k: v for k, v in kept.items() if not k == origin.id_column == "id"}


def _kept(origin: Origin, long: bool) -> dict[str, Any]:
    """Repeated for each skill, descriptions would make a long table thirty times the input."""
    return {k: v for k, v in origin.cells.items() if not (long and k in origin.text_columns)}


def _flat(result: dict[str, Any], long: bool) -> list[dict[str, Any]]:
    occupation: dict[str, Any] = next(iter(result["occupations"]), {})
    last = {
        "occupation": occupation.get("label"),
        "occupation_id": occupation.get("id"),
        "isco": occupation.get("isco"),
    } | {name: result.get(name) for name in ("error", "warnings", "index", "build")}
    skills = result["skills"]
    if long:  # A posting without skills still gets a row.
        parts = [_skill(*ranked) for ranked in enumerate(skills, 1)] or [dict.fromkeys(_LONG)]
    else:
        keys = zip(_WIDE, ("label", "id", "score", "kind"), strict=True)
        parts = [{column: [skill[key] for skill in skills] for column, key in keys}]
    return [{"status": result["status"]} | part | last for part in parts]


def _skill(rank: int, skill: dict[str, Any]) -> dict[str, Any]:
    return {
        "rank": rank,
        "skill": skill["label"],
        "skill_id": skill["id"],
        "score": skill["score"],
        "kind": skill["kind"],
        "evidence": [evidence["text"] for evidence in skill["evidence"]],
        "reason": skill.get("reason"),
    }


def _type_of(value: Any) -> type:
    return str if isinstance(value, int) and abs(value) >= _LARGEST_EXACT_INTEGER else type(value)


def _common_type(types: set[type]) -> type:
    if types in ({int}, {bool}):
        return next(iter(types))
    return float if float in types and types <= {int, float} else str


def _cast(value: Any, type_: type) -> Any:
    """In a column of text, lists, objects and numbers are written as JSON."""
    if value is None or isinstance(value, type_):
        return value
    return msgspec.json.encode(value).decode() if type_ is str else type_(value)
