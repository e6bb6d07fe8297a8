"""A small neural network on NumPy, so that a plain install can fit its own ranking.

Trees would do as well, but their steps turn a rounding error into a different score.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from skillsearch.arrays import Floats, sigmoid
from skillsearch.index.files import Arrays

_WIDTH, _BATCH, _STEPS = 32, 1024, 3000
_RATE, _DECAY, _DROPOUT = 8e-3, 0.05, 0.08
_MOMENTUM, _MEMORY = 0.9, 0.99  # Adam's betas


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units, beside a linear model."""

    weights: Arrays

    def logits(self, features: Floats) -> Floats:
        """(rows,) for `features` (rows, features). NaN stands for a missing feature."""
        return self._forward(self._scaled(features))[0]

    @classmethod
    def fit(
        cls,
        features: Floats,
        truth: Floats,
        importance: Floats,
        start: Floats,
        groups: Sequence[Sequence[int]] = (),
    ) -> "Network":
        """Minimise the weighted log loss of the logits plus `start`. Now and then a group of
        columns is hidden, so that the network also works without it."""
        draw, count = np.random.default_rng(0), features.shape[1]
        weights = {
            "hidden": draw.normal(0, count**-0.5, (count, _WIDTH)),
            "offsets": draw.normal(0, 0.3, _WIDTH),
            "output": draw.normal(0, 0.05, _WIDTH),
            "linear": np.zeros(count),
            "bias": np.zeros(1),
        }
        weights = {name: array.astype(np.float32) for name, array in weights.items()}
        step = _adam(weights)
        mean, deviation = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float)
        constant = deviation < 1e-6  # Left as it is, it shows whether its group is there.
        weights["hidden"][constant & (mean == 0)] = 0  # Nothing can be learned of these.
        centre = np.where(constant, 0, mean).astype(np.float32)
        scale = np.where(constant, np.abs(mean).clip(1), deviation.clip(0.05)).astype(np.float32)
        network = cls(weights | {"mean": centre, "scale": scale})
        scaled, members = network._scaled(features), np.zeros((len(groups), count), np.float32)
        for member, columns in zip(members, groups, strict=True):
            member[list(columns)] = 1
        for done in range(_STEPS):
            rows = draw.integers(len(truth), size=_BATCH)
            dropped = draw.random((_BATCH, len(groups)), np.float32) < _DROPOUT
            inputs = scaled[rows] * (1 - dropped @ members)
            gradients = network._gradients(inputs, truth[rows], importance[rows], start[rows])
            step(gradients, _RATE * min(done / 50 + 0.02, 1 - done / _STEPS))
        return network

    def _scaled(self, features: Floats) -> Floats:
        scaled: Floats = (features - self.weights["mean"]) / self.weights["scale"]
        scaled[np.isnan(scaled)] = 0
        return scaled

    def _forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        w = self.weights
        hidden = np.maximum(inputs @ w["hidden"] + w["offsets"], 0)
        return hidden @ w["output"] + inputs @ w["linear"] + w["bias"], hidden

    def _gradients(
        self, inputs: Floats, truth: Floats, importance: Floats, start: Floats
    ) -> Arrays:
        logits, hidden = self._forward(inputs)
        error = (sigmoid(start + logits) - truth) * importance / len(truth)
        back = np.outer(error, self.weights["output"]) * (hidden > 0)
        return {
            "hidden": inputs.T @ back,
            "offsets": back.sum(axis=0),
            "output": error @ hidden,
            "linear": error @ inputs,
            "bias": error.sum(keepdims=True),
        }


def _adam(weights: Arrays) -> Callable[[Arrays, float], None]:
    """A function that moves `weights` in place, given gradients and a learning rate."""
    means = {name: np.zeros_like(array) for name, array in weights.items()}
    squares = {name: np.zeros_like(array) for name, array in weights.items()}

    def step(gradients: Arrays, rate: float) -> None:
        for name, gradient in gradients.items():
            means[name] += (1 - _MOMENTUM) * (gradient - means[name])
            squares[name] += (1 - _MEMORY) * (gradient**2 - squares[name])
            weights[name] *= 1 - rate * _DECAY * (name != "bias")
            weights[name] -= rate * means[name] / (np.sqrt(squares[name]) + 1e-8)

    return step
