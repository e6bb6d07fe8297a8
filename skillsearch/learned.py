"""The small learned files that ship in `indexes/learned`. `benchmarks/fit` makes them.

A build copies what it uses into the index, so an index answers the same under later releases.
"""

import tomllib
from collections.abc import Sequence
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from skillsearch.arrays import Floats
from skillsearch.paths import shipped
from skillsearch.recipe import DEFAULT_ENCODER, STATIC_ENCODER

ADAPTED_ENCODERS = (DEFAULT_ENCODER, STATIC_ENCODER)  # They share one vector space.

Weights = dict[str, float]


def learned_arrays(name: str) -> dict[str, NDArray[Any]]:
    arrays = safetensors.numpy.load_file(shipped("indexes") / "learned" / f"{name}.safetensors")
    return {k: a.astype(np.float32) if a.dtype == np.float16 else a for k, a in arrays.items()}


def learned_weights(name: str, encoder: str, variant: str = "") -> Weights:
    """A linear model's weights by feature: those fitted for `encoder`, else the default's."""
    cases = tomllib.loads((shipped("indexes") / "learned" / f"{name}.toml").read_text("utf-8"))
    return dict(cases.get(encoder + variant) or cases[DEFAULT_ENCODER + variant])


def as_vector(weights: Weights, features: Sequence[str]) -> Floats:
    return np.array([weights.get(feature, 0.0) for feature in features], np.float32)
