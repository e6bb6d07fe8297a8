"""A posting as a bag of hashed words and pairs of words."""

import numpy as np

from skillsearch.arrays import Floats, Ints
from skillsearch.results import Posting
from skillsearch.text.words import split_words, stem_hash

BUCKETS = 1 << 20
_PAIR_FACTOR = 1_000_003
_TITLE_REPEATS = 3


def terms_of(posting: Posting, language: str) -> tuple[Ints, Floats]:
    """The sorted terms of a plain posting, and how often each is there."""
    bags = []
    for text, repeats in ((posting.title, _TITLE_REPEATS), (posting.description, 1)):
        words = np.array([bucket(word.stem) for word in split_words(text, language)], np.int64)
        bags += [words, (words[:-1] * _PAIR_FACTOR + words[1:] + 1) % BUCKETS] * repeats
    terms, counts = np.unique(np.concatenate(bags), return_counts=True)
    return terms.astype(np.int32), counts.astype(np.float32)


def bucket(stem: str) -> int:
    return stem_hash(stem) % BUCKETS
