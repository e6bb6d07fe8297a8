"""Array types, and the few operations on them that NumPy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Sparse = Any  # scipy.sparse.csr_array, which has no type hints

_TINY = 1e-9


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length one. Zero vectors stay zero."""
    lengths: Floats = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))
    return vectors / np.maximum(lengths, _TINY)[..., None]


def standardise(scores: Floats) -> Floats:
    """Give each row mean 0 and deviation 1. Constant rows become zero."""
    centred: Floats = scores - scores.mean(axis=-1, keepdims=True)
    deviation: Floats = centred.std(axis=-1, keepdims=True)
    return centred / np.maximum(deviation, 1e-4)


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-np.clip(logits, -60, 60)))
    return probabilities


def softmax(logits: Floats) -> Floats:
    weights: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    totals: Floats = weights.sum(axis=-1, keepdims=True)
    return weights / totals


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges with these starts and lengths, end to end."""
    joined: Ints = np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)
    return joined


def places(groups: Ints) -> Ints:
    """Each entry's place in its group, from 0. `groups` is sorted."""
    return np.arange(len(groups)) - groups.searchsorted(groups)


def largest(scores: Floats, count: int) -> Ints:
    """The positions of the `count` largest scores along the last axis, in no order."""
    count = min(count, scores.shape[-1])
    return np.argpartition(-scores, count - 1, axis=-1)[..., :count]
