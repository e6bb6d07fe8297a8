"""A taxonomy as rows, and back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Table, delete, insert, select

from skillsearch.store import schema
from skillsearch.store.database import without_nul
from skillsearch.taxonomy import Group, LabelledPosting, Occupation, Skill, Source, Taxonomy


@dataclass(frozen=True)
class _List:
    """Where the tuple in one attribute of a concept is kept."""

    attribute: str
    table: Table
    owner: str
    value: str
    fixed: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Kind:
    """Where the concepts in one attribute of a taxonomy are kept."""

    attribute: str
    type: type
    table: Table
    key: str  # "id", or the column that holds the position
    lists: Sequence[_List] = ()

    @property
    def columns(self) -> list[str]:
        fields = self.type.__annotations__
        return [column.name for column in self.table.c if column.name in fields]


def _broader(kind: str) -> _List:
    return _List("broader", schema.hierarchy, "concept", "broader", {"kind": kind})


def _links(relation: str) -> _List:
    return _List(relation, schema.links, "occupation", "skill", {"relation": relation})


_SKILL_LISTS = [
    _List("aliases", schema.skill_aliases, "skill", "alias"),
    _List("collections", schema.collections, "skill", "collection"),
    _broader("skill"),
]
_OCCUPATION_LISTS = [
    _List("aliases", schema.occupation_aliases, "occupation", "alias"),
    _links("essential"),
    _links("optional"),
    _broader("occupation"),
]
_TAGS = _List("skills", schema.tags, "posting", "skill")
_KINDS = [
    _Kind("skills", Skill, schema.skills, "id", _SKILL_LISTS),
    _Kind("occupations", Occupation, schema.occupations, "id", _OCCUPATION_LISTS),
    _Kind("groups", Group, schema.groups, "id", [_broader("group")]),
    _Kind("postings", LabelledPosting, schema.postings, "number", [_TAGS]),
    _Kind("sources", Source, schema.sources, "position"),
]


def delete_taxonomy(connection: Connection, name: str) -> None:
    """Delete what came from sources, which leaves the definitions."""
    for kind in _KINDS:
        for table in (kind.table, *(list_.table for list_ in kind.lists)):
            connection.execute(delete(table).where(table.c.taxonomy == name))


def write_taxonomy(connection: Connection, name: str, taxonomy: Taxonomy) -> None:
    def write(table: Table, rows: Iterable[dict[str, Any]]) -> None:
        if values := [without_nul(row) | {"taxonomy": name} for row in rows]:
            connection.execute(insert(table), values)

    for kind in _KINDS:
        concepts = {
            concept.id if kind.key == "id" else position: concept
            for position, concept in enumerate(getattr(taxonomy, kind.attribute))
        }
        columns = kind.columns
        write(
            kind.table,
            (
                {kind.key: key} | {column: getattr(concept, column) for column in columns}
                for key, concept in concepts.items()
            ),
        )
        for list_ in kind.lists:
            write(
                list_.table,
                (
                    {list_.owner: key, "position": position, list_.value: value} | list_.fixed
                    for key, concept in concepts.items()
                    for position, value in enumerate(getattr(concept, list_.attribute))
                ),
            )


def read_taxonomy(connection: Connection, name: str, language: str) -> Taxonomy:
    parts: dict[str, Any] = {kind.attribute: _read(connection, name, kind) for kind in _KINDS}
    return Taxonomy(**parts, language=language)


def _read(connection: Connection, name: str, kind: _Kind) -> tuple[Any, ...]:
    lists = {list_.attribute: _read_list(connection, name, list_) for list_ in kind.lists}
    rows = connection.execute(select(kind.table).filter_by(taxonomy=name)).mappings()
    columns = kind.columns
    return tuple(
        kind.type(
            **{column: row[column] for column in columns},
            **{attribute: tuple(values[row[kind.key]]) for attribute, values in lists.items()},
        )
        for row in sorted(rows, key=lambda row: row[kind.key])  # SQL's order varies by locale.
    )


def _read_list(connection: Connection, name: str, list_: _List) -> dict[Any, list[str]]:
    columns = list_.table.c
    query = select(columns[list_.owner], columns[list_.value]).order_by(columns.position)
    values = defaultdict(list)
    for owner, value in connection.execute(query.filter_by(taxonomy=name, **list_.fixed)):
        values[owner].append(value)
    return values
