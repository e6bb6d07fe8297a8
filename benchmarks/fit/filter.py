"""Fit the sentence filter on SkillSpan's training file and on model-written lines."""

import random

import numpy as np
from scipy.sparse import diags_array
from sklearn.linear_model import LogisticRegression

from benchmarks.fit import examples
from benchmarks.fit.output import save_arrays
from skillsearch.index.draft import incidence
from skillsearch.stated.filter import BUCKETS, terms
from skillsearch.text.words import split_words


def bags(texts: list[str]) -> object:
    rows = incidence(
        [terms(split_words(text, "en")) for text in texts], {b: b for b in range(BUCKETS)}
    )
    return diags_array(rows.sum(axis=1) ** -0.5) @ rows


def fit(features: object, truth: list[bool], importance: list[float], freedom: float) -> np.ndarray:
    model = LogisticRegression(C=freedom, max_iter=1000).fit(features, truth, importance)
    return np.r_[model.coef_[0], model.intercept_].astype(np.float16)


def main() -> None:
    rows = [(text, marks.any(), 1.0) for text, marks in examples.skillspan_marks().items()]
    rows += [(text, True, 1.5) for text in examples.lines("skill.txt")]
    rows += [
        (text, False, 2.0)
        for text in examples.lines("no-skill.txt") + examples.lines("no-skill-headings.txt")
    ]
    # SkillSpan has few trades and few terse bullets. These bring both.
    rows += [(text, True, 0.2) for written in examples.written_sentences() for text in written[:2]]
    rows += [
        (skill.label, True, 0.2) for skill in random.Random(0).sample(examples.esco().skills, 3000)
    ]
    texts, truth, importance = map(list, zip(*rows, strict=True))
    weights = {"words": fit(bags(texts), truth, importance, 10)}

    above_skills, above_none = (
        examples.lines("skill-headings.txt"),
        examples.lines("no-skill-headings.txt"),
    )
    truth = [True] * len(above_skills) + [False] * len(above_none)
    weights["headings"] = fit(
        bags(above_skills + above_none), truth, [2.0 if t else 1.0 for t in truth], 30
    )
    save_arrays("filter", weights, "any")


if __name__ == "__main__":
    main()
