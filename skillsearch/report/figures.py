"""What the report shows, as numbers. Every count is of postings."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from skillsearch.report.tally import Incidence

_PAIRED_SKILLS = 300  # pairs are sought among the most demanded
_MIN_PAIR_POSTINGS = 3
_MIN_PAIR_SHARE = 0.005
_PAIRS_OF_A_SKILL = 2  # or one much repeated advert fills the list
_SKILLS_IN_A_GROUP = 6

Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Share:
    label: str
    count: int
    total: int

    @property
    def share(self) -> float:
        return self.count / self.total if self.total else 0.0


@dataclass(frozen=True)
class Group:
    """Some of the postings, and the shares of them that ask for skills and for collections."""

    postings: Share
    skills: list[Share]
    collections: list[Share]


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    both: Share  # of the postings that ask for either
    lift: float  # how many times as often as by chance


class Demand:
    """`collections` holds skill ids by a name such as "green"."""

    def __init__(self, skills: Incidence, collections: dict[str, Collection[str]]) -> None:
        self._labels = skills.labels
        self._matrix = skills.matrix()  # (postings, skills)
        self._counts = self._matrix.sum(axis=0)
        self._members = {
            name: np.array([id_ in ids for id_ in skills.positions], dtype=np.int32)
            for name, ids in collections.items()
        }
        self._asks = {name: self._matrix @ member > 0 for name, member in self._members.items()}
        self.postings: int = self._matrix.shape[0]
        self.distinct = len(self._labels)
        self.total: int = self._matrix.nnz
        self.covered = Share("", int((self._matrix.sum(axis=1) > 0).sum()), self.postings)

    def top(self, count: int) -> list[Share]:
        return self._shares(self._counts, self.postings, count)

    def collections(self) -> list[tuple[Share, Share, list[Share]]]:
        """For each: its share of postings, its share of all skills found, and its top skills."""
        return [
            (
                Share(name, int(self._asks[name].sum()), self.postings),
                Share(name, int(self._counts @ member), self.total),
                self._shares(self._counts * member, self.postings, _SKILLS_IN_A_GROUP),
            )
            for name, member in self._members.items()
        ]

    def groups(self, values: Incidence, count: int) -> list[Group]:
        """The largest groups, each with its own most demanded skills."""
        members = values.matrix().tocsc()
        largest = _largest(members.sum(axis=0), values.labels, count)
        return [self._group(values.labels[i], members[:, [i]]) for i in largest]

    def months(self, values: Incidence, months: Sequence[date | None], count: int) -> list[Group]:
        """Every month from the first to the last, each with the corpus's top skills."""
        numbers = np.array([12 * m.year + m.month - 1 if m else -1 for m in months])
        members = values.matrix().tocsc()
        top = _largest(self._counts, self._labels, count)
        return [
            self._group(f"{n // 12}-{n % 12 + 1:02}", members[:, np.flatnonzero(numbers == n)], top)
            for n in range(numbers[numbers >= 0].min(), numbers.max() + 1)
        ]

    def pairs(self, count: int) -> list[Pair]:
        """By Jaccard index. Counts alone would only pair the commonest skills with each other."""
        top = _largest(self._counts, self._labels, _PAIRED_SKILLS)
        matrix = self._matrix[:, top]
        together = sparse.triu(matrix.T @ matrix, k=1).todok()
        pairs = []
        for (i, j), both in together.items():
            first, second = int(self._counts[top[i]]), int(self._counts[top[j]])
            lift = int(both) * self.postings / (first * second)
            if both >= max(_MIN_PAIR_POSTINGS, _MIN_PAIR_SHARE * self.postings) and lift > 1:
                share = Share("", int(both), first + second - int(both))
                pairs.append(Pair(self._labels[top[i]], self._labels[top[j]], share, lift))
        pairs.sort(key=lambda p: (-p.both.share, -p.both.count, p.first, p.second))
        return list(islice(_varied(pairs), count))

    def _group(self, label: str, members: sparse.csc_array, skills: Sequence[int] = ()) -> Group:
        rows = np.unique(members.indices)
        counts, size = self._matrix[rows].sum(axis=0), len(rows)
        chosen = [Share(self._labels[i], int(counts[i]), size) for i in skills]
        return Group(
            Share(label, size, self.postings),
            chosen or self._shares(counts, size, _SKILLS_IN_A_GROUP),
            [Share(name, int(asks[rows].sum()), size) for name, asks in self._asks.items()],
        )

    def _shares(self, counts: Counts, total: int, count: int) -> list[Share]:
        largest = _largest(counts, self._labels, count)
        return [Share(self._labels[i], int(counts[i]), total) for i in largest]


def _varied(pairs: Sequence[Pair]) -> Iterator[Pair]:
    shown: Counter[str] = Counter()
    for pair in pairs:
        if max(shown[pair.first], shown[pair.second]) < _PAIRS_OF_A_SKILL:
            shown.update([pair.first, pair.second])
            yield pair


def _largest(counts: Counts, labels: Sequence[str], count: int) -> list[int]:
    """Positions of the largest counts above zero. Ties go by label, so row order does not show."""
    return sorted(np.flatnonzero(counts).tolist(), key=lambda i: (-counts[i], labels[i]))[:count]
