"""The results of `annotate -o store:NAME`.

No key ties them to a taxonomy: they record what an index said, and outlive it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from sqlalchemy import JSON, Column, Double, Index, Integer, Table, Text, delete, insert

from skillsearch.store.database import without_nul
from skillsearch.store.schema import metadata

if TYPE_CHECKING:
    from skillsearch.store import Store

_POSTINGS_AN_INSERT = 200


def _table(name: str, *columns: Column[Any] | Index) -> Table:
    run = Column("run", Text, primary_key=True)
    return Table(name, metadata, run, _key("posting"), *columns)


def _key(name: str) -> Column[int]:
    return Column(name, Integer, primary_key=True, autoincrement=False)


def _required(name: str, type_: Any = Text) -> Column[Any]:
    return Column(name, type_, nullable=False)


postings = _table(
    "annotated_postings",
    Column("id", Text),
    _required("status"),
    Column("error", Text),
    _required("warnings", JSON),
    _required("index_name"),
    _required("build"),
    _required("input", JSON),
)
skills = _table(
    "annotated_skills",
    _key("rank"),
    _required("skill_id"),
    _required("label"),
    _required("score", Double),
    _required("kind"),
    _required("evidence", JSON),
    Column("reason", Text),
    Index("annotated_skills_by_skill", "run", "skill_id"),
)
occupations = _table(
    "annotated_occupations",
    _key("rank"),
    _required("occupation_id"),
    _required("label"),
    Column("isco", Text),
    _required("score", Double),
)


def save_annotations(store: "Store", run: str, annotations: Iterable[dict[str, Any]]) -> None:
    """Replace the run's rows, in one transaction, with the objects of `annotate -o x.jsonl`."""
    remaining = iter(annotations)
    with store.transaction() as connection:
        for table in (postings, skills, occupations):
            connection.execute(delete(table).filter_by(run=run))
        while chunk := list(islice(remaining, _POSTINGS_AN_INSERT)):
            rows = defaultdict(list)
            for annotation in map(without_nul, chunk):
                for table, values in _values(annotation):
                    values |= {"run": run, "posting": annotation["row"]}
                    rows[table].append({c.name: values.get(c.name) for c in table.columns})
            for table, values_list in rows.items():
                connection.execute(insert(table), values_list)


def _values(annotation: dict[str, Any]) -> Iterator[tuple[Table, dict[str, Any]]]:
    yield postings, annotation | {"index_name": annotation["index"]}
    for rank, skill in enumerate(annotation["skills"], 1):
        yield skills, skill | {"rank": rank, "skill_id": skill["id"]}
    for rank, occupation in enumerate(annotation["occupations"], 1):
        yield occupations, occupation | {"rank": rank, "occupation_id": occupation["id"]}
