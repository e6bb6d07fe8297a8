"""The skills of the occupations nearest to the job, spread to the skills that resemble them."""

from typing import TYPE_CHECKING

import numpy as np

from skillsearch.arrays import Floats, unit
from skillsearch.devices import Device
from skillsearch.index.folder import Index
from skillsearch.index.vectors import VectorIndex
from skillsearch.results import RankedOccupation
from skillsearch.signals.base import Batch, Scores
from skillsearch.signals.nearest import NearestOccupations, write_occupations
from skillsearch.sparse import sparse_rows, unit_rows

if TYPE_CHECKING:
    from skillsearch.index.draft import Draft

_SHOWN = 5
_FLOOR = 1e-4  # before the logarithm
_SAME_SKILL = 0.75  # the cosine from which a catalogue skill vouches for one of the index's


class OccupationSignal:
    """Asks the index's own occupations, and the starter catalogue's job titles.

    The catalogue lists the teamwork and planning that ESCO links to no occupation, and lets a
    list with no occupations infer skills at all.
    """

    @staticmethod
    def build(draft: "Draft") -> bool:
        if has_own := bool(draft.links.nnz):
            _write_own(draft)
        catalogue = draft.catalogue.occupations if draft.recipe.occupations.catalogue else ()
        if has_catalogue := bool(catalogue) and catalogue != draft.taxonomy.occupations:
            _write_catalogue(draft)
        return has_own or has_catalogue

    def __init__(self, index: Index, device: Device) -> None:
        self._index = index
        self._settings = settings = index.manifest.recipe.occupations
        self._threshold = index.manifest.recipe.ranking.threshold
        self._own = self._catalogue = None
        if index.has("occupations-names.faiss"):
            self._own = NearestOccupations(index, "occupations", settings, device)
            self._occupations, self._links = index.occupations, index.links
            self._spread, self._telling = index.sparse("spread"), index.sparse("telling-links")
            self._skills = index.shared(VectorIndex, "skills", device)
        if index.has("catalogue-names.faiss"):
            self._catalogue = NearestOccupations(index, "catalogue", settings, device)
            self._titles = index.json("catalogue-titles", list[str])
            lent = index.arrays("catalogue-skills")
            self._lent = {name: array.astype(np.float32) for name, array in lent.items()}

    def score(self, batch: Batch) -> Scores:
        jobs = batch.jobs(self._settings.description_weight)
        seeds = np.maximum(batch.evidence * (batch.evidence >= self._threshold), batch.given)
        # With no title, a skill or two do not tell what the job is.
        informed = np.where(batch.has_title, 1, np.clip(((seeds > 0).sum(axis=1) - 2) / 4, 0, 1))
        answers = []
        if self._own:
            answers.append(self._ask_own(self._own, jobs, seeds, informed))
        if self._catalogue:
            answers.append(self._ask_catalogue(self._catalogue, jobs, informed))
        return Scores(
            {name: values for answer in answers for name, values in answer.features.items()},
            lambda row, column: next(filter(None, (a.reason(row, column) for a in answers)), None),
            np.max([answer.expected for answer in answers if answer.expected is not None], axis=0),
            answers[0].occupations,
        )

    def _ask_own(
        self, own: NearestOccupations, jobs: Floats, seeds: Floats, informed: Floats
    ) -> Scores:
        agreement = (self._telling @ seeds.T).T / np.sqrt(np.maximum(seeds.sum(axis=1), 1))[:, None]
        found = own.find(jobs, self._settings.stated_weight * agreement)
        sparse_shares = found.weights @ self._links
        shares = sparse_shares.toarray()
        features = {
            "occupations": np.log((sparse_shares @ self._spread).toarray() + _FLOOR),
            "occupation links": shares**2,
            "occupation centroid": self._skills.cosines(unit(sparse_shares @ self._skills.vectors)),
        }

        def reason(row: int, column: int) -> str | None:
            for at in found.best[row, :_SHOWN] if shares[row, column] else ():
                occupation, skill = self._occupations[at], self._index.skills[column].id
                for relation in ("essential", "optional"):
                    if skill in getattr(occupation, relation):
                        return f"{relation} for {occupation.label}"
            return None

        def ranked(at: int, score: float) -> RankedOccupation:
            o = self._occupations[at]
            return RankedOccupation(
                id=o.id, label=o.label, isco=o.isco or None, score=round(score, 4)
            )

        shown = [
            tuple(map(ranked, best[:_SHOWN], np.clip(scores[:_SHOWN], 0, 1).tolist()))
            if job.any() or seed.any()
            else ()
            for best, scores, job, seed in zip(found.best, found.scores, jobs, seeds, strict=True)
        ]
        return Scores(features, reason, shares.sum(axis=1) * found.trust * informed, shown)

    def _ask_catalogue(
        self, catalogue: NearestOccupations, jobs: Floats, informed: Floats
    ) -> Scores:
        found = catalogue.find(jobs)
        spread = found.weights @ self._lent["spread"]

        def reason(row: int, column: int) -> str | None:
            best = found.best[row, 0]
            is_lent = self._lent["spread"][best, column] >= self._lent["sure"]
            is_trusted = found.trust[row] >= 0.5
            return f"usual for {self._titles[best]}" if is_lent and is_trusted else None

        expected = found.weights @ self._lent["counts"] * found.trust * informed
        return Scores({"catalogue": np.log(spread + _FLOOR / 100)}, reason, expected)


def _lend(cosines: Floats, draft: "Draft") -> Floats:
    weights: Floats = np.exp((cosines - 1) / draft.recipe.occupations.spread_temperature)
    return weights


def _write_own(draft: "Draft") -> None:
    vectors, links = draft.skill_vectors, draft.links
    write_occupations(draft, "occupations", draft.taxonomy.occupations)
    skills = VectorIndex(draft, "skills", draft.device)
    cosines, lenders = skills.search(vectors, draft.recipe.occupations.spread_from)
    draft.write_sparse("spread", sparse_rows(lenders, _lend(cosines, draft), len(vectors)).T)
    # A skill tells which occupation is meant if few have it.
    telling = links * np.log((1 + links.shape[0]) / (1 + (links > 0).sum(axis=0)))
    draft.write_sparse("telling-links", unit_rows(telling))


def _write_catalogue(draft: "Draft") -> None:
    catalogue = draft.catalogue
    write_occupations(draft, "catalogue", catalogue.occupations)
    draft.write_json("catalogue-titles", [occupation.label for occupation in catalogue.occupations])
    cosines = draft.catalogue_vectors @ draft.skill_vectors.T
    links = draft.link_matrix(catalogue)
    arrays = {
        "spread": (links @ _lend(cosines, draft)).astype(np.float16),
        "counts": links @ (cosines.max(axis=1) >= _SAME_SKILL),
        "sure": _lend(np.array([_SAME_SKILL]), draft),
    }
    draft.write_arrays("catalogue-skills", arrays)
