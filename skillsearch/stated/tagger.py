"""Telling the words of a sentence that express a skill, whichever it is, from the rest."""

import numpy as np

from skillsearch.arrays import Floats, Ints, unit
from skillsearch.encoders.base import Encoded
from skillsearch.index.files import Arrays


def tag(weights: Arrays, encoded: Encoded, spans: Ints) -> Floats:
    """The log odds that each span (spans, 2) expresses a skill: the mean of its tokens'.

    A network with one hidden layer reads each token beside the sentence.
    """
    context = encoded.vector @ weights["sentence"] + weights["offsets"]
    hidden = np.maximum(unit(encoded.tokens) @ weights["token"] + context, 0)
    odds = hidden @ weights["output"] + weights["bias"]
    starts, ends = encoded.offsets.T
    inside = (ends > spans[:, :1]) & (starts < spans[:, 1:])
    means: Floats = inside @ odds / np.maximum(inside.sum(axis=1, dtype=np.float32), 1)
    return means
