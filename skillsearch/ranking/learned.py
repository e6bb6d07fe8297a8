"""Fusion for an index with labelled postings: one network over the signals, and a second that
reranks by co-occurrence. Scores are the probability that a skill is a tag."""

from collections.abc import Collection, Sequence

import numpy as np

from skillsearch.arrays import Bools, Floats, sigmoid, standardise
from skillsearch.index.folder import Index
from skillsearch.ranking.cooccurrence import Cooccurrence
from skillsearch.ranking.network import Network
from skillsearch.signals.base import Batch, Features, Scores
from skillsearch.stated.statement import NEGLIGIBLE

ALWAYS = ""  # stands for a signal, for the features that belong to none
PRESENT = "present"  # a signal's feature that is always 1, so that its absence shows
START = -5.0  # the log odds to which the first network adds
Layout = list[tuple[str, str]]  # the signal and the feature of each of the network's inputs

_RELATIVE = ("definitions", "classifier")  # also given as a distance from the posting's mean


def gather(index: Index, batch: Batch, scores: dict[str, Scores]) -> dict[str, Features]:
    """The features of each signal."""
    lengths = [[len(posting.description)] for posting in batch.postings]
    features = {
        ALWAYS: {
            "evidence": np.sqrt(batch.evidence),
            "usage": np.log1p(index.usage, dtype=np.float32),
            "has title": batch.has_title[:, None].astype(np.float32),
            "has description": batch.has_description[:, None].astype(np.float32),
            "length": np.log1p(lengths, dtype=np.float32).clip(5, 9),
        }
    }
    for signal, own in scores.items():
        relative = {
            f"relative {n}": standardise(v) for n, v in own.features.items() if n in _RELATIVE
        }
        features[signal] = own.features | relative
    return features


def inputs_of(
    features: dict[str, Features],
    layout: Layout,
    shape: tuple[int, int],
    row: int,
    without: Collection[str] = (),
) -> Floats:
    """(skills, layout) for one posting. What a missing signal would give is NaN."""
    inputs = np.full((len(layout), shape[1]), np.nan, np.float32)
    for column, (signal, name) in zip(inputs, layout, strict=True):
        if signal in features and signal not in without:
            is_flag = name == PRESENT
            column[:] = 1 if is_flag else np.broadcast_to(features[signal][name], shape)[row]
    return inputs.T


def reranking_inputs(
    cooccurrence: Cooccurrence, usage: Floats, logits: Floats, given: Bools
) -> Floats:
    """(skills, features) for one posting that the first network gave these logits."""
    likely = sigmoid(logits)
    seeds = np.where(given, 1, likely * (likely >= 0.1))
    # A given skill says the most where it was not expected.
    pulls = cooccurrence.pull(np.array([seeds, given, given * (1 - likely)]))
    alike = cooccurrence.vote(np.array([seeds, given + 0.2 * seeds]))
    whole = np.log1p([given.sum(), seeds.sum(), likely.max()])
    columns = [
        logits,
        likely,
        usage,
        *(np.sign(pulls) * np.sqrt(np.abs(pulls))),
        *np.log(alike + 2e-3),
    ]
    return np.array(np.broadcast_arrays(*columns, *whole), np.float32).T


class LearnedFusion:
    def __init__(self, index: Index, cooccurrence: Cooccurrence | None) -> None:
        self._index, self._cooccurrence = index, cooccurrence
        self._layout = index.json("fusion", Layout)
        self._first = Network(index.arrays("fusion"))
        self._second = Network(index.arrays("reranker")) if cooccurrence else None

    def fuse(
        self, batch: Batch, scores: dict[str, Scores], explain: bool
    ) -> tuple[Floats, Features]:
        """A signal's part is what the log odds would lose without it."""
        features = gather(self._index, batch, scores)

        def first(without: Sequence[str] = ()) -> Floats:
            rows = range(len(batch.postings))
            inputs = (
                inputs_of(features, self._layout, batch.given.shape, r, without) for r in rows
            )
            return np.array([START + self._first.logits(own) for own in inputs])

        logits = first()
        parts: Features = {name: logits - first([name]) for name in scores} if explain else {}
        if self._cooccurrence and self._second:
            usage = features[ALWAYS]["usage"]
            inputs = (
                reranking_inputs(self._cooccurrence, usage, *own)
                for own in zip(logits, batch.given, strict=True)
            )
            parts["cooccurrence"] = np.array([self._second.logits(own) for own in inputs])
            logits = logits + parts["cooccurrence"]
        is_denied = batch.denied & (batch.evidence <= NEGLIGIBLE)
        return sigmoid(logits) * np.where(is_denied, NEGLIGIBLE, 1), parts
