"""Telling sentences that state a skill from benefits, company blurb and legal text."""

import functools
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from skillsearch.arrays import Floats, sigmoid
from skillsearch.index.files import Arrays
from skillsearch.recipe import Stating
from skillsearch.stated.parts import Wording
from skillsearch.text.lines import names_section
from skillsearch.text.sentences import Sentence
from skillsearch.text.words import Word, split_words

BUCKETS = 1 << 16

_NAME_LIFT, _NAME_ODDS = 2.5, 1.0  # by how much, and how far at most
_LONG = 20  # words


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

    def by_words(self, wording: Wording) -> float:
        """The log odds that a sentence states a skill. A name that is no accident lifts them."""
        odds = log_odds(self._weights["words"], wording.words)
        names = [m for m in wording.mentions if m.is_proper or (m.is_label and m.last > m.first)]
        if not names:
            return odds
        if any(not m.first and not m.is_proper for m in names):  # A duty opens with its name.
            return max(odds, min(odds + 2 * _NAME_LIFT, 2 * _NAME_ODDS))
        if len(wording.words) > _LONG and wording.text[-1].isalnum():  # many sentences, unmarked
            return max(odds, 2 * _NAME_ODDS)
        return max(odds, min(odds + _NAME_LIFT, _NAME_ODDS))

    def by_place(self, sentence: Sentence) -> float:
        """What a sentence's section takes off its log odds."""
        is_stock_heading = sentence.is_heading and names_section(sentence.text)
        penalty = 2.0 if is_stock_heading else self._heading_odds(sentence.heading)
        return -self._settings.heading_penalty * penalty

    def _judge_heading(self, heading: str) -> float:
        """From 0 for a heading that may have skills below it to 1 for one that surely has none."""
        if not heading:
            return 0.0
        odds = log_odds(self._weights["headings"], split_words(heading, "en"))
        has_skills = sigmoid(np.array(odds))
        return float(np.clip((0.45 - has_skills) / 0.3, 0, 1))
