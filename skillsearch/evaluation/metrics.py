"""Measures of one ranking.

Each gives a numerator and a denominator, and its figure for a data set is the ratio of their sums.
So one bootstrap serves means (denominator 1, or 0 where undefined) and micro averages alike.
"""

import math
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, partial

Ratio = tuple[float, float]

_PAPER_THRESHOLD = 0.5  # Bhola et al.'s, for EIM, RIIM and REIM
_CALIBRATION_MARGIN = 0.05


@dataclass(frozen=True)
class Ranking:
    """Skills with their scores, best first, and what they are judged against."""

    skills: Sequence[tuple[str, float]]
    gold: Set[str]
    explicit: Set[str] = frozenset()  # every skill whose name is in the text
    selected: Set[str] = frozenset()  # what the index's own threshold lets through

    @cached_property
    def hit_ranks(self) -> list[int]:
        return [rank for rank, (id_, _) in enumerate(self.skills, 1) if id_ in self.gold]

    def hits(self, k: float) -> list[int]:
        return [rank for rank in self.hit_ranks if rank <= k]

    @property
    def predicted(self) -> set[str]:
        return {id_ for id_, score in self.skills if score >= _PAPER_THRESHOLD}


Metric = Callable[[Ranking], Ratio]


def at(name: str, metric: Callable[..., Ratio], *cutoffs: int) -> dict[str, Metric]:
    return {f"{name}@{k}": partial(metric, k=k) for k in cutoffs}


def average_precision(ranking: Ranking) -> Ratio:
    precisions = (hits / rank for hits, rank in enumerate(ranking.hit_ranks, 1))
    return _macro(sum(precisions), len(ranking.gold))


def reciprocal_rank(ranking: Ranking) -> Ratio:
    return _macro(1 / min(ranking.hit_ranks, default=math.inf), bool(ranking.gold))


def precision(ranking: Ranking, k: int) -> Ratio:
    return _macro(len(ranking.hits(k)), k if ranking.gold else 0)


def recall(ranking: Ranking, k: int) -> Ratio:
    return _macro(len(ranking.hits(k)), len(ranking.gold))


def r_precision(ranking: Ranking, k: int) -> Ratio:
    return _macro(len(ranking.hits(k)), min(k, len(ranking.gold)))


def ndcg(ranking: Ranking, k: float = math.inf) -> Ratio:
    ideal = range(1, int(min(k, len(ranking.gold))) + 1)
    return _macro(_gain(ranking.hits(k)), _gain(ideal))


def bhola_ndcg(ranking: Ranking, k: int) -> Ratio:
    """Divides by the ideal gain of all gold skills, so a perfect top k can score under 1."""
    return _macro(_gain(ranking.hits(k)), _gain(range(1, len(ranking.gold) + 1)))


def _micro(ranking: Ranking, recall_weight: float) -> Ratio:
    size = recall_weight * len(ranking.gold) + (1 - recall_weight) * len(ranking.selected)
    return len(ranking.selected & ranking.gold), size


AT_THRESHOLD: dict[str, Metric] = {
    "Precision": partial(_micro, recall_weight=0),
    "Recall": partial(_micro, recall_weight=1),
    "F1": partial(_micro, recall_weight=0.5),
}


def eim(ranking: Ranking) -> Ratio:
    """Explicit skills predicted, gold or not, for each explicit gold skill."""
    return len(ranking.predicted & ranking.explicit), len(ranking.gold & ranking.explicit)


def riim(ranking: Ranking) -> Ratio:
    implicit = ranking.gold - ranking.explicit
    return _macro(len(ranking.predicted & implicit), len(implicit))


def reim(ranking: Ranking) -> Ratio:
    return _macro(len(ranking.predicted & ranking.explicit), len(ranking.explicit))


def calibration(ranking: Ranking, level: float) -> Ratio:
    """The gold skills among those scored near `level`."""
    low, high = round(level - _CALIBRATION_MARGIN, 6), round(level + _CALIBRATION_MARGIN, 6)
    near = {id_ for id_, score in ranking.skills if low <= score <= high}
    return len(near & ranking.gold), len(near)


def false_alarm(ranking: Ranking) -> Ratio:
    return bool(ranking.selected), 1


def _macro(part: float, whole: float) -> Ratio:
    return (part / whole, 1) if whole else (0, 0)


def _gain(ranks: Iterable[int]) -> float:
    return sum(1 / math.log2(rank + 1) for rank in ranks)
