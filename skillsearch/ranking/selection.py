"""The options of a query, checked, and the skills that they select."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from skillsearch.arrays import Bools, Floats, Ints
from skillsearch.errors import SkillsearchError
from skillsearch.index.folder import Index

_DIGITS = 5  # significant ones, so that the far end of a ranking keeps its order


@dataclass(frozen=True)
class Selection:
    top: int
    min_score: float
    kind: str
    stated_from: float  # the evidence from which a skill is stated
    allowed: Bools  # (skills,)
    given: Bools  # (skills,)
    warnings: tuple[str, ...]

    @classmethod
    def of(
        cls,
        index: Index,
        top: int,
        min_score: float | None,
        kind: str,
        only: Iterable[str] | None,
        with_: Iterable[str] = (),
    ) -> "Selection":
        if not isinstance(top, Integral) or top < 0:
            raise SkillsearchError(f"top must be 0 (no limit) or more, not {top!r}.")
        if min_score is not None and not (isinstance(min_score, Real) and 0 <= min_score <= 1):
            raise SkillsearchError(f"min_score must be from 0 to 1, not {min_score!r}.")
        if kind not in ("all", "stated", "inferred"):
            raise SkillsearchError(f"kind must be all, stated or inferred, not {kind!r}.")
        given, warnings = _mask(index, with_, "with")
        allowed = ~given
        if only is not None:
            listed, unknown = _mask(index, only, "only")
            if not listed.any():
                raise SkillsearchError(unknown[0] if unknown else "only lists no skill.")
            allowed, warnings = allowed & listed, warnings + unknown
        stated_from = index.manifest.recipe.ranking.threshold
        if min_score is None:
            min_score = index.manifest.threshold
        elif kind == "stated":
            stated_from = min(stated_from, min_score)
        return cls(top, min_score, kind, stated_from, allowed, given, warnings)

    def apply(self, scores: Floats, stated: Bools) -> tuple[Ints, Floats]:
        """The selected skills of one posting and their rounded scores, best first, ties by id."""
        wanted = self.allowed & (scores >= self.min_score * (1 - 10**-_DIGITS))
        if self.kind != "all":
            wanted &= stated == (self.kind == "stated")
        skills = np.flatnonzero(wanted)
        rounded = _rounded(scores[skills])
        skills, rounded = skills[rounded >= self.min_score], rounded[rounded >= self.min_score]
        order = np.argsort(-rounded, kind="stable")[: self.top or None]
        return skills[order], rounded[order]


def _rounded(scores: Floats) -> Floats:
    exact = scores.astype(np.float64).clip(0, 1)
    scale = 10 ** (_DIGITS - np.ceil(np.log10(exact.clip(1e-12))))
    rounded: Floats = np.round(exact * scale) / scale
    return rounded


def _mask(index: Index, names: Iterable[str], option: str) -> tuple[Bools, tuple[str, ...]]:
    """The skills with these names, and a warning of names that no skill has."""
    positions, unknown = index.positions([names] if isinstance(names, str) else map(str, names))
    mask = np.zeros(len(index.skills), bool)
    mask[positions] = True
    shown = ", ".join(f"'{name}'" for name in unknown[:5])
    more = f" and {len(unknown) - 5:,} more" if len(unknown) > 5 else ""
    warning = f"{option}: index '{index.manifest.name}' has no skill {shown}{more}."
    return mask, (warning,) if unknown else ()
