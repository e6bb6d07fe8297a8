"""What a signal is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from skillsearch.arrays import Bools, Floats, Ints, unit
from skillsearch.devices import Device
from skillsearch.index.folder import Index
from skillsearch.results import Posting, RankedOccupation
from skillsearch.signals.terms import terms_of
from skillsearch.stated.statement import Statement

if TYPE_CHECKING:
    from skillsearch.index.draft import Draft

Configuration = tuple[str, str]  # a definer's model and prompt
Features = dict[str, Floats]  # each (postings, skills), or broadcast to that


class Defined(NamedTuple):
    """The vectors of a title's written definitions."""

    whole: dict[Configuration, Floats]
    phrases: Floats  # (phrases, dimensions)


@dataclass(frozen=True)
class Batch:
    """Postings, split and embedded once for all signals."""

    postings: Sequence[Posting]  # plain text
    statements: Sequence[Statement]
    defined: Sequence[Defined]
    given: Bools  # (postings, skills): known to be needed
    language: str

    @cached_property
    def terms(self) -> list[tuple[Ints, Floats]]:
        return [terms_of(posting, self.language) for posting in self.postings]

    @cached_property
    def denied(self) -> Bools:
        """(postings, skills)"""
        return np.array([statement.denied for statement in self.statements])

    @cached_property
    def evidence(self) -> Floats:
        """(postings, skills)"""
        return np.array([statement.scores for statement in self.statements])

    @cached_property
    def titles(self) -> Floats:
        """(postings, dimensions), zero where there is no title."""
        return np.array([statement.title for statement in self.statements])

    @cached_property
    def descriptions(self) -> Floats:
        return np.array([statement.description for statement in self.statements])

    @cached_property
    def has_title(self) -> Bools:
        return np.array([bool(posting.title.strip()) for posting in self.postings])

    @cached_property
    def has_description(self) -> Bools:
        return np.array([bool(posting.description.strip()) for posting in self.postings])

    def jobs(self, description_weight: float) -> Floats:
        """(postings, dimensions): the job as its title, that title's definitions and its
        description have it."""
        jobs = self.titles.copy()
        for job, (definitions, _) in zip(jobs, self.defined, strict=True):
            if definitions:
                job += unit(np.sum(list(definitions.values()), axis=0))
        return unit(unit(jobs) + description_weight * self.descriptions)


@dataclass(frozen=True)
class Scores:
    features: Features
    # Why a posting (by row) may need a skill (by column), where the signal can say.
    reason: Callable[[int, int], str | None] = lambda row, column: None
    expected: Floats | None = None  # (postings,): how many skills the signal would vouch for
    occupations: Sequence[tuple[RankedOccupation, ...]] = ()


class Signal(Protocol):
    """One source of evidence that a posting needs a skill."""

    @staticmethod
    def build(draft: "Draft") -> bool:
        """Write the signal's files. False if the index lacks the data for it."""

    def __init__(self, index: Index, device: Device) -> None: ...

    def score(self, batch: Batch) -> Scores: ...
