"""One pass over annotations, keeping a few integers for each posting."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from skillsearch.errors import SkillsearchError
from skillsearch.progress import progress
from skillsearch.report.annotations import Annotation
from skillsearch.report.postings import advert, values
from skillsearch.taxonomy import name_key


class Incidence:
    """Which postings have which things: skills, occupations, or the values of a column."""

    def __init__(self) -> None:
        self.positions: dict[str, int] = {}
        self.labels: list[str] = []
        self._columns, self._ends = array("i"), array("i", [0])

    def add(self, labels: dict[str, str]) -> None:
        """Add a posting, with the labels of its things by key."""
        for key, label in labels.items():
            if key not in self.positions:
                self.positions[key] = len(self.labels)
                self.labels.append(label)
            self._columns.append(self.positions[key])
        self._ends.append(len(self._columns))

    def matrix(self) -> sparse.csr_array:
        """Ones and zeros: (postings, things)."""
        ones = np.ones(len(self._columns), dtype=np.int32)
        shape = len(self._ends) - 1, len(self.labels)
        return sparse.csr_array((ones, np.array(self._columns), np.array(self._ends)), shape)


@dataclass
class Corpus:
    columns: dict[str, Incidence]  # those to group by
    column_names: dict[str, None] = field(default_factory=dict)  # all that there are, in order
    skills: Incidence = field(default_factory=Incidence)
    occupations: Incidence = field(default_factory=Incidence)
    index: str = ""
    builds: set[str] = field(default_factory=set)
    postings: int = 0
    left_out: Counter[str] = field(default_factory=Counter)  # rows, by cause


def tally(
    annotations: Iterable[Annotation], *, kind: str, by: Sequence[str], unique: bool
) -> Corpus:
    corpus = Corpus({column: Incidence() for column in by})
    seen: set[int] = set()
    with progress("Reading annotations", None) as advance:
        for annotation in annotations:
            advance(1)
            if annotation.status != "ok":
                corpus.left_out["with no text" if annotation.status == "empty" else "in error"] += 1
            elif unique and not _is_new(advert(annotation), seen):
                corpus.left_out["reposted"] += 1
            else:
                _count(annotation, corpus, kind)
    return corpus


def _is_new(key: int, seen: set[int]) -> bool:
    is_new = key not in seen
    seen.add(key)
    return is_new


def _count(annotation: Annotation, corpus: Corpus, kind: str) -> None:
    if corpus.postings and annotation.index != corpus.index:
        raise SkillsearchError(
            f"These annotations mix the indexes {corpus.index} and {annotation.index}, "
            "whose skills cannot be counted together. Make a report for each."
        )
    corpus.postings += 1
    corpus.index = annotation.index
    corpus.builds.add(annotation.build)
    corpus.column_names |= dict.fromkeys(annotation.input)
    corpus.skills.add({s.id: s.label for s in annotation.skills if kind in ("all", s.kind)})
    corpus.occupations.add({o.label: o.label for o in annotation.occupations[:1]})
    for name, incidence in corpus.columns.items():
        incidence.add({name_key(value): value for value in values(annotation, name)})
