"""What every kind of labelled data is turned into: cases, how to rank them, what to measure."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from skillsearch.evaluation.metrics import Metric
from skillsearch.index.folder import Index
from skillsearch.results import Posting
from skillsearch.taxonomy import name_key


@dataclass(frozen=True, slots=True)
class Case:
    posting: Posting
    gold: frozenset[str] = frozenset()
    given: frozenset[str] = frozenset()  # skills that the engine is told of
    explicit: frozenset[str] = frozenset()
    id: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Benchmark:
    data: Literal["titles", "postings", "sentences", "sentences without skills"]
    cases: Sequence[Case]
    metrics: Mapping[str, Metric]
    headline: Sequence[str]  # the metrics by which the table compares rows
    depth: int = 100  # 0 ranks every skill
    min_score: Literal[0] | None = 0  # the plain ranking, or the default selection
    kind: Literal["all", "stated"] = "all"
    # The only skills to rank, each with the ids by which the cases' gold knows it.
    candidates: Mapping[str, Sequence[str]] = field(default_factory=dict)
    warnings: Sequence[str] = ()


class Labels:
    """Turns labels into skill ids. One that the index lacks stays as a name, which nothing hits."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.unseen: set[str] = set()

    def ids(self, labels: Iterable[str]) -> frozenset[str]:
        return frozenset(map(self._id, labels))

    def _id(self, label: str) -> str:
        if skill := self._index.find_skill(label):
            return skill.id
        self.unseen.add(name_key(label))
        return name_key(label)

    def warnings(self, cases: Sequence[Case]) -> list[str]:
        missed = sum(len(case.gold & self.unseen) for case in cases)
        if not missed:
            return []
        return [
            f"{missed:,} of the {sum(len(case.gold) for case in cases):,} labels name no skill of "
            f"this index, such as '{min(self.unseen)}'. They count as misses."
        ]
