"""Sentences with the skills they state, and SkillSpan's sentences that state none."""

from collections import defaultdict
from functools import partial
from typing import Any

from skillsearch.errors import SkillsearchError
from skillsearch.evaluation import metrics
from skillsearch.evaluation.benchmark import Benchmark, Case, Labels
from skillsearch.evaluation.cells import read_cells
from skillsearch.evaluation.metrics import at
from skillsearch.index.folder import Index
from skillsearch.results import Posting
from skillsearch.sources.cells import cell_values
from skillsearch.sources.columns import cell_text, find_column
from skillsearch.sources.tables import Table
from skillsearch.taxonomy import name_key

SENTENCE_COLUMNS = "sentence", "label", "skills"
SPAN_COLUMNS = "tokens", "tags_skill", "tags_knowledge"

_NO_LABEL = {"label not present", "underspecified", "unk"}
_MIN_TOKENS = 8


def sentence_benchmark(table: Table, index: Index) -> Benchmark:
    """TECH and HOUSE have a row for each `label`; SkillSkape has a list of `skills`."""
    column = "skills" if find_column(table.columns, ["skills"]) else "label"
    values = partial(cell_values, separator="|")  # ESCO's labels hold commas
    by_sentence: dict[str, list[str]] = defaultdict(list)
    for sentence, names in read_cells(table, {"sentence": cell_text, column: values}):
        by_sentence[sentence.strip()] += [name for name in names if name_key(name) not in _NO_LABEL]
    labels = Labels(index)
    cases = [
        Case(Posting(description=sentence), labels.ids(names))
        for sentence, names in by_sentence.items()
        if names
    ]
    if not cases:
        raise SkillsearchError(f"{table.name} has no sentence with a label. Add labels.")
    return Benchmark(
        data="sentences",
        cases=cases,
        metrics={
            **at("RP", metrics.r_precision, 1, 5, 10),
            "MRR": metrics.reciprocal_rank,
            **metrics.AT_THRESHOLD,
        },
        headline=("RP@5", "RP@10", "MRR", "F1"),
        kind="stated",
        warnings=labels.warnings(cases),
    )


def false_alarm_benchmark(table: Table) -> Benchmark:
    has_span: dict[str, bool] = defaultdict(bool)
    for tokens, skill, knowledge in read_cells(table, dict.fromkeys(SPAN_COLUMNS, _strings)):
        if len(tokens) >= _MIN_TOKENS:
            has_span[" ".join(tokens)] |= any(tag != "O" for tag in skill + knowledge)
    cases = [Case(Posting(description=text)) for text, span in has_span.items() if not span]
    if not cases:
        raise SkillsearchError(
            f"{table.name} has no sentence of {_MIN_TOKENS} tokens or more without a span. "
            "False alarms are measured on those: add some."
        )
    return Benchmark(
        data="sentences without skills",
        cases=cases,
        metrics={"False alarms": metrics.false_alarm},
        headline=("False alarms",),
        depth=1,
        min_score=None,
        kind="stated",
    )


def _strings(cell: Any) -> list[str]:
    if not isinstance(cell, list):
        raise ValueError(f"needs a JSON list under each of {', '.join(SPAN_COLUMNS)}")
    return [str(item) for item in cell]
