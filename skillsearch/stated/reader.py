"""Reading whole postings: each sentence is matched once, then judged in its posting."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from skillsearch.arrays import Floats, sigmoid, unit
from skillsearch.devices import Device
from skillsearch.encoders.base import Encoder
from skillsearch.index.folder import Index
from skillsearch.results import Field, Posting
from skillsearch.stated.filter import SentenceFilter
from skillsearch.stated.matcher import Matcher, Matches
from skillsearch.stated.parts import Wording
from skillsearch.stated.statement import Passage, Statement
from skillsearch.text.language import seems_foreign
from skillsearch.text.sentences import Sentence, split_sentences

# The most that a skipped, denied or misread sentence gives a skill. Callers who want scores
# this low must ask for a `thorough` reading.
NEGLIGIBLE = 0.04

_CACHED_SENTENCES = 25_000  # about 3 kB each
_SENTENCES_IN_MEMORY = 1024
_NAME_LIFT, _NAME_ODDS = 2.5, 1.0  # by how much, and how far at most
_TAGGER_OFFSET = 1.0  # puts its log odds on the scale of the filter's
_LONG = 20  # words
_SURE_SENSE = 0.6  # the probability from which a word counts in full as the name
_SURE_DENIAL = 0.15  # the score from which a negated match also rules the skill out as inferred


@dataclass(frozen=True, slots=True)
class _Known:
    """All that is known of a sentence's text, wherever it stands."""

    by_words: float  # the filter's log odds
    matches: Matches | None  # None until it is needed


@dataclass(frozen=True, slots=True)
class _Place:
    field: Field
    sentence: Sentence
    by_place: float | None  # the filter's log odds for the section; None where it has no say


class Reader:
    """Thread-safe."""

    def __init__(
        self, index: Index, encoder: Encoder, device: Device, signals: Collection[str]
    ) -> None:
        self.matcher = Matcher(index, encoder, device, signals)
        self._settings = index.manifest.recipe.stating
        self._language = index.manifest.language
        self._shape = index.manifest.counts["skills"], encoder.dimensions
        has_filter = index.has("filter.safetensors")
        self._filter = (
            SentenceFilter(index.arrays("filter"), self._settings) if has_filter else None
        )
        self._cache: OrderedDict[str, _Known] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, postings: Sequence[Posting], *, thorough: bool) -> list[Statement]:
        """`postings` are plain text."""
        foreign = [seems_foreign(posting.description, self._language) for posting in postings]
        places = list(map(self._places, postings, foreign))
        known = self._learn([place for own in places for place in own], thorough)
        return [
            self._judge(own, known, thorough, other)
            for own, other in zip(places, foreign, strict=True)
        ]

    def _places(self, posting: Posting, foreign: bool) -> list[_Place]:
        title = posting.title.strip()
        start = posting.title.find(title)
        places = (
            [_Place("title", Sentence(start, start + len(title), title), None)] if title else []
        )
        for sentence in split_sentences(posting.description):
            by_place = self._filter.by_place(sentence) if self._filter and not foreign else None
            places.append(_Place("description", sentence, by_place))
        return places

    def _by_words(self, wording: Wording) -> float:
        """The filter's log odds, which a name that is hardly there by chance lifts."""
        odds = self._filter.by_words(wording.words) if self._filter else 0.0
        names = [m for m in wording.mentions if m.is_proper or (m.is_label and m.last > m.first)]
        if not names:
            return odds
        if any(not m.first and not m.is_proper for m in names):  # A duty opens with its name.
            return max(odds, min(odds + 2 * _NAME_LIFT, 2 * _NAME_ODDS))
        if len(wording.words) > _LONG and wording.text[-1].isalnum():  # many sentences, unmarked
            return max(odds, 2 * _NAME_ODDS)
        return max(odds, min(odds + _NAME_LIFT, _NAME_ODDS))

    def _is_skipped(self, place: _Place, known: _Known) -> bool:
        if place.by_place is None:
            return False
        return known.by_words + place.by_place < self._settings.skip_below

    def _learn(self, places: Sequence[_Place], thorough: bool) -> dict[str, _Known]:
        """What is known of each text, with matches wherever they are needed."""
        with self._lock:
            texts = (place.sentence.text for place in places)
            known = {text: self._cache[text] for text in texts if text in self._cache}
        wordings: dict[str, Wording] = {}
        needed: dict[str, Wording] = {}
        for place in places:
            text = place.sentence.text
            if text not in known:
                wording = wordings[text] = self.matcher.wording(text)
                known[text] = _Known(self._by_words(wording), None)
            if known[text].matches is None and (
                thorough or not self._is_skipped(place, known[text])
            ):
                needed[text] = wordings.get(text) or self.matcher.wording(text)

        queue = sorted(needed.values(), key=lambda wording: len(wording.text))
        for start in range(0, len(queue), _SENTENCES_IN_MEMORY):
            chunk = queue[start : start + _SENTENCES_IN_MEMORY]
            for wording, matches in zip(chunk, self.matcher.match(chunk), strict=True):
                known[wording.text] = _Known(known[wording.text].by_words, matches)
        with self._lock:
            for text, entry in known.items():
                self._cache[text] = entry
                self._cache.move_to_end(text)
            while len(self._cache) > _CACHED_SENTENCES:
                self._cache.popitem(last=False)
        return known

    def _judge(
        self, places: Sequence[_Place], known: dict[str, _Known], thorough: bool, foreign: bool
    ) -> Statement:
        skills, dimensions = self._shape
        vectors = {field: np.zeros(dimensions, np.float32) for field in ("title", "description")}
        gated = []
        for place in places:
            entry = known[place.sentence.text]
            skipped = self._is_skipped(place, entry)
            if entry.matches is not None and (thorough or not skipped):
                gate = self._gates(place, entry.by_words, entry.matches)
                gated.append((place, entry.matches, gate, skipped))
                vectors[place.field] += 0 if skipped else gate.max(initial=0) * entry.matches.vector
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

    def _gates(self, place: _Place, by_words: float, matches: Matches) -> Floats:
        """How far to believe that the words of each match express any skill."""
        if place.by_place is None:
            return np.ones_like(matches.scores)
        settings, odds = self._settings, np.full_like(matches.scores, by_words)
        if matches.tagged is not None:
            odds += settings.tagger_share * (matches.tagged + _TAGGER_OFFSET - by_words)
        return sigmoid(settings.doubt_slope * (odds + place.by_place - settings.doubt_below))

    def _sense_factors(self, matches: Matches, topic: Floats) -> Floats:
        """Lowers Go where "go" is a verb, and rust removal where "Rust" is a language."""
        factors = np.ones(len(matches.skills), np.float32)
        surest: dict[int, float] = {}
        for doubt in matches.doubts:
            row = doubt.sense.row
            surest[row] = max(surest.get(row, 0), self.matcher.senses.is_name(doubt, topic))
        for sense in {doubt.sense.row: doubt.sense for doubt in matches.doubts}.values():
            is_name = surest[sense.row]
            for row, skill in enumerate(matches.skills.tolist()):
                if skill in sense.named:
                    factors[row] *= min(1, (is_name / _SURE_SENSE) ** 4)
                elif skill in sense.homonyms and not matches.mentioned[row]:
                    factors[row] *= min(1, 4 * (1 - is_name) ** 2)
        return factors
