"""Figures with 95% percentile bootstrap intervals, from resampling the cases."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from skillsearch.arrays import Floats
from skillsearch.evaluation.metrics import Metric, Ranking

_RESAMPLES = 1_000
_SEED = 0


class Estimate(Struct, frozen=True, omit_defaults=True):
    value: float
    low: float
    high: float
    change: "Estimate | None" = None  # from the reference, on the same resamples


Estimates = dict[str, Estimate | None]  # None where no case defines the metric


def resample(rankings: Sequence[Ranking], metrics: Mapping[str, Metric]) -> dict[str, Floats]:
    """Each metric's figure, then its figure on each resample: (1 + resamples,), NaN if undefined.

    The draws depend only on the number of cases, so two systems' figures are paired.
    """
    count = len(rankings)
    ratios = np.array([[metric(one) for metric in metrics.values()] for one in rankings], float)
    ratios = ratios.reshape(count, -1)
    random = np.random.default_rng(_SEED)
    draws = (random.integers(count, size=count) for _ in range(_RESAMPLES))
    sums = np.array(
        [ratios.sum(axis=0), *(np.bincount(draw, minlength=count) @ ratios for draw in draws)]
    )
    parts, wholes = sums[:, 0::2], sums[:, 1::2]
    figures = parts / np.where(wholes > 0, wholes, np.nan)
    return dict(zip(metrics, figures.T, strict=True))


def estimate(figures: Floats, reference: Floats | None = None) -> Estimate | None:
    """The interval of what `resample` gave, and of its difference from `reference`."""
    if np.isnan(figures[0]):
        return None
    low, high = np.nanpercentile(figures[1:], [2.5, 97.5])
    change = None if reference is None else estimate(figures - reference)
    return Estimate(float(figures[0]), float(low), float(high), change)
