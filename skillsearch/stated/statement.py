"""What one posting states."""

from dataclasses import dataclass

import numpy as np

from skillsearch.arrays import Bools, Floats
from skillsearch.results import Evidence, Field
from skillsearch.stated.matcher import Matches
from skillsearch.text.sentences import Sentence

_MOST_EVIDENCE = 3
_NEARLY_AS_GOOD = 0.7


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence in its posting, with the scores that its matches have there."""

    field: Field
    sentence: Sentence
    matches: Matches
    scores: Floats


@dataclass(frozen=True, slots=True)
class Statement:
    scores: Floats  # (skills,): the best evidence for each
    denied: Bools  # (skills,): named, but as not needed or in another sense
    title: Floats  # (dimensions,), zero without a title
    description: Floats  # the same for the sentences that state skills
    passages: list[Passage]
    is_foreign: bool  # The description is not in the index's language.

    def evidence(self, skill: int) -> tuple[Evidence, ...]:
        """The best places that state the skill, in the order of the text."""
        floor = _NEARLY_AS_GOOD * self.scores[skill]
        places = [
            (-passage.scores[row], number, row)
            for number, passage in enumerate(self.passages)
            for row in np.flatnonzero(passage.matches.skills == skill)
            if passage.scores[row] >= floor
        ]
        best = sorted((number, row) for _, number, row in sorted(places)[:_MOST_EVIDENCE])
        found = (
            quote(self.passages[at], *self.passages[at].matches.spans[row]) for at, row in best
        )
        return tuple(dict.fromkeys(found))


def quote(passage: Passage, start: int, end: int) -> Evidence:
    """The evidence for a span of the sentence, widened to whole words."""
    text, start, end = passage.sentence.text, int(start), int(end)
    while start and _joined(text[start - 1], text[start]):
        start -= 1
    while end < len(text) and _joined(text[end - 1], text[end]):
        end += 1
    offset = passage.sentence.start
    return Evidence(
        field=passage.field, start=offset + start, end=offset + end, text=text[start:end]
    )


def _joined(left: str, right: str) -> bool:
    # From U+2E80 on, scripts are written without spaces.
    return (left + right).isalnum() and max(left, right) < "\u2e80"
