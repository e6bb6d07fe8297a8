"""What a sentence states, and what a whole posting does."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skillsearch.arrays import Bools, Floats, Ints, places
from skillsearch.results import Evidence, Field
from skillsearch.stated.senses import Doubt
from skillsearch.text.phrases import trimmed
from skillsearch.text.sentences import Sentence

# The most that a skipped, denied or misread sentence gives a skill. Callers who want scores
# this low must ask for a `thorough` reading.
NEGLIGIBLE = 0.04

_MOST_EVIDENCE = 3
_NEARLY_AS_GOOD = 0.7


@dataclass(frozen=True, slots=True)
class Matches:
    """What a sentence states in any posting. Arrays have a row for each skill, best first."""

    vector: Floats
    skills: Ints
    scores: Floats
    spans: Ints  # (skills, 2), in the sentence
    mentioned: Bools
    negated: Bools
    tagged: Floats | None  # the log odds that the span expresses any skill
    doubts: list[Doubt]


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence in its posting, with the scores that its matches have there."""

    field: Field
    sentence: Sentence
    matches: Matches
    scores: Floats


@dataclass(frozen=True)
class Statement:
    scores: Floats  # (skills,): the best evidence for each
    denied: Bools  # (skills,): named, but as not needed or in another sense
    title: Floats  # (dimensions,), zero without a title
    description: Floats  # the same for the sentences that state skills
    passages: list[Passage]
    is_foreign: bool  # The description is not in the index's language.

    def evidence(self, skill: int) -> tuple[Evidence, ...]:
        """The best places that state the skill, in the order of the text."""
        skills, passages, rows = self._places
        first, last = skills.searchsorted([skill, skill + 1]).tolist()
        best = sorted(zip(passages[first:last][:_MOST_EVIDENCE], rows[first:last], strict=False))
        found = ((self.passages[at], row) for at, row in best)
        return tuple(dict.fromkeys(quote(p, *p.matches.spans[row].tolist()) for p, row in found))

    @cached_property
    def _places(self) -> tuple[Ints, list[int], list[int]]:
        """The skill, the passage and the row there of each good place, a skill's best first."""
        skills = np.concatenate([passage.matches.skills for passage in self.passages])
        scores = np.concatenate([passage.scores for passage in self.passages])
        passages = np.arange(len(self.passages)).repeat([len(p.scores) for p in self.passages])
        order = np.lexsort((-scores.round(4), skills))
        order = order[(scores >= _NEARLY_AS_GOOD * self.scores[skills])[order]]
        return skills[order], passages[order].tolist(), places(passages)[order].tolist()


def quote(passage: Passage, start: int, end: int) -> Evidence:
    """The evidence for a span of the sentence, in whole words."""
    text = passage.sentence.text
    while start and _joined(text[start - 1], text[start]):
        start -= 1
    while end < len(text) and _joined(text[end - 1], text[end]):
        end += 1
    start, end = trimmed(text, start, end)
    offset = passage.sentence.start
    return Evidence(
        field=passage.field, start=offset + start, end=offset + end, text=text[start:end]
    )


def _joined(left: str, right: str) -> bool:
    # From U+2E80 on, scripts are written without spaces.
    return (left + right).isalnum() and max(left, right) < "\u2e80"
