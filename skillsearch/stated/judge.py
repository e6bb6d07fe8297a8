"""Judging a sentence's matches where it stands: by its wording, its section and the topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skillsearch.arrays import Floats, sigmoid, unit
from skillsearch.index.manifest import Manifest
from skillsearch.results import Field
from skillsearch.stated.matcher import Matcher
from skillsearch.stated.statement import NEGLIGIBLE, Matches, Passage, Statement
from skillsearch.text.sentences import Sentence

_TAGGER_OFFSET = 1.0  # puts its log odds on the scale of the filter's
_SURE_SENSE = 0.6  # the probability from which a word counts in full as the name
_SURE_DENIAL = 0.15  # the score from which a negated match also rules the skill out as inferred


@dataclass(frozen=True, slots=True)
class Known:
    """All that is known of a sentence's text, wherever it stands."""

    by_words: float  # the filter's log odds
    matches: Matches | None  # None until it is needed


@dataclass(frozen=True, slots=True)
class Place:
    """A sentence in its posting."""

    field: Field
    sentence: Sentence
    by_place: float | None  # the filter's log odds for the section; None where it has no say


class Judge:
    def __init__(self, manifest: Manifest, matcher: Matcher, dimensions: int) -> None:
        self._settings = manifest.recipe.stating
        self._shape = manifest.counts["skills"], dimensions
        self._senses = matcher.senses
        self._searches = matcher.searches

    def is_skipped(self, place: Place, known: Known) -> bool:
        """Whether the sentence is too unlikely to state a skill to be worth encoding."""
        if place.by_place is None:
            return False
        return known.by_words + place.by_place < self._settings.skip_below

    def statement(
        self, places: Sequence[Place], known: dict[str, Known], thorough: bool, foreign: bool
    ) -> Statement:
        skills, dimensions = self._shape
        vectors = {field: np.zeros(dimensions, np.float32) for field in ("title", "description")}
        gated = []
        for place in places:
            entry = known[place.sentence.text]
            skipped = self.is_skipped(place, entry)
            if entry.matches is not None and (thorough or not skipped):
                gate = self._gates(place, entry.by_words, entry.matches)
                gated.append((place, entry.matches, gate, skipped))
                if not skipped:
                    weight = self._weight(place, entry.by_words, gate)
                    vectors[place.field] += weight * entry.matches.vector
        title, description = unit(vectors["title"]), unit(vectors["description"])
        topic = unit(title + description)

        scores, denied = np.zeros(skills, np.float32), np.zeros(skills, bool)
        passages = []
        for place, matches, gate, skipped in gated:
            factors = np.where(matches.negated, NEGLIGIBLE, self._sense_factors(matches, topic))
            if not skipped:
                denied[matches.skills] |= (factors < 0.2) & (matches.scores >= _SURE_DENIAL)
            if place.field == "title":
                factors *= np.where(matches.mentioned, 1, self._settings.title_paraphrase_factor)
            # The gate scales the odds, so a plain name gets through a doubtful sentence.
            passed = gate * matches.scores / (1 + 1e-6 - (1 - gate) * matches.scores)
            section = NEGLIGIBLE if skipped else np.exp((place.by_place or 0) / 2)
            own = (section * factors * passed).astype(np.float32)
            scores[matches.skills] = np.maximum(scores[matches.skills], own)
            passages.append(Passage(place.field, place.sentence, matches, own))
        return Statement(scores, denied, title, description, passages, foreign)

    def _weight(self, place: Place, by_words: float, gates: Floats) -> float:
        """A sentence's part in its field's vector."""
        if self._searches or len(gates):
            return float(gates.max(initial=0))
        # With no search most sentences match nothing, and still tell what the job is.
        if place.by_place is None:
            return 1.0
        return float(self._belief(np.array(by_words + place.by_place)))

    def _belief(self, odds: Floats) -> Floats:
        return sigmoid(self._settings.doubt_slope * (odds - self._settings.doubt_below))

    def _gates(self, place: Place, by_words: float, matches: Matches) -> Floats:
        """How far to believe that the words of each match express any skill."""
        if place.by_place is None:
            return np.ones_like(matches.scores)
        odds = np.full_like(matches.scores, by_words)
        if matches.tagged is not None:
            odds += self._settings.tagger_share * (matches.tagged + _TAGGER_OFFSET - by_words)
        return self._belief(odds + place.by_place)

    def _sense_factors(self, matches: Matches, topic: Floats) -> Floats:
        """Lowers Go where "go" is a verb, and rust removal where "Rust" is a language."""
        factors = np.ones(len(matches.skills), np.float32)
        surest: dict[int, float] = {}
        for doubt in matches.doubts:
            row = doubt.sense.row
            surest[row] = max(surest.get(row, 0), self._senses.is_name(doubt, topic))
        for sense in {doubt.sense.row: doubt.sense for doubt in matches.doubts}.values():
            is_name = surest[sense.row]
            for row, skill in enumerate(matches.skills.tolist()):
                if skill in sense.named:
                    factors[row] *= min(1, (is_name / _SURE_SENSE) ** 4)
                elif skill in sense.homonyms and not matches.mentioned[row]:
                    factors[row] *= min(1, 4 * (1 - is_name) ** 2)
        return factors
