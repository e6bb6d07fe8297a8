"""From a ranking to the skills of a result, each with its evidence or its reason."""

import functools
from collections.abc import Callable

import numpy as np

from skillsearch.arrays import Floats
from skillsearch.index.folder import Index
from skillsearch.ranking.cooccurrence import Cooccurrence
from skillsearch.ranking.ranker import Ranking
from skillsearch.ranking.selection import Selection
from skillsearch.results import Evidence, RankedSkill
from skillsearch.stated.statement import Statement, quote

_CLOSE = 0.3  # a cosine
_TAIL = 1e-9  # Skills that no sentence has as a candidate rank below this, by cosine.


class Answerer:
    def __init__(
        self, index: Index, cooccurrence: Cooccurrence | None, cosines: Callable[[Floats], Floats]
    ) -> None:
        """`cosines` compares sentences' vectors with every skill."""
        self._skills = index.skills
        self._cooccurrence = cooccurrence
        self._cosines = cosines

    def ranked(
        self, ranking: Ranking, row: int, selection: Selection, explain: bool
    ) -> list[RankedSkill]:
        statement = ranking.batch.statements[row]
        stated = (statement.scores >= selection.stated_from) & (statement.scores > 0)
        reason = self._reasons(ranking, row, np.maximum(stated * statement.scores, selection.given))
        parts = {"stated": statement.scores}
        parts |= {name: part[row] for name, part in ranking.parts.items()}
        columns, scores = selection.apply(ranking.scores[row], stated)
        return [
            RankedSkill(
                id=self._skills[column].id,
                label=self._skills[column].label,
                score=score,
                kind="stated" if stated[column] else "inferred",
                evidence=statement.evidence(column) if stated[column] else (),
                reason=None if stated[column] else reason(column),
                signals=_shown(parts, column) if explain else None,
            )
            for column, score in zip(columns.tolist(), scores.tolist(), strict=True)
        ]

    def by_evidence(
        self, statement: Statement, selection: Selection, explain: bool
    ) -> list[RankedSkill]:
        """Every skill as stated, however faintly: the plain ranking by the text alone."""
        if not statement.passages:
            return []
        vectors = np.array([passage.matches.vector for passage in statement.passages])
        cosines = self._cosines(vectors)
        is_matched = statement.scores > 0
        tail = _TAIL * (1 + cosines.max(axis=0)) / 2
        plain = np.where(is_matched, statement.scores + _TAIL, tail)

        def evidence(column: int) -> tuple[Evidence, ...]:
            if is_matched[column]:
                return statement.evidence(column)
            closest = statement.passages[cosines[:, column].argmax()]
            return (quote(closest, 0, len(closest.sentence.text)),)

        columns, scores = selection.apply(plain, np.ones_like(is_matched))
        return [
            RankedSkill(
                id=self._skills[column].id,
                label=self._skills[column].label,
                score=score,
                kind="stated",
                evidence=evidence(column),
                signals=_shown({"stated": statement.scores}, column) if explain else None,
            )
            for column, score in zip(columns.tolist(), scores.tolist(), strict=True)
        ]

    def _reasons(self, ranking: Ranking, row: int, seeds: Floats) -> Callable[[int], str]:
        @functools.cache
        def partners() -> dict[int, int]:
            return self._cooccurrence.partners(seeds) if self._cooccurrence else {}

        def reason(column: int) -> str:
            for signal in ranking.signals.values():
                if given := signal.reason(row, column):
                    return given
            if column in partners():
                return f"often goes with {self._skills[partners()[column]].label}"
            meaning = ranking.signals.get("definitions")
            is_close = meaning and meaning.features["definitions"][row, column] >= _CLOSE
            return "close in meaning to the job" if is_close else "common in jobs like this"

        return reason


def _shown(parts: dict[str, Floats], column: int) -> dict[str, float]:
    return {name: round(float(part[column]), 4) for name, part in parts.items()}
