import re
from pathlib import Path

import pytest
from sqlalchemy import select, text

from skillsearch.store import annotations
from skillsearch.store.annotations import save_annotations

SQL = {"id": "sql", "label": "SQL", "score": 0.93, "kind": "stated", "evidence": [{"text": "SQL"}]}
IMPLIED = {"id": "x", "label": "X", "score": 0.4, "kind": "inferred", "evidence": [], "reason": "r"}
ANALYST = {"id": "analyst", "label": "analyst", "isco": None, "score": 0.7}


def annotation(row, **fields):
    usual = {"id": None, "status": "ok", "index": "mine", "build": "abc", "warnings": []}
    return usual | {"row": row, "skills": [], "occupations": [], "input": {}} | fields


def rows(store, query):
    with store.transaction() as connection:
        return [tuple(row) for row in connection.execute(query)]


def test_the_documented_queries_run(store):
    acme = {"company": "Acme", "note": "a NUL \x00"}
    run = [
        annotation(1, skills=[SQL, IMPLIED], occupations=[ANALYST], input=acme),
        annotation(2, skills=[SQL], input=acme),
        annotation(3, id="007", status="error", error="Too long."),
    ]
    save_annotations(store, "march", run)
    guide = (Path(__file__).parents[2] / "docs" / "batch.md").read_text()
    answers = [rows(store, text(query)) for query in re.findall("```sql(.*?)```", guide, re.S)]
    assert answers == [[("SQL", 2)], [("Acme", 2)], [(3, "007", "Too long.")]]
    assert rows(store, select(annotations.occupations)) == [
        ("march", 1, 1, "analyst", "analyst", None, 0.7)
    ]


def test_a_run_is_replaced_whole_or_not_at_all(store):
    def interrupted():
        yield from map(annotation, range(1, 500))
        raise KeyboardInterrupt

    save_annotations(store, "march", [annotation(1, skills=[SQL]), annotation(2)])
    save_annotations(store, "april", [annotation(1)])
    save_annotations(store, "march", [annotation(1)])
    with pytest.raises(KeyboardInterrupt):
        save_annotations(store, "march", interrupted())
    store.remove("mine")
    postings = annotations.postings.c
    assert sorted(rows(store, select(postings.run, postings.posting))) == [
        ("april", 1),
        ("march", 1),
    ]
    assert rows(store, select(annotations.skills)) == []
