"""Fitting the learned fusion and its threshold on postings that the signals have not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from skillsearch.arrays import Bools, Floats, Ints, largest, sigmoid, standardise
from skillsearch.index.draft import Draft
from skillsearch.index.folder import Index
from skillsearch.postings import plain_labelled
from skillsearch.progress import progress
from skillsearch.ranking.cooccurrence import Cooccurrence
from skillsearch.ranking.learned import (
    ALWAYS,
    PRESENT,
    START,
    Layout,
    gather,
    inputs_of,
    reranking_inputs,
)
from skillsearch.ranking.network import Network
from skillsearch.results import Posting
from skillsearch.signals.scorer import Scorer
from skillsearch.taxonomy import LabelledPosting

_POSTINGS_AT_ONCE = 48
_LIKELY, _OTHERS = 250, 80  # skills sampled for a posting, beside its tags
_THRESHOLDS = np.arange(10, 71) / 100


@dataclass(frozen=True)
class Sample:
    """Some skills for one posting. Weighted by `importance`, they stand for all."""

    skills: Ints
    inputs: Floats  # (skills, layout)
    truth: Bools
    importance: Floats
    is_whole: bool  # The posting has all the text that it came with.


def fit_fusion(index: Index, postings: Sequence[LabelledPosting], draft: Draft) -> float:
    """Write the networks into `draft`, and return the threshold with the best F1."""
    layout: Layout = []
    samples = list(_samples(index, postings, draft, layout))
    groups = [[at for at, own in enumerate(layout) if own[0] == s] for s in index.manifest.signals]
    first = _fit(samples, [np.full(len(s.skills), START, np.float32) for s in samples], groups)
    draft.write_json("fusion", layout)
    draft.write_arrays("fusion", first.weights)
    logits = [START + first.logits(own.inputs) for own in samples]
    if "cooccurrence" in index.manifest.signals:
        reranked, scored = _Reranked(index), list(zip(samples, logits, strict=True))
        plain = [reranked(own, start, with_given=False) for own, start in scored]
        told = [reranked(own, start, with_given=True) for own, start in scored]
        second = _fit(plain + told, logits + logits)
        draft.write_arrays("reranker", second.weights)
        logits = [
            start + second.logits(own.inputs) for own, start in zip(plain, logits, strict=True)
        ]
    return _best_threshold(samples, logits)


def _samples(
    index: Index, postings: Sequence[LabelledPosting], draft: Draft, layout: Layout
) -> Iterator[Sample]:
    """Samples for the postings and for parts of them. Fills in `layout`."""
    scorer = Scorer(index, draft.device, index.manifest.signals)
    draw = np.random.default_rng(0)
    with progress("Scoring held-out postings", len(postings)) as advance:
        for start in range(0, len(postings), _POSTINGS_AT_ONCE):
            chunk = postings[start : start + _POSTINGS_AT_ONCE]
            views = [(own, *view) for own in chunk for view in _views(plain_labelled(own), draw)]
            shape = len(views), len(draft.columns)
            batch = scorer.prepare([text for _, text, _ in views], np.zeros(shape, bool))
            features = gather(index, batch, scorer.score(batch))
            layout[:] = [(s, name) for s, own in features.items() for name in own]
            layout += [(signal, PRESENT) for signal in features if signal != ALWAYS]
            for row, (posting, _, is_whole) in enumerate(views):
                truth = np.zeros(shape[1], bool)
                truth[[draft.columns[id_] for id_ in posting.skills if id_ in draft.columns]] = True
                inputs = inputs_of(features, layout, shape, row)
                skills, importance = _choose(inputs, truth, draw)
                yield Sample(skills, inputs[skills], truth[skills], importance, is_whole)
            advance(len(chunk))


def _views(posting: Posting, draw: np.random.Generator) -> Iterator[tuple[Posting, bool]]:
    """Users also ask with a title alone, a description alone, or known skills alone."""
    yield posting, True
    if draw.random() < 0.2:
        yield Posting(), False
    if posting.title.strip() and posting.description.strip():
        if draw.random() < 0.6:
            yield Posting(title=posting.title), False
        if draw.random() < 0.15:
            yield Posting(description=posting.description), False


def _choose(inputs: Floats, truth: Bools, draw: np.random.Generator) -> tuple[Ints, Floats]:
    """The tags, the skills that stand out in any feature, and a few of the rest."""
    chosen = truth.copy()
    chosen[largest(np.sqrt(standardise(inputs.T).clip(0)).sum(axis=0), _LIKELY)] = True
    rest = np.flatnonzero(~chosen)
    others = draw.choice(rest, min(_OTHERS, len(rest)), replace=False)
    importance = np.r_[np.ones(chosen.sum()), np.full(len(others), len(rest) / max(len(others), 1))]
    return np.r_[np.flatnonzero(chosen), others], importance.astype(np.float32)


class _Reranked:
    """Turns a sample into one for the second network, with or without some tags given."""

    def __init__(self, index: Index) -> None:
        self._cooccurrence = Cooccurrence(index)
        self._usage = np.log1p(index.usage, dtype=np.float32)
        self._draw = np.random.default_rng(0)

    def __call__(self, own: Sample, logits: Floats, *, with_given: bool) -> Sample:
        everything, given = np.full(len(self._usage), 2 * START), np.zeros(len(self._usage), bool)
        everything[own.skills] = logits
        if with_given:
            tags = own.skills[own.truth]
            given[tags] = self._draw.random(len(tags)) < self._draw.uniform(0.1, 0.7)
        inputs = reranking_inputs(self._cooccurrence, self._usage, everything, given)[own.skills]
        importance = own.importance * ~given[own.skills]
        return Sample(own.skills, inputs, own.truth, importance, own.is_whole)


def _fit(
    samples: Sequence[Sample], starts: Sequence[Floats], groups: Sequence[Sequence[int]] = ()
) -> Network:
    return Network.fit(
        np.concatenate([own.inputs for own in samples]),
        np.concatenate([own.truth for own in samples]).astype(np.float32),
        np.concatenate([own.importance for own in samples]),
        np.concatenate(starts),
        groups,
    )


def _best_threshold(samples: Sequence[Sample], logits: Sequence[Floats]) -> float:
    hits, returned, tags = np.zeros(len(_THRESHOLDS)), np.zeros(len(_THRESHOLDS)), 1e-9
    for own, own_logits in zip(samples, logits, strict=True):
        if own.is_whole:
            passed = sigmoid(own_logits) >= _THRESHOLDS[:, None]
            hits += passed @ own.truth.astype(float)
            returned += passed @ own.importance
            tags += own.truth.sum()
    return float(_THRESHOLDS[np.argmax(hits / (returned + tags))])
