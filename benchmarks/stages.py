"""Warm latency, and where the time goes: python benchmarks/stages.py INDEX..."""

import functools
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
from data import read_json_lines

import skillsearch
from skillsearch.encoders.onnx import OnnxEncoder
from skillsearch.encoders.static import StaticEncoder
from skillsearch.engine import BATCH_SIZE, Engine
from skillsearch.index.vectors import VectorIndex
from skillsearch.ranking.ranker import Ranker
from skillsearch.signals.scorer import Scorer
from skillsearch.stated.matcher import Matcher
from skillsearch.stated.reader import Reader

QUERIES = 200
# A stage's time leaves out that of the stages inside it.
STAGES = [
    ("encoder", OnnxEncoder, "encode"),
    ("encoder", StaticEncoder, "encode"),
    ("vector search", VectorIndex, "search"),
    ("matching sentences", Matcher, "match"),
    ("splitting, mentions, filter", Reader, "read"),
    ("inferring", Scorer, "score"),
    ("inferring", Ranker, "rank"),
    ("markup and results", Engine, "_answer"),
]


def latency(engine: Engine, queries: Sequence[dict[str, str]]) -> str:
    times = []
    for query in queries:
        start = time.perf_counter()
        engine.query(**query)
        times.append(1000 * (time.perf_counter() - start))
    return "{:.0f} / {:.0f}".format(*np.percentile(times[1:], [50, 99]))


def shares(engine: Engine, postings: Sequence[dict[str, str]]) -> dict[str, str]:
    """Of CPU time, with one batch at a time."""
    spent: Counter[str] = Counter()

    def timed(stage: str, method: Callable[..., object]) -> Callable[..., object]:
        @functools.wraps(method)
        def run(*arguments: object, **options: object) -> object:
            start = time.process_time() - spent.total()
            result = method(*arguments, **options)
            spent[stage] += time.process_time() - spent.total() - start
            return result

        return run

    with ExitStack() as patches:
        for stage, owner, name in STAGES:
            patches.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        for start in range(0, len(postings), BATCH_SIZE):
            list(engine.annotate(postings[start : start + BATCH_SIZE]))
    found = {f"Share: {stage}": f"{spent[stage] / spent.total():.0%}" for stage, _, _ in STAGES}
    return {"CPU ms for a posting": f"{1000 * spent.total() / len(postings):.0f}"} | found


def report(indexes: Sequence[str]) -> None:
    rows = read_json_lines("mcf/test.jsonl.gz")
    postings = [{field: row[field] for field in ("title", "description")} for row in rows]
    titles = [{"title": title} for title in dict.fromkeys(row["title"] for row in rows)]
    columns = []
    for engine in map(skillsearch.open, indexes):
        column = {"Title, ms (p50 / p99)": latency(engine, titles[-QUERIES:])}
        column["Posting, ms (p50 / p99)"] = latency(engine, postings[:QUERIES])
        columns.append(column | shares(engine, postings[QUERIES : QUERIES + 4 * BATCH_SIZE]))
    print("\n| |", " | ".join(indexes), "|\n|---|" + "---|" * len(indexes))
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    report(sys.argv[1:])
