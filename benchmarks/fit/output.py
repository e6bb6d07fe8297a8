"""Fitting linear models, and writing to `indexes/learned`."""

import json
import tomllib
from collections.abc import Sequence

import numpy as np
import safetensors.numpy
from sklearn.linear_model import LogisticRegression

from skillsearch.paths import shipped


def fit_weights(
    names: Sequence[str],
    features: np.ndarray,
    truth: np.ndarray,
    importance: np.ndarray | None = None,
    strength: float = 1.0,
) -> dict[str, float]:
    """Logistic regression on standardised features. The intercept is the weight of "bias"."""
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-6
    model = LogisticRegression(C=1 / strength, max_iter=500)
    model.fit((features - mean) / deviation, truth, sample_weight=importance)
    weights = model.coef_[0] / deviation * (deviation > 1e-5)
    fitted = dict(zip(names, weights, strict=True)) | {"bias": model.intercept_[0] - mean @ weights}
    return {name: round(float(weight), 3) for name, weight in fitted.items()}


def save_weights(name: str, case: str, weights: dict[str, float]) -> None:
    path = shipped("indexes") / "learned" / f"{name}.toml"
    cases = tomllib.loads(path.read_text()) | {case: weights}
    tables = (
        f"[{json.dumps(case)}]\n" + "".join(f"{json.dumps(k)} = {v}\n" for k, v in own.items())
        for case, own in sorted(cases.items())
    )
    header = f"# Weights by encoder. Made by: python -m benchmarks.fit.{name}\n"
    path.write_text("\n".join([header, *tables]))
    print(name, case, weights)


def save_arrays(name: str, arrays: dict[str, np.ndarray], encoder: str) -> None:
    contiguous = {key: np.ascontiguousarray(array) for key, array in arrays.items()}
    content = safetensors.numpy.save(contiguous, metadata={"encoder": encoder})
    (shipped("indexes") / "learned" / f"{name}.safetensors").write_bytes(content)
