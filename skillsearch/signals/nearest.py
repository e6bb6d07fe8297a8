"""Finding the occupations nearest to a job."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from skillsearch.arrays import Floats, Ints, Sparse, largest, sigmoid, softmax
from skillsearch.devices import Device
from skillsearch.index.files import Files
from skillsearch.index.vectors import VectorIndex, write_vectors
from skillsearch.recipe import Occupations
from skillsearch.sparse import sparse_rows
from skillsearch.taxonomy import Occupation

if TYPE_CHECKING:
    from skillsearch.index.draft import Draft

_NAMES_SEARCHED = 128
_TRUST_WIDTH = 0.04  # of the step, in cosines, from no trust to full trust


@dataclass(frozen=True)
class Nearest:
    best: Ints  # (jobs, nearest), best first
    scores: Floats  # (jobs, nearest)
    weights: Sparse  # (jobs, occupations), each row adding up to one
    trust: Floats  # (jobs,): whether even the best is close


def write_occupations(draft: "Draft", name: str, occupations: Sequence[Occupation]) -> None:
    names = [name for occupation in occupations for name in occupation.names]
    owners = np.repeat(np.arange(len(occupations)), [len(o.names) for o in occupations])
    write_vectors(draft, f"{name}-names", draft.embed(names, "job titles"))
    write_vectors(draft, f"{name}-profiles", draft.profiles(occupations, "occupations"))
    draft.write_arrays(f"{name}-names", {"owners": owners})


class NearestOccupations:
    """Scores an occupation by the mean of two cosines: its profile's and its best name's."""

    def __init__(self, index: Files, name: str, settings: Occupations, device: Device) -> None:
        self._names = VectorIndex(index, f"{name}-names", device)
        self._profiles = VectorIndex(index, f"{name}-profiles", device)
        self._owners = index.arrays(f"{name}-names")["owners"]
        self._settings = settings

    def find(self, jobs: Floats, bonus: Floats | float = 0.0) -> Nearest:
        """`bonus` (jobs, occupations) is added to the scores."""
        by_profile = self._profiles.cosines(jobs)
        cosines, names = self._names.search(jobs, _NAMES_SEARCHED)
        by_name = np.minimum(by_profile, cosines[:, -1:])  # for names that the search did not reach
        np.maximum.at(by_name, (np.arange(len(jobs))[:, None], self._owners[names]), cosines)
        scores = (by_profile + by_name) / 2 + bonus

        best = np.sort(largest(scores, self._settings.nearest))
        order = np.argsort(-np.take_along_axis(scores, best, 1), kind="stable")
        best = np.take_along_axis(best, order, 1)
        top = np.take_along_axis(scores, best, 1)
        shares = softmax(top / self._settings.temperature).astype(np.float32)
        trust = sigmoid((top[:, 0] - self._settings.sure_cosine) / _TRUST_WIDTH)
        return Nearest(best, top, sparse_rows(best, shares, scores.shape[1]), trust)
