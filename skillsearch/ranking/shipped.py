"""Fusion for an index with few or no labelled postings: shipped, linear weights."""

from typing import TYPE_CHECKING

import numpy as np

from skillsearch.arrays import Bools, Floats, sigmoid, standardise
from skillsearch.index.folder import Index
from skillsearch.learned import Weights, learned_weights
from skillsearch.ranking.cooccurrence import Cooccurrence
from skillsearch.ranking.priors import priors_of
from skillsearch.signals.base import Batch, Features, Scores
from skillsearch.stated.lexicon import proper_labels
from skillsearch.stated.statement import NEGLIGIBLE

if TYPE_CHECKING:
    from skillsearch.index.draft import Draft

# Their scale differs from job to job and from encoder to encoder.
_STANDARDISED = ("definitions", "occupations", "occupation centroid", "catalogue", "classifier")
_MOST_ABOVE_THRESHOLD = 1.6  # log odds: an inference is never as sure as a plain statement
TRAINED = ", trained"  # marks the weights for an index with a classifier
_MARGIN = 1e-3
_UNNAMED_TOOL = np.float32(4)  # log odds
# Set, not fitted. The titles that the others are fitted on come with no definitions or postings,
# and rank few of an occupation's own skills, which users expect to see first.
SET_WEIGHTS = {
    "defined phrases": 0.25,
    "wording vote": 0.4,
    "title vote": 0.3,
    "occupation links": 2.0,
}


def linear_features(signal: Scores) -> Features:
    return {
        name: standardise(values) if name in _STANDARDISED else values
        for name, values in signal.features.items()
    }


class ShippedFusion:
    """Ranks by a linear model, then lets as many skills pass as the signals vouch for."""

    @staticmethod
    def build(draft: "Draft") -> None:
        weights = learned_weights("titles", draft.recipe.encoder, TRAINED if draft.model else "")
        prior = sum(weights[name] * values for name, values in priors_of(draft).items())
        draft.write_json("fusion-weights", weights | SET_WEIGHTS)
        proper = proper_labels(draft.skills)
        draft.write_arrays("prior", {"prior": np.asarray(prior), "proper": proper})

    def __init__(self, index: Index, cooccurrence: Cooccurrence | None) -> None:
        self._settings = index.manifest.recipe.ranking
        self._weights = index.json("fusion-weights", Weights)
        self._priors = index.arrays("prior")
        self._cooccurrence = cooccurrence

    def fuse(
        self, batch: Batch, scores: dict[str, Scores], explain: bool
    ) -> tuple[Floats, Features]:
        threshold = self._settings.threshold
        stated = batch.evidence >= threshold
        terms = {name: self._terms(signal) for name, signal in scores.items()}
        parts = {name: np.sum(own, axis=0) for name, own in terms.items() if own}
        expected = [signal.expected for signal in scores.values() if signal.expected is not None]
        if self._cooccurrence and (stated.any() or batch.given.any()):
            pull = self._cooccurrence.pull(np.maximum(batch.evidence * stated, batch.given))
            parts["cooccurrence"] = self._settings.cooccurrence_weight * np.sqrt(pull.clip(0))
            expected.append(2 * batch.given.sum(axis=1))
        logits = sum(parts.values(), np.broadcast_to(self._priors["prior"], stated.shape))
        # A description names the tools and languages that it wants.
        unnamed = np.outer(batch.has_description, self._priors["proper"]) & ~stated
        logits = logits - _UNNAMED_TOOL * unnamed

        most = np.where(
            batch.has_description,
            self._settings.inferred_for_description,
            self._settings.inferred_for_title,
        )
        counts = np.minimum(np.max([0 * most, *expected], axis=0), most).round().astype(int)
        bars = list(map(_bar, logits, stated | batch.denied | batch.given, counts))
        above = logits - np.array(bars, np.float32)[:, None]
        above = np.where(above > 0, _MOST_ABOVE_THRESHOLD * above / (np.abs(above) + 1), above)
        at_threshold = np.float32(np.log(max(threshold, 1e-6) / max(1 - threshold, 1e-6)))
        inferred = sigmoid(above + at_threshold)
        inferred[batch.denied] *= NEGLIGIBLE
        return np.maximum(batch.evidence, inferred), parts

    def _terms(self, signal: Scores) -> list[Floats]:
        features = linear_features(signal).items()
        return [self._weights[name] * own for name, own in features if name in self._weights]


def _bar(logits: Floats, taken: Bools, count: int) -> float:
    """The logit that exactly `count` of the skills that are not `taken` exceed."""
    free = logits[~taken]
    if count >= len(free):
        return float(logits.min()) - _MARGIN
    return float(np.partition(free, -count - 1)[-count - 1]) + _MARGIN
