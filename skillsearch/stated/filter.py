"""Telling sentences that state a skill from benefits, company blurb and legal text."""

import functools
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from skillsearch.arrays import Floats, sigmoid
from skillsearch.index.files import Arrays
from skillsearch.recipe import Stating
from skillsearch.text.lines import names_section
from skillsearch.text.sentences import Sentence
from skillsearch.text.words import Word, split_words

BUCKETS = 1 << 16


def terms(words: Sequence[Word]) -> list[int]:
    """The hashed stems and pairs of stems of a sentence, and its rough length."""
    stems = ["0" if word.text[0].isdigit() else word.stem for word in words]
    pairs = map(" ".join, pairwise(["^", *stems]))
    length = f"#{len(stems).bit_length()}"
    return sorted({zlib.crc32(term.encode()) % BUCKETS for term in (*stems, *pairs, length)})


def log_odds(weights: Floats, words: Sequence[Word]) -> float:
    """A linear model on `terms`, whose last weight is the bias."""
    present = terms(words)
    return float(weights[present].sum() / len(present) ** 0.5 + weights[-1])


class SentenceFilter:
    """Two English linear models, on a sentence's words and its heading's. They need no encoder."""

    def __init__(self, weights: Arrays, settings: Stating) -> None:
        self._weights = weights
        self._settings = settings
        self._heading_odds = functools.lru_cache(maxsize=4096)(self._judge_heading)

    def by_words(self, words: Sequence[Word]) -> float:
        return log_odds(self._weights["words"], words)

    def by_place(self, sentence: Sentence) -> float:
        """What a sentence's section takes off its log odds."""
        is_stock_heading = sentence.is_heading and names_section(sentence.text)
        penalty = 2.0 if is_stock_heading else self._heading_odds(sentence.heading)
        return -self._settings.heading_penalty * penalty

    def _judge_heading(self, heading: str) -> float:
        """From 0 for a heading that may have skills below it to 1 for one that surely has none."""
        if not heading:
            return 0.0
        has_skills = sigmoid(
            np.array(log_odds(self._weights["headings"], split_words(heading, "en")))
        )
        return float(np.clip((0.45 - has_skills) / 0.3, 0, 1))
