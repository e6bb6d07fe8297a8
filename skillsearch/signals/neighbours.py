"""The tags of the labelled postings that resemble the job, in wording and in title."""

from typing import TYPE_CHECKING

import numpy as np

from skillsearch.arrays import Floats, Ints, Sparse, largest, softmax
from skillsearch.devices import Device
from skillsearch.index.folder import Index
from skillsearch.index.vectors import VectorIndex, write_vectors
from skillsearch.signals.base import Batch, Features, Scores
from skillsearch.signals.terms import BUCKETS, terms_of
from skillsearch.sparse import sparse_rows, stacked

if TYPE_CHECKING:
    from skillsearch.index.draft import Draft

_TEMPERATURES = {"wording": (0.02, 0.08), "title": (0.04, 0.15)}  # of a narrow and a wide vote
_FLOOR = 2e-3  # before the logarithm
_OPENING = 200  # characters of the description, which stand in for a missing title
_WORTH_TELLING = 0.1  # the share of the neighbours from which they are a reason
_SHARED_WORDING = 0.15  # the cosine from which a neighbour is fully trusted


class NeighbourSignal:
    """Wording is compared by TF-IDF, which finds better neighbours than a frozen encoder and
    spares the build from encoding every sentence. Titles are compared by meaning, in FAISS."""

    @staticmethod
    def build(draft: "Draft") -> bool:
        if not draft.postings:
            return False
        settings, language = draft.recipe.neighbours, draft.taxonomy.language
        bags = draft.for_each_posting("words", lambda posting: terms_of(posting, language))
        uses = np.bincount(np.concatenate([terms for terms, _ in bags]), minlength=BUCKETS)
        # Among many postings, a term that only one has is noise.
        rarity = np.log((len(bags) + 1) / uses.clip(1)) * (uses > (len(bags) > 1000))
        rarity = rarity.astype(np.float16)
        draft.write_arrays("rarity", {"rarity": rarity})
        rows = [_weighted(*bag, rarity, settings.terms) for bag in bags]
        draft.write_sparse("posting-terms", stacked(rows, BUCKETS).T)
        titles = draft.for_each_posting("titles", lambda p: p.title or p.description[:_OPENING])
        write_vectors(draft, "posting-titles", draft.embed(titles, "titles"), settings.faiss)
        return True

    def __init__(self, index: Index, device: Device) -> None:
        self._settings = index.manifest.recipe.neighbours
        self._rarity = index.arrays("rarity")["rarity"]
        self._postings_by_term = index.sparse("posting-terms")
        self._titles = VectorIndex(index, "posting-titles", device, self._settings.probes)
        self._tags = index.tags

    def score(self, batch: Batch) -> Scores:
        by_wording = self._by_wording(batch)
        by_title = self._titles.search(batch.jobs(description_weight=0.3), self._settings.nearest)
        features = self._vote("wording", *by_wording) | self._vote("title", *by_title)
        shares = np.exp(features["wording vote"]) - _FLOOR

        def reason(row: int, column: int) -> str | None:
            share = max(shares[row, column], np.exp(features["title vote"][row, column]) - _FLOOR)
            return f"a tag of {share:.0%} of similar postings" if share >= _WORTH_TELLING else None

        trust = np.minimum(by_wording[0].max(axis=1) / _SHARED_WORDING, 1)
        return Scores(features, reason, expected=(shares >= 0.3).sum(axis=1) * trust)

    def _by_wording(self, batch: Batch) -> tuple[Floats, Ints]:
        queries = [_weighted(*bag, self._rarity, 2 * self._settings.terms) for bag in batch.terms]
        found: Sparse = stacked(queries, BUCKETS) @ self._postings_by_term
        cosines = np.zeros((len(queries), self._settings.nearest), np.float32)
        postings = np.full(cosines.shape, -1)
        for row, own in enumerate(map(slice, found.indptr[:-1], found.indptr[1:])):
            best = largest(found.data[own], self._settings.nearest)
            cosines[row, : len(best)] = found.data[own][best]
            postings[row, : len(best)] = found.indices[own][best]
        return cosines, postings

    def _vote(self, way: str, cosines: Floats, postings: Ints) -> Features:
        """`cosines` and `postings` are (jobs, neighbours). A missing neighbour is -1."""
        cosines = np.where(postings >= 0, cosines, 0)
        features = {f"{way} nearest": cosines.max(axis=1, keepdims=True)}
        for name, temperature in zip(("narrow vote", "vote"), _TEMPERATURES[way], strict=True):
            weights = softmax(cosines / temperature) * (cosines > 0)
            votes = sparse_rows(postings.clip(0), weights, self._tags.shape[0]) @ self._tags
            features[f"{way} {name}"] = np.log(votes.toarray() + _FLOOR)
        return features


def _weighted(terms: Ints, counts: Floats, rarity: Floats, most: int) -> tuple[Ints, Floats]:
    """The heaviest terms by TF-IDF, as a unit vector."""
    weights = (1 + np.log(counts)) * rarity[terms]
    kept = np.sort(np.argsort(-weights, kind="stable")[:most])
    kept = kept[weights[kept] > 0]
    return terms[kept], weights[kept] / max(np.linalg.norm(weights[kept]), 1e-9)
