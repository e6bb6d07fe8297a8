"""Sentences in parts, side by side in flat arrays, so that each array operation serves all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from skillsearch.arrays import Floats, Ints, ranges
from skillsearch.encoders.base import Encoded
from skillsearch.stated.lexicon import Mention
from skillsearch.text.phrases import split_phrases
from skillsearch.text.words import Word


@dataclass(frozen=True, slots=True)
class Wording:
    """A sentence before the encoder."""

    text: str
    words: list[Word]
    mentions: list[Mention]


class Parts:
    """Each sentence's rows are the whole of it, its phrases, and its windows of a few tokens.

    Offsets are into the sentences joined end to end. Every sentence must have a token.
    """

    def __init__(
        self, sentences: Sequence[Wording], encoded: Sequence[Encoded], window: int
    ) -> None:
        self.sentences = sentences
        self.items = [split_phrases(s.text) or [(0, len(s.text))] for s in sentences]
        lengths = np.array([len(sentence.text) for sentence in sentences])
        self.length, self.origins = lengths.sum(), lengths.cumsum() - lengths

        counts = np.array([len(own.tokens) for own in encoded])
        self.tokens: Floats = np.concatenate([own.tokens for own in encoded])
        self.token_owners = np.repeat(np.arange(len(sentences)), counts)
        offsets = np.concatenate([own.offsets for own in encoded])
        self._starts, self._ends = (offsets + self.origins[self.token_owners, None]).T

        widths = np.minimum(window, counts)
        phrases, windows = np.array([len(own) for own in self.items]), counts - widths + 1
        # (sentences, 3): the first row of its phrases and of its windows, and the row after those.
        steps = np.stack([np.ones_like(phrases), phrases, windows], axis=1)
        self.bounds: Ints = steps.cumsum().reshape(-1, 3)
        self.wholes: Ints = self.bounds[:, 0] - 1

        self.spans = np.empty((self.bounds[-1, -1], 2), np.int64)
        self.spans[self.wholes] = np.stack([self.origins, self.origins + lengths], axis=1)
        items = np.array([span for own in self.items for span in own])
        items += self.origins.repeat(phrases)[:, None]
        self.spans[ranges(self.bounds[:, 0], phrases)] = items
        first = ranges(counts.cumsum() - counts, windows)
        edges = self._starts[first], self._ends[first + widths.repeat(windows) - 1]
        self.spans[ranges(self.bounds[:, 1], windows)] = np.stack(edges, axis=1)

    def means(self, values: Floats, spans: Ints) -> Floats:
        """For each span, the mean of `values` (tokens, ...) over the tokens that it touches."""
        first = self._ends.searchsorted(spans[:, 0], side="right")
        counts = (self._starts.searchsorted(spans[:, 1]) - first).clip(0)
        shares = (1 / counts.clip(1)).astype(np.float32).repeat(counts)
        entries = shares, ranges(first, counts), np.r_[0, counts.cumsum()]
        means: Floats = csr_array(entries, shape=(len(spans), len(values))) @ values
        return means
