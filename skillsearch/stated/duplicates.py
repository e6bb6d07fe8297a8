"""Finding the matches that only repeat a better one: a similar skill, for the same words."""

import numpy as np

from skillsearch.arrays import Bools, Floats, Ints, places, ranges


def duplicates(
    sentences: Ints, skills: Ints, spans: Ints, mentioned: Bools, vectors: Floats, cosine: float
) -> Bools:
    """(matches,), which are sorted by sentence and then best first. Skills are similar if their
    `vectors` have this `cosine` or more."""
    rows, ahead = np.arange(len(sentences)), places(sentences)
    worse, better = rows.repeat(ahead), ranges(rows - ahead, ahead)
    (start, end), (its_start, its_end) = spans[worse].T, spans[better].T
    same_words = 2 * (np.minimum(end, its_end) - np.maximum(start, its_start)) > end - start
    named_apart = mentioned[worse] & ((start != its_start) | (end != its_end))
    worse, better = worse[same_words & ~named_apart], better[same_words & ~named_apart]
    # Most are like the best skill for their words, which spares comparing them with the rest.
    is_duplicate = np.zeros(len(sentences), bool)
    for turn in (places(worse) == 0, places(worse) > 0):
        turn &= ~is_duplicate[worse]
        cosines = np.vecdot(vectors[skills[worse[turn]]], vectors[skills[better[turn]]])
        is_duplicate[worse[turn][cosines >= cosine]] = True
    return is_duplicate
