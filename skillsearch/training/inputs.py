"""A posting as the classifier reads it, in training and in use."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from skillsearch.arrays import Ints
from skillsearch.encoders.base import tokenize
from skillsearch.results import Posting
from skillsearch.text.language import FUNCTION_WORDS

PADDING, TITLE, DESCRIPTION, SPECIAL = range(4)  # the segment of a token

_WORD = re.compile(r"[\w+#]+")


def common_words(texts: Iterable[str], fewest_uses: int) -> list[str]:
    """What the paper's preprocessing keeps: no stop words and no rare words."""
    uses = Counter(word for text in texts for word in _WORD.findall(text.lower()))
    return sorted(w for w, n in uses.items() if n >= fewest_uses and w not in FUNCTION_WORDS)


class Inputs:
    def __init__(self, tokenizer: Any, max_tokens: int, vocabulary: Iterable[str] | None) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        specials = tokenizer.encode("").ids
        self._opening, self._closing = specials[:1], specials[1:]
        self._room = max_tokens - len(specials)
        self._vocabulary = None if vocabulary is None else frozenset(vocabulary)

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        if (kept := self._vocabulary) is not None:
            texts = [" ".join(w for w in _WORD.findall(t.lower()) if w in kept) for t in texts]
        return [text.ids for text in tokenize(self.tokenizer, texts, special=False)]

    def pieces(self, postings: Sequence[Posting]) -> list[list[Ints]]:
        """Each posting in as many pieces as it needs, each (2, tokens): ids and segments."""
        titles = self.ids([posting.title for posting in postings])
        descriptions = self.ids([posting.description for posting in postings])
        return list(map(self._split, titles, descriptions))

    def _split(self, title: list[int], description: list[int]) -> list[Ints]:
        ids = title + description
        segments = [TITLE] * len(title) + [DESCRIPTION] * len(description)
        opening, closing = [SPECIAL] * len(self._opening), [SPECIAL] * len(self._closing)
        return [
            np.array(
                [
                    self._opening + ids[start : start + self._room] + self._closing,
                    opening + segments[start : start + self._room] + closing,
                ],
                np.int32,
            )
            for start in range(0, max(len(ids), 1), self._room)
        ]
