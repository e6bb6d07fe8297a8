"""What one posting states."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from skillsearch.arrays import Bools, Floats
from skillsearch.results import Evidence, Field
from skillsearch.stated.matcher import Matches
from skillsearch.text.phrases import trimmed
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
        best = sorted(self._places.get(skill, ()))[:_MOST_EVIDENCE]
        places = ((self.passages[at], row) for at, row in sorted(place[1:] for place in best))
        return tuple(dict.fromkeys(quote(p, *p.matches.spans[row]) for p, row in places))

    @cached_property
    def _places(self) -> dict[int, list[tuple[float, int, int]]]:
        """By skill: the negated score, the passage and the row there of each good place."""
        places = defaultdict(list)
        for at, passage in enumerate(self.passages):
            skills, scores = passage.matches.skills, passage.scores
            good = (scores >= _NEARLY_AS_GOOD * self.scores[skills]).tolist()
            for row, (skill, score) in enumerate(
                zip(skills.tolist(), scores.tolist(), strict=True)
            ):
                if good[row]:
                    places[skill].append((-round(score, 4), at, row))
        return places


def quote(passage: Passage, start: int, end: int) -> Evidence:
    """The evidence for a span of the sentence, in whole words."""
    text, start, end = passage.sentence.text, int(start), int(end)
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
