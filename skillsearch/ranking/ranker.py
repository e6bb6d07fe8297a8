"""One score for each posting and skill, from all the signals."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from skillsearch.arrays import Floats, sigmoid
from skillsearch.index.folder import Index
from skillsearch.ranking.cooccurrence import Cooccurrence
from skillsearch.ranking.learned import LearnedFusion
from skillsearch.ranking.shipped import ShippedFusion
from skillsearch.signals.base import Batch, Features, Scores


class Fusion(Protocol):
    def fuse(
        self, batch: Batch, scores: dict[str, Scores], explain: bool
    ) -> tuple[Floats, Features]:
        """Scores from 0 to 1 (postings, skills), and if asked each signal's part in them."""


class PlainFusion:
    """The published methods: the classifier's probability, or else the definitions' cosine."""

    def fuse(
        self, batch: Batch, scores: dict[str, Scores], explain: bool
    ) -> tuple[Floats, Features]:
        for name, scale in (("classifier", sigmoid), ("definitions", _from_cosine)):
            if name in scores:
                return scale(scores[name].features[name]), {name: scores[name].features[name]}
        return batch.evidence, {}


def _from_cosine(cosines: Floats) -> Floats:
    return (1 + cosines) / 2


@dataclass(frozen=True)
class Ranking:
    batch: Batch
    signals: dict[str, Scores]
    scores: Floats  # (postings, skills)
    parts: Features


class Ranker:
    def __init__(self, index: Index, signals: Collection[str]) -> None:
        self.cooccurrence = Cooccurrence(index) if "cooccurrence" in signals else None
        self._fusion: Fusion
        if index.manifest.recipe.ranking.fusion == "plain":
            self._fusion = PlainFusion()
        elif index.has("fusion.json"):
            self._fusion = LearnedFusion(index, self.cooccurrence)
        else:
            self._fusion = ShippedFusion(index, self.cooccurrence)

    def rank(self, batch: Batch, signals: dict[str, Scores], explain: bool) -> Ranking:
        return Ranking(batch, signals, *self._fusion.fuse(batch, signals, explain))
