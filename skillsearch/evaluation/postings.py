"""Postings with their tags, as Bhola et al. measure them."""

import random
from collections.abc import Iterable, Sequence
from functools import partial

from skillsearch.errors import SkillsearchError
from skillsearch.evaluation import metrics
from skillsearch.evaluation.benchmark import Benchmark, Case, Labels
from skillsearch.evaluation.metrics import Metric, at
from skillsearch.index.folder import Index
from skillsearch.results import Posting
from skillsearch.taxonomy import LabelledPosting, Skill, name_key
from skillsearch.text.markup import plain_text

_CUTOFFS = 5, 10, 30, 50, 100
_CALIBRATION_LEVELS = 0.3, 0.5, 0.8

_METRICS: dict[str, Metric] = {
    f"MAP@{max(_CUTOFFS)}": metrics.average_precision,
    "MRR": metrics.reciprocal_rank,
    **at("Recall", metrics.recall, *_CUTOFFS),
    **at("P", metrics.precision, *_CUTOFFS),
    **at("nDCG", metrics.ndcg, *_CUTOFFS),
    **at("Bhola-nDCG", metrics.bhola_ndcg, *_CUTOFFS),
    **metrics.AT_THRESHOLD,
    "EIM": metrics.eim,
    "RIIM": metrics.riim,
    "REIM": metrics.reim,
    **{
        f"Calibration@{level}": partial(metrics.calibration, level=level)
        for level in _CALIBRATION_LEVELS
    },
}


def posting_benchmark(
    postings: Sequence[LabelledPosting], index: Index, *, title_only: bool, given_half: bool
) -> Benchmark:
    labels = Labels(index)
    explicit = _Explicit(index.skills)
    cases, held = [], 0
    for labelled in postings:
        tags = labels.ids(labelled.skills)
        given = _half(sorted(tags - labels.unseen), labelled.key) if given_half else frozenset()
        if given or not given_half:
            description = "" if title_only else labelled.description
            posting = Posting(title=labelled.title, description=description)
            named = explicit.find(posting, tags & labels.unseen)
            cases.append(Case(posting, tags - given, given, named - given))
            held += labelled.key in index.posting_keys
    if not cases:
        raise SkillsearchError(
            "No posting has two tags that this index knows. Name another with -i."
        )
    warnings = labels.warnings(cases)
    if left_out := len(postings) - len(cases):
        warnings.append(f"Left out {left_out:,} postings with fewer than two known tags.")
    if held:
        warnings.append(
            f"The index holds {held:,} of these {len(cases):,} postings, so the figures are too "
            "high. Keep some out of it with `build --split`."
        )
    return Benchmark(
        data="postings",
        cases=cases,
        metrics=_METRICS,
        headline=("MRR", "Recall@5", "Recall@10", "Recall@30"),
        depth=max(_CUTOFFS),
        warnings=warnings,
    )


def _half(tags: list[str], seed: str) -> frozenset[str]:
    """Seeded by the posting, so that its half does not depend on the rest of the file."""
    return frozenset(random.Random(seed).sample(tags, len(tags) // 2))


class _Explicit:
    """The paper's test is a plain substring: the skill "R" is explicit in nearly every text."""

    def __init__(self, skills: Iterable[Skill]) -> None:
        # Growing a match from each position is faster than searching for thousands of labels.
        self._by_prefix: dict[str, list[str]] = {}
        for skill in skills:
            label = name_key(skill.label)
            for end in range(1, len(label)):
                self._by_prefix.setdefault(label[:end], [])
            self._by_prefix.setdefault(label, []).append(skill.id)

    def find(self, posting: Posting, unseen_tags: Iterable[str]) -> frozenset[str]:
        fields = posting.title, posting.description
        text = "\n".join(name_key(plain_text(field)) for field in fields)
        found = [tag for tag in unseen_tags if tag in text]
        for start in range(len(text)):
            for end in range(start + 1, len(text) + 1):
                if (ids := self._by_prefix.get(text[start:end])) is None:
                    break
                found += ids
        return frozenset(found)
