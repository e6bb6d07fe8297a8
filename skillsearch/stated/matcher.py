"""Scoring the skills that single sentences state."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from skillsearch.arrays import Bools, Floats, Ints, sigmoid, unit
from skillsearch.devices import Device
from skillsearch.encoders.base import Encoded, Encoder
from skillsearch.index.folder import Index
from skillsearch.index.vectors import VectorIndex
from skillsearch.learned import Weights, in_order
from skillsearch.stated.features import FEATURES, Candidates, Parts, describe
from skillsearch.stated.lexicon import Lexicon, Mention
from skillsearch.stated.overlap import overlap
from skillsearch.stated.senses import Doubt, Senses
from skillsearch.stated.tagger import tag
from skillsearch.text.negation import negated_spans
from skillsearch.text.words import Word, split_words

_PROBES = 16
_KEPT = 12  # for a sentence, beside all that score at least:
_WORTH_KEEPING = 0.02


@dataclass(frozen=True, slots=True)
class Wording:
    """A sentence before the encoder."""

    text: str
    words: list[Word]
    mentions: list[Mention]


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


class Matcher:
    """Takes candidates from FAISS and from the lexicon, and scores them with a linear model."""

    def __init__(
        self, index: Index, encoder: Encoder, device: Device, signals: Collection[str]
    ) -> None:
        self._encoder = encoder
        self._language = index.manifest.language
        self._settings = index.manifest.recipe.stating
        self._folded_at_most = 0.9 * index.manifest.recipe.ranking.threshold
        self._searches = "definitions" in signals
        self._lexicon = index.json("lexicon", Lexicon) if "mentions" in signals else None
        self._skills = VectorIndex(index, "stated", device)
        is_approximate = index.has("candidates.faiss")
        self._nearest = (
            VectorIndex(index, "candidates", device, _PROBES) if is_approximate else self._skills
        )
        self._tables = index.arrays("stated")
        self._weights = in_order(index.json("stated-weights", Weights), FEATURES)
        self._tagger = index.arrays("tagger") if index.has("tagger.safetensors") else None
        self.senses = Senses(index)

    def wording(self, text: str) -> Wording:
        words = split_words(text, self._language)
        return Wording(text, words, self._lexicon.find(text, words) if self._lexicon else [])

    def match(self, sentences: Sequence[Wording]) -> list[Matches]:
        encoded = self._encoder.encode([sentence.text for sentence in sentences])
        return [
            self._rank(sentence, vectors, *found) if found else _nothing(vectors.vector)
            for sentence, vectors, found in zip(
                sentences, encoded, self.candidates(sentences, encoded), strict=True
            )
        ]

    def candidates(
        self, sentences: Sequence[Wording], encoded: Sequence[Encoded]
    ) -> list[tuple[Parts, Candidates] | None]:
        parts = {
            row: Parts.of(sentence.text, vectors, self._adapt, self._settings.window)
            for row, (sentence, vectors) in enumerate(zip(sentences, encoded, strict=True))
            if len(vectors.tokens) and (self._searches or sentence.mentions)
        }
        found: list[tuple[Parts, Candidates] | None] = [None] * len(sentences)
        for (row, own), nearest in zip(
            parts.items(), self._search(list(parts.values())), strict=True
        ):
            sentence = sentences[row]
            mentioned = np.array([mention.skill for mention in sentence.mentions], np.int64)
            skills = np.unique(np.concatenate([nearest, mentioned]))
            found[row] = (
                own,
                describe(
                    sentence.text,
                    sentence.words,
                    sentence.mentions,
                    own,
                    skills,
                    self._skills.vectors[skills],
                    overlap(self._tables, skills, sentence.words),
                    self._tables["traits"][skills],
                ),
            )
        return found

    def cosines(self, vectors: Floats) -> Floats:
        """(sentences, skills), for rankings that go deeper than the candidates."""
        return self._skills.cosines(self._adapt(vectors))

    def _adapt(self, vectors: Floats) -> Floats:
        adapted: Floats = unit((unit(vectors) - self._tables["centre"]) @ self._tables["adapter"])
        return adapted

    def _search(self, parts: Sequence[Parts]) -> list[Ints]:
        if not parts or not self._searches:
            return [np.empty(0, np.int64)] * len(parts)
        # A sentence of one phrase is not searched for twice.
        queries = [own.queries[1:] if len(own.items) == 1 else own.queries for own in parts]
        _, rows = self._nearest.search(np.concatenate(queries), self._settings.candidates)
        return [
            own[own >= 0]
            for own in np.split(rows, np.cumsum([len(q) for q in queries[:-1]], dtype=int))
        ]

    def _rank(
        self, sentence: Wording, encoded: Encoded, parts: Parts, found: Candidates
    ) -> Matches:
        scores = sigmoid(found.features @ self._weights + self._settings.boldness)
        order = np.argsort(-scores, kind="stable")
        order = order[: max(_KEPT, int((scores >= _WORTH_KEEPING).sum()))]
        skills, spans, mentioned = found.skills[order], found.spans[order], found.mentioned[order]
        scores = scores[order]
        folded = np.minimum(self._settings.duplicate_factor * scores, self._folded_at_most)
        scores = np.where(self._is_duplicate(skills, spans, mentioned), folded, scores)
        negated = np.zeros(len(skills), bool)
        for start, end in negated_spans(sentence.text):
            negated |= (spans[:, 0] < end) & (start < spans[:, 1])
        doubts = [
            doubt
            for doubt in self.senses.doubts(
                sentence.text, sentence.words, parts.items, encoded.vector
            )
            if not _is_settled(doubt, sentence)
        ]
        tagged = tag(self._tagger, encoded, spans) if self._tagger else None
        return Matches(
            encoded.vector.copy(), skills, scores, spans, mentioned, negated, tagged, doubts
        )

    def _is_duplicate(self, skills: Ints, spans: Ints, mentioned: Bools) -> Bools:
        """Whether a better, similar skill has already taken each one's words."""
        vectors = self._skills.vectors[skills]
        starts, ends = spans.T
        shared = np.minimum.outer(ends, ends) - np.maximum.outer(starts, starts)
        same_words = 2 * shared > ends - starts
        similar = vectors @ vectors.T >= self._settings.duplicate_cosine
        named_apart = mentioned & ((starts[:, None] != starts) | (ends[:, None] != ends))
        is_duplicate: Bools = np.triu(same_words & similar & ~named_apart, 1).any(axis=0)
        return is_duplicate


def _is_settled(doubt: Doubt, sentence: Wording) -> bool:
    """In "Microsoft Excel", a longer name leaves no doubt."""
    words = sentence.words
    return any(
        m.last > m.first and words[m.first].start <= doubt.start < words[m.last].end
        for m in sentence.mentions
        if m.skill in doubt.sense.named
    )


def _nothing(vector: Floats) -> Matches:
    none = np.empty(0, bool)
    skills, spans = np.empty(0, np.int64), np.empty((0, 2), np.int64)
    return Matches(vector, skills, np.empty(0, np.float32), spans, none, none, None, [])
