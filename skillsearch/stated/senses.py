"""Settling whether a word such as Go, Swift or Excel is the name of a skill where it stands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from skillsearch.arrays import Floats, sigmoid
from skillsearch.index.files import Files
from skillsearch.learned import Weights, as_vector
from skillsearch.stated.parts import Wording
from skillsearch.text.words import Word

FEATURES = (
    "topic",  # the cosine of the posting to what the name means; comes first, as it is set last
    "topic to word",  # the same to the bare word, in whatever sense
    "sentence",  # these two for the sentence
    "sentence to word",
    "usual",  # the same for the bare word: whether this is what it usually means
    "capitalised",  # as the name is, where that is not just the sentence's habit
    "job title",  # such as Chef, which is capitalised as well
    "lower case",
    "verb",  # in lower case or first in the sentence, and before an object
    "lower case acronym",
    "whole item",  # of a list, or all that follows "experience with"
    "lower case item",
    "lower case in running text",
    "beside a name",
    "letter item",
    "after article",
    "after cue",
    "before cue",
    "before object",
    "inside other name",  # as in "Series C"
    "bias",
)
_ARTICLES = frozenset(["a", "an", "the", "our", "your", "their", "to", "will", "who", "you"])
_CUES_BEFORE = frozenset(
    ["in", "with", "using", "use", "of", "know", "speak", "fluent", "advanced", "ms"]
)
_CUES_AFTER = frozenset(
    [
        "experience", "skill", "knowledge", "developer", "engineer", "programmer", "programming",
        "development", "proficiency", "expertise", "speaker", "speaking", "language", "certified",
        "certification", "code", "framework", "software", "user", "expert", "is",
    ]
)  # fmt: skip
_OBJECTS = frozenset(
    ["a", "an", "the", "our", "your", "at", "to", "up", "out", "of", "above", "in"]
)


class Sense(Struct, frozen=True):
    """A capitalised name that is also an ordinary word."""

    name: str
    row: int  # of its meaning's vector
    usual: float
    is_job_title: bool
    named: list[int]  # skills that the name stands for
    homonyms: list[int]  # skills with the ordinary word in their names


@dataclass(frozen=True, slots=True)
class Doubt:
    """One occurrence of such a word, with all that its sentence says about it."""

    sense: Sense
    start: int
    end: int
    features: Floats


class Senses:
    def __init__(self, index: Files) -> None:
        self._senses = index.json("senses", dict[str, Sense])
        # (senses, 2, dimensions): what each name means, and the bare word
        self._meanings = index.arrays("meanings")["vectors"]
        self._weights = as_vector(index.json("sense-weights", Weights), FEATURES)

    def doubts(
        self, text: str, words: Sequence[Word], items: Sequence[tuple[int, int]], vector: Floats
    ) -> list[Doubt]:
        """The doubtful words of a sentence that has these list items and this vector."""
        senses = [self._senses.get(word.text.casefold()) for word in words]
        capitals = sum(word.text[0].isupper() for word in words[1:]) / max(len(words) - 1, 1)
        doubts = []
        for at, (word, sense) in enumerate(zip(words, senses, strict=True)):
            if sense is None or (word.text == sense.name and _is_acronym(word.text, text)):
                continue
            before = text[: word.start].split()[-1:] or [""]
            after = text[word.end :].split()[:1] or [""]
            lower, item = word.text.islower(), (word.start, word.end) in items
            features = [
                0,
                0,
                *(self._meanings[sense.row] @ vector),
                sense.usual,
                not lower and (at > 0 or before != [""]) and capitals < 0.7,
                sense.is_job_title,
                lower,
                (lower or at == 0) and after[0].lower() in _OBJECTS,
                lower and sense.name.isupper(),
                item,
                lower and item,
                lower and not item and word.end < len(text) and text[word.end] == " ",
                any(senses[max(at - 2, 0) : at]) or any(senses[at + 1 : at + 3]),
                item and len(sense.name) == 1,
                before[0].lower() in _ARTICLES,
                before[0].lower() in _CUES_BEFORE,
                any(following.form in _CUES_AFTER for following in words[at + 1 : at + 2]),
                after[0].lower() in _OBJECTS,
                at > 0 and before[0].istitle() and before[0].isalpha() and len(sense.name) == 1,
                1,
            ]
            doubts.append(Doubt(sense, word.start, word.end, np.array(features, np.float32)))
        return doubts

    def features(self, doubt: Doubt, topic: Floats) -> Floats:
        return np.concatenate([self._meanings[doubt.sense.row] @ topic, doubt.features[2:]])

    def is_name(self, doubt: Doubt, topic: Floats) -> float:
        """The probability that the word is the name, in a posting about `topic`."""
        return float(sigmoid(self.features(doubt, topic) @ self._weights))


def _is_acronym(word: str, sentence: str) -> bool:
    """Capitals set PHP and SAS apart, unless the whole sentence is in capitals."""
    return len(word) > 1 and word.isupper() and (not sentence.isupper() or len(sentence) < 20)


def is_settled(doubt: Doubt, sentence: Wording) -> bool:
    """In "Microsoft Excel", a longer name leaves no doubt."""
    words = sentence.words
    return any(
        m.last > m.first and words[m.first].start <= doubt.start < words[m.last].end
        for m in sentence.mentions
        if m.skill in doubt.sense.named
    )
