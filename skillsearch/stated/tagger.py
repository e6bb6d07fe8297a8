"""Telling the words of a sentence that express a skill, whichever it is, from the rest."""

import numpy as np

from skillsearch.arrays import Floats, unit
from skillsearch.index.files import Arrays
from skillsearch.stated.parts import Parts


def tag(weights: Arrays, parts: Parts, sentences: Floats) -> Floats:
    """(tokens,): log odds, from a network that reads each token beside its sentence's vector."""
    context = sentences @ weights["sentence"] + weights["offsets"]
    hidden = np.maximum(unit(parts.tokens) @ weights["token"] + context[parts.token_owners], 0)
    odds: Floats = hidden @ weights["output"] + weights["bias"]
    return odds
