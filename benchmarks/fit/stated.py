"""Fit the linear model that scores a sentence's candidate skills.

It sees all of ESCO, and short lists of bare names as a team would bring them.
"""

import random
import sys
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.fit import examples
from benchmarks.fit.examples import Labelled
from benchmarks.fit.indexes import scratch_index
from benchmarks.fit.output import fit_weights, save_weights
from skillsearch.encoders.base import Encoded
from skillsearch.encoders.loading import load_encoder
from skillsearch.index.folder import Index
from skillsearch.recipe import DEFAULT_ENCODER
from skillsearch.stated.features import FEATURES
from skillsearch.stated.matcher import SENTENCES_AT_ONCE, Matcher
from skillsearch.taxonomy import Skill, Taxonomy

SHORT_LISTS, NAMES = 3, 400
SHORT_LIST_IMPORTANCE = 0.5


def sentences() -> list[tuple[Labelled, float]]:
    """Each with its importance. Real sentences count for most."""
    draw = random.Random(0)
    written = [Labelled(w.sentence, {w.skill}) for w in examples.written_sentences(held_out=True)]
    return [
        *((own, 1.0 if own.skills else 0.5) for own in examples.validation_sentences()),
        *((own, 0.1) for own in draw.sample(examples.skillskape_sentences(), 600)),
        *((own, 0.25) for own in written),
    ]


def short_list(labelled: Sequence[Labelled], seed: int) -> Taxonomy:
    """Names alone: a part of the sentences' skills, and others."""
    draw, skills = random.Random(seed), examples.esco().skills
    wanted = sorted({id_ for own in labelled for id_ in own.skills})
    ids = {*draw.sample(wanted, NAMES // 3), *(s.id for s in draw.sample(skills, NAMES * 2 // 3))}
    return Taxonomy(tuple(Skill(s.id, s.label) for s in skills if s.id in ids))


def pairs(
    index: Index, labelled: Sequence[Labelled], encoded: Sequence[Encoded]
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The candidates' features, whether each is a label, and its sentence."""
    encoder = load_encoder(index.manifest.recipe.encoder, "cpu")
    matcher = Matcher(index, encoder, "cpu", ("definitions", "mentions"))
    for start in range(0, len(labelled), SENTENCES_AT_ONCE):
        chunk = slice(start, start + SENTENCES_AT_ONCE)
        wordings = [matcher.wording(own.text) for own in labelled[chunk]]
        _, found = matcher.candidates(wordings, encoded[chunk])
        rows = start + found.sentences
        truth = [
            index.skills[s].id in labelled[r].skills
            for r, s in zip(rows, found.skills, strict=True)
        ]
        yield found.features, np.array(truth), rows


def main(encoder: str) -> None:
    labelled, importance = zip(*sentences(), strict=True)
    encoded = load_encoder(encoder, "cpu").encode([own.text for own in labelled])
    lists = [(examples.esco(), 1.0)]
    real = examples.validation_sentences()
    lists += [(short_list(real, seed), SHORT_LIST_IMPORTANCE) for seed in range(SHORT_LISTS)]
    rows = []
    for taxonomy, share in lists:
        with scratch_index(taxonomy, encoder, "definitions", "mentions") as index:
            found = pairs(index, labelled, encoded)
            rows += [(x, y, share * np.take(importance, owners)) for x, y, owners in found]
    features, truth, weights = map(np.concatenate, zip(*rows, strict=True))
    save_weights("stated", encoder, fit_weights(FEATURES, features, truth, weights, strength=3))


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else DEFAULT_ENCODER)
