"""A posting as a bag of hashed words and pairs of words."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from skillsearch.arrays import Floats, Ints, Sparse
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


def stacked(rows: Sequence[tuple[Ints, Floats]], width: int) -> Sparse:
    """A matrix with a row for each pair of columns and values."""
    columns, values = (np.concatenate(part) for part in zip(*rows, strict=True))
    starts = np.cumsum([0, *(len(own) for own, _ in rows)])
    starts = starts.astype(np.int32) if starts[-1] < 2**31 else starts
    return csr_array((values, columns.astype(np.int32), starts), (len(rows), width))
