"""Scoring the skills that single sentences state."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from skillsearch.arrays import Floats, places, ranges, sigmoid, unit
from skillsearch.devices import Device
from skillsearch.encoders.base import Encoded, Encoder
from skillsearch.index.folder import Index
from skillsearch.index.vectors import VectorIndex
from skillsearch.learned import Weights, as_vector
from skillsearch.stated.duplicates import duplicates
from skillsearch.stated.features import FEATURES, Candidates, describe
from skillsearch.stated.lexicon import Lexicon
from skillsearch.stated.parts import Parts, Wording
from skillsearch.stated.senses import Senses, is_settled
from skillsearch.stated.statement import Matches
from skillsearch.stated.tagger import tag
from skillsearch.text.negation import negated_spans
from skillsearch.text.words import split_words

SENTENCES_AT_ONCE = 128  # whose arrays stay in the CPU's cache

_PROBES = 16
_KEPT, _WORTH_KEEPING = 12, 0.02  # A sentence keeps so many matches, and all that score this.


class Matcher:
    """Takes candidates from FAISS and from the lexicon, and scores them with a linear model."""

    def __init__(
        self, index: Index, encoder: Encoder, device: Device, signals: Collection[str]
    ) -> None:
        self._encoder = encoder
        self._language = index.manifest.language
        self._settings = index.manifest.recipe.stating
        self._folded_at_most = 0.9 * index.manifest.recipe.ranking.threshold
        self.searches = "definitions" in signals
        self._lexicon = index.json("lexicon", Lexicon) if "mentions" in signals else None
        self._skills = VectorIndex(index, "stated", device)
        is_approximate = index.has("candidates.faiss")
        self._nearest = (
            VectorIndex(index, "candidates", device, _PROBES) if is_approximate else self._skills
        )
        self._tables = index.arrays("stated")
        self._weights = as_vector(index.json("stated-weights", Weights), FEATURES)
        self._tagger = index.arrays("tagger") if index.has("tagger.safetensors") else None
        self.senses = Senses(index)

    def wording(self, text: str) -> Wording:
        words = split_words(text, self._language)
        return Wording(text, words, self._lexicon.find(text, words) if self._lexicon else [])

    def match(self, sentences: Sequence[Wording]) -> list[Matches]:
        encoded = self._encoder.encode([sentence.text for sentence in sentences])
        rows = [row for row, own in enumerate(encoded) if len(own.tokens)]
        found: dict[int, Matches] = {}
        for start in range(0, len(rows), SENTENCES_AT_ONCE):
            chunk = rows[start : start + SENTENCES_AT_ONCE]
            own = [encoded[row] for row in chunk]
            parts, candidates = self.candidates([sentences[row] for row in chunk], own)
            vectors = np.array([text.vector for text in own])
            found.update(zip(chunk, self._rank(parts, candidates, vectors), strict=True))
        return [found.get(row) or _nothing(own.vector) for row, own in enumerate(encoded)]

    def candidates(
        self, sentences: Sequence[Wording], encoded: Sequence[Encoded]
    ) -> tuple[Parts, Candidates]:
        """For up to SENTENCES_AT_ONCE sentences, each with a token."""
        parts = Parts(sentences, encoded, self._settings.window)
        queries = self._adapt(parts.means(parts.tokens, parts.spans))
        vectors = self._skills.vectors
        mentioned = [
            at * len(vectors) + m.skill for at, s in enumerate(sentences) for m in s.mentions
        ]
        pairs = np.array(mentioned, np.int64)
        if self.searches:
            # A sentence of one phrase is not searched for twice.
            phrases = parts.bounds[:, 1] - parts.bounds[:, 0]
            counts = phrases + (phrases > 1)
            rows = ranges(parts.bounds[:, 1] - counts, counts)
            _, nearest = self._nearest.search(queries[rows], self._settings.candidates)
            owners = np.arange(len(sentences)).repeat(counts)[:, None]
            pairs = np.r_[pairs, (owners * len(vectors) + nearest)[nearest >= 0]]
        return parts, describe(parts, queries, np.unique(pairs), vectors, self._tables)

    def cosines(self, vectors: Floats) -> Floats:
        """(sentences, skills), for rankings that go deeper than the candidates."""
        return self._skills.cosines(self._adapt(vectors))

    def _adapt(self, vectors: Floats) -> Floats:
        if self._tables["centre"].any():
            vectors = unit(vectors) - self._tables["centre"]
        return unit(vectors @ self._tables["adapter"])

    def _rank(self, parts: Parts, found: Candidates, vectors: Floats) -> Iterator[Matches]:
        scores = sigmoid(found.features @ self._weights + self._settings.boldness)
        order = np.lexsort((-scores, found.sentences))
        order = order[(places(found.sentences) < _KEPT) | (scores[order] >= _WORTH_KEEPING)]
        owners, skills, spans = found.sentences[order], found.skills[order], found.spans[order]
        mentioned, scores = found.mentioned[order], scores[order]
        folded = np.minimum(self._settings.duplicate_factor * scores, self._folded_at_most)
        similar = self._skills.vectors, self._settings.duplicate_cosine
        scores = np.where(duplicates(owners, skills, spans, mentioned, *similar), folded, scores)
        tagged = parts.means(tag(self._tagger, parts, vectors), spans) if self._tagger else None
        spans = spans - parts.origins[owners, None]

        limits = owners.searchsorted(np.arange(len(vectors) + 1)).tolist()
        for at, own in enumerate(map(slice, limits, limits[1:])):
            sentence, negated = parts.sentences[at], np.zeros(own.stop - own.start, bool)
            for start, end in negated_spans(sentence.text):
                negated |= (spans[own, 0] < end) & (start < spans[own, 1])
            doubts = self.senses.doubts(sentence.text, sentence.words, parts.items[at], vectors[at])
            yield Matches(
                vectors[at].copy(),  # Copies, since the cache keeps each sentence on its own.
                skills[own].copy(),
                scores[own].copy(),
                spans[own].copy(),
                mentioned[own].copy(),
                negated,
                None if tagged is None else tagged[own].copy(),
                [doubt for doubt in doubts if not is_settled(doubt, sentence)],
            )


def _nothing(vector: Floats) -> Matches:
    none = np.empty(0, bool)
    skills, spans = np.empty(0, np.int64), np.empty((0, 2), np.int64)
    return Matches(vector, skills, np.empty(0, np.float32), spans, none, none, None, [])
