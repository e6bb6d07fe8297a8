"""Fit the model that tells a name such as Go or Swift from the ordinary word."""

import sys

import numpy as np

from benchmarks.fit import examples
from benchmarks.fit.indexes import scratch_index
from benchmarks.fit.output import fit_weights, save_weights
from skillsearch.arrays import unit
from skillsearch.encoders.base import embed
from skillsearch.encoders.loading import load_encoder
from skillsearch.recipe import DEFAULT_ENCODER
from skillsearch.sources.catalogue import read_catalogue
from skillsearch.stated.senses import FEATURES, Senses
from skillsearch.text.phrases import split_phrases
from skillsearch.text.words import split_words

RARE_CASE = 0.3


def main(encoder: str) -> None:
    rows = [line.split("\t") for line in examples.lines("senses.tsv")]
    marked = [examples.unbracket(sentence) for _, _, sentence in rows]
    titles = embed(load_encoder(encoder, "cpu"), [title for _, title, _ in rows])
    vectors = embed(load_encoder(encoder, "cpu"), [text for text, _, _ in marked])
    features, truth = [], []
    for taxonomy in (examples.esco(), read_catalogue()):
        with scratch_index(taxonomy, encoder, "mentions") as index:
            senses = Senses(index)
        for row, (text, start, _) in enumerate(marked):
            words, items = split_words(text, "en"), split_phrases(text)
            # Many descriptions come without a title.
            topics = [vectors[row], unit(vectors[row] + bool(rows[row][1]) * titles[row])]
            for doubt in senses.doubts(text, words, items, vectors[row]):
                if doubt.start == start:
                    features += [senses.features(doubt, topic) for topic in topics]
                    truth += [rows[row][0] == "1"] * len(topics)
    features, truth = np.array(features), np.array(truth)
    # The examples are balanced. In real postings, a capital mostly does mean the name.
    lower, job = (features[:, FEATURES.index(name)] > 0 for name in ("lower case", "job title"))
    importance = np.where((truth == lower) & ~job, RARE_CASE, 1)
    weights = fit_weights(FEATURES, features, truth, importance, strength=10)
    right = (features @ [weights[name] for name in FEATURES] > 0) == truth
    print(f"Right on {right.mean():.1%} of the {len(truth)} examples that it was fitted on")
    save_weights("senses", encoder, weights)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else DEFAULT_ENCODER)
