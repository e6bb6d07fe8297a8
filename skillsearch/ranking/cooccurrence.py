"""Skills that go together, from postings' tags and occupations' links."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array, vstack

from skillsearch.arrays import Floats, Sparse, largest, softmax, unit
from skillsearch.index.folder import Index
from skillsearch.sparse import sparse_rows, unit_rows

if TYPE_CHECKING:
    from skillsearch.index.draft import Draft

FEWEST_TEXTS = 20

_MOST_SKILLS = 5000  # or texts: the side of the matrix that is inverted
_BLOCK = 1024
_VOTERS, _TEMPERATURE = 80, 0.1


class Cooccurrence:
    """A ridge regression of each skill on all the others (EASE; Steck, 2019).

    Unlike counts, its weights say what a skill adds to the rest, so a popular skill is not
    pulled in by everything.
    """

    @staticmethod
    def build(draft: "Draft") -> bool:
        texts = vstack([draft.links, draft.tags], format="csr")
        if texts.shape[0] < FEWEST_TEXTS or not texts.nnz:
            return False
        settings = draft.recipe.cooccurrence
        draft.write_sparse("cooccurrence", regress(texts, settings.ridge, settings.partners))
        return True

    def __init__(self, index: Index) -> None:
        self._index = index
        self._weights = index.sparse("cooccurrence")

    def vote(self, seeds: Floats) -> Floats:
        """(postings, skills): the tags of the labelled postings whose tags resemble `seeds`."""
        rarity, postings_by_skill = self._telling_tags
        cosines = (csr_array(unit(seeds * rarity).astype(np.float32)) @ postings_by_skill).toarray()
        best = largest(cosines, _VOTERS)
        top = np.take_along_axis(cosines, best, 1)
        # Weights fall to nothing at the last voter, so that ties there change no score.
        weights = softmax(top / _TEMPERATURE) * (top - top.min(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True) + 1e-6
        votes: Floats = (sparse_rows(best, weights, cosines.shape[1]) @ self._index.tags).toarray()
        return votes

    @cached_property
    def _telling_tags(self) -> tuple[Floats, Sparse]:
        tags = self._index.tags
        rarity = np.log((2 + tags.shape[0]) / (1 + tags.sum(axis=0))).astype(np.float32)
        return rarity, unit_rows(tags * rarity).T.tocsr()

    def pull(self, seeds: Floats) -> Floats:
        """(postings, skills): how strongly skills of these weights call for each other one."""
        pulled: Floats = (csr_array(seeds.astype(np.float32)) @ self._weights).toarray()
        return pulled

    def partners(self, seeds: Floats) -> dict[int, int]:
        """For each skill that one posting's `seeds` call for, the seed that does so the most."""
        rows = np.flatnonzero(seeds)
        pulls = self._weights[rows].tocoo()
        order = np.argsort(pulls.data * seeds[rows][pulls.row], kind="stable")
        order = order[pulls.data[order] > 0]
        return dict(zip(pulls.col[order].tolist(), rows[pulls.row[order]].tolist(), strict=True))


def regress(texts: Sparse, ridge: float, partners: int) -> Sparse:
    """(skills, skills): for each skill, its largest weights on others."""
    skills = texts.shape[1]
    uses = (texts > 0).sum(axis=0)
    by_text = texts.shape[0] <= min(skills, _MOST_SKILLS)
    kept = np.arange(skills) if by_text else np.sort(largest(uses, _MOST_SKILLS))
    x = texts[:, kept].tocsc()
    gram = (x @ x.T if by_text else x.T @ x).toarray()
    inverse = np.linalg.inv(gram + np.float32(ridge) * np.eye(len(gram), dtype=np.float32))
    # Both give the rows of X'X (X'X + ridge)^-1, the regression that may use a skill itself.
    right = (x.T @ inverse).T if by_text else -np.float32(ridge) * inverse
    own = (x.multiply(right)).sum(axis=0) if by_text else 1 + right.diagonal()

    blocks = []
    for start in range(0, len(kept), _BLOCK):
        rows = np.arange(start, min(start + _BLOCK, len(kept)))
        weights = (x[:, rows].T @ right if by_text else right[rows]) / (1 - own)
        weights[np.arange(len(rows)), rows] = 0
        best = largest(np.abs(weights), partners)
        blocks.append(sparse_rows(kept[best], np.take_along_axis(weights, best, 1), skills))
    place = sparse_rows(kept[:, None], np.ones((len(kept), 1), np.float32), skills)
    return place.T @ vstack(blocks)
