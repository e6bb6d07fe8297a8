"""Fit the shipped fusion's weights on the TalentCLEF titles: python -m benchmarks.fit.titles INDEX

INDEX is ESCO with TalentCLEF's extra skills. If it has a classifier, the weights are those for
trained indexes. Nothing is fitted for a single skill.
"""

import sys

import numpy as np

from benchmarks.data import data_folder
from benchmarks.fit.output import fit_weights, save_weights
from skillsearch.evaluation.titles import title_benchmark
from skillsearch.index.draft import Draft
from skillsearch.index.folder import Index, locate
from skillsearch.ranking.priors import priors_of
from skillsearch.ranking.shipped import SET_WEIGHTS, TRAINED, linear_features
from skillsearch.signals.scorer import Scorer
from skillsearch.taxonomy import Taxonomy


def examples(index: Index) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The features' names, their values (titles, candidates, features), and the truth."""
    benchmark = title_benchmark(data_folder() / "talentclef", index)
    titles = [case.posting for case in benchmark.cases]
    scorer = Scorer(index, "cpu", index.manifest.signals)
    batch = scorer.prepare(titles, np.zeros((len(titles), len(index.skills)), bool))
    taxonomy = Taxonomy(index.skills, index.occupations)
    features = priors_of(Draft(index.folder, taxonomy, (), index.manifest.recipe, "cpu"))
    for signal in scorer.score(batch).values():
        features |= linear_features(signal)
    columns, _ = index.positions(benchmark.candidates)
    values = [np.broadcast_to(own, batch.given.shape)[:, columns] for own in features.values()]
    truth = [[ids[0] in c.gold for ids in benchmark.candidates.values()] for c in benchmark.cases]
    return list(features), np.stack(values, axis=-1), np.array(truth)


def fit(names: list[str], values: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    importance = np.repeat(100 / truth.sum(axis=1), truth.shape[1])  # Each title counts the same.
    weights = fit_weights(names, values.reshape(-1, len(names)), truth.ravel(), importance, 30)
    # Beside the classifier its fitted weight is about zero, which would mute written definitions.
    weights["definitions"] = max(weights["definitions"], 0.05)
    return {name: SET_WEIGHTS.get(name, weights[name]) for name in names}


def mean_average_precision(scores: np.ndarray, truth: np.ndarray) -> float:
    hits = np.take_along_axis(truth, np.argsort(-scores), 1)
    precisions = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    return float(((precisions * hits).sum(axis=1) / hits.sum(axis=1)).mean())


def main(name: str) -> None:
    index = Index(locate(name))
    names, values, truth = examples(index)
    scores, odd = np.zeros(truth.shape), np.arange(len(truth)) % 2 == 1
    for held in (odd, ~odd):
        scores[held] = values[held] @ list(fit(names, values[~held], truth[~held]).values())
    print(f"MAP in two-fold cross-validation: {mean_average_precision(scores, truth):.4f}")
    case = index.manifest.recipe.encoder + TRAINED * ("classifier" in index.manifest.signals)
    save_weights("titles", case, fit(names, values, truth))


if __name__ == "__main__":
    main(sys.argv[1])
