"""What a posting's words say about its tags, as counted on the labelled postings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array, hstack

from skillsearch.arrays import Floats, Ints, Sparse
from skillsearch.devices import Device
from skillsearch.index.folder import Index
from skillsearch.results import Posting
from skillsearch.signals.base import Batch, Scores
from skillsearch.signals.terms import BUCKETS, bucket, terms_of
from skillsearch.sparse import stacked
from skillsearch.stated.lexicon import Lexicon
from skillsearch.text.words import split_words

if TYPE_CHECKING:
    from skillsearch.index.draft import Draft

_UNNAMED, _SCATTERED, _INFLECTED, _EXACT = _WAYS = range(4)  # in which a name is in a posting
_SMOOTHING = 3  # imaginary postings that behave as the average skill's do
_CUE_SUPPORT, _CUE_PRECISION, _CUE_LIFT = 3, 0.12, 3
_SKILLS_AT_ONCE = 256


class MentionSignal:
    """A mention counts for as much as that skill's mentions were tags. So do cues: other words
    that come with a tag. With no labelled postings, mentions are only evidence in the text."""

    @staticmethod
    def build(draft: "Draft") -> bool:
        if not draft.postings:
            return True
        language, tags = draft.taxonomy.language, draft.tags
        stems = [{bucket(w.stem) for w in split_words(s.label, language)} for s in draft.skills]
        shares = [(np.array(sorted(own)), np.full(len(own), 1 / max(len(own), 1))) for own in stems]
        names = stacked(shares, BUCKETS).T.tocsr().astype(np.float32)
        draft.write_sparse("name-terms", names)

        lexicon = draft.json("lexicon", Lexicon)
        found = draft.for_each_posting("mentions", lambda p: _mentions(p, lexicon, language))
        bags = _present(draft.for_each_posting("words", lambda p: terms_of(p, language)))
        mentions = stacked([(skills, marks[0]) for skills, marks in found], tags.shape[1])
        ways = mentions.maximum(_SCATTERED * (bags @ names > 0.99))
        draft.write_arrays("tag-rates", {"rates": _tag_rates(ways, tags)})
        draft.write_sparse("cues", _cues(bags, tags))
        return True

    def __init__(self, index: Index, device: Device) -> None:
        self._language = index.manifest.language
        self._rates = index.arrays("tag-rates")["rates"] if index.has("cues.safetensors") else None
        if self._rates is not None:
            self._lexicon = index.json("lexicon", Lexicon)
            self._names, self._cues = index.sparse("name-terms"), index.sparse("cues")

    def score(self, batch: Batch) -> Scores:
        if self._rates is None:
            return Scores({})
        bags = _present(batch.terms)
        marks = np.zeros((5, *batch.given.shape), np.float32)
        best_cues = np.zeros_like(marks[0])
        for row, posting in enumerate(batch.postings):
            skills, own = _mentions(posting, self._lexicon, self._language)
            marks[:, row, skills] = own
            cues = self._cues[batch.terms[row][0]]
            np.maximum.at(best_cues[row], cues.indices, cues.data)
        overlap = (bags @ self._names).toarray()
        ways = np.maximum(marks[0], _SCATTERED * (overlap > 0.99)).astype(int)
        features = {
            "tag rate": np.take_along_axis(self._rates, ways, 0),
            "named": np.minimum(marks[0], 1),
            "named exactly": (ways == _EXACT).astype(np.float32),
            "times named": np.log1p(marks[1]),
            "named in title": marks[2],
            "named on its own": marks[3],
            "named early": marks[4],
            "name overlap": overlap,
            "best cue": best_cues,
            "cues": np.log1p((bags @ self._cues).toarray()),
            "skills named": np.log1p((marks[0] > 0).sum(axis=1, keepdims=True), dtype=np.float32),
        }
        return Scores(features)


def _mentions(posting: Posting, lexicon: Lexicon, language: str) -> tuple[Ints, Floats]:
    """The skills that a posting names, and (5, skills): in which way, how often, whether in the
    title, whether outside a longer name, and how early."""
    marks: dict[int, list[float]] = {}
    for text in (posting.title, posting.description):
        words = split_words(text, language)
        mentions = lexicon.find(text, words)
        longest = np.zeros(len(words), int)
        for m in mentions:
            longest[m.first : m.last + 1] = longest[m.first : m.last + 1].clip(m.last - m.first)
        for m in mentions:
            own = marks.setdefault(m.skill, [_INFLECTED, 0, text is posting.title, 0, 0])
            own[0] = _EXACT if m.is_exact else own[0]
            own[1] += 1
            own[3] = own[3] or longest[m.first] == m.last - m.first
            own[4] = max(own[4], 1 - m.first / len(words))
    skills = sorted(marks)
    return np.array(skills, int), np.array([marks[s] for s in skills], np.float32).reshape(-1, 5).T


def _present(bags: Sequence[tuple[Ints, Floats]]) -> Sparse:
    return stacked([(terms, np.ones_like(counts)) for terms, counts in bags], BUCKETS)


def _tag_rates(ways: Sparse, tags: Sparse) -> Floats:
    """(ways, skills): the log odds that a skill is a tag where its name is there in that way."""
    seen = [(ways == way).astype(np.float32) for way in _WAYS[1:]]
    counts = np.array([own.sum(axis=0) for own in seen])
    hits = np.array([own.multiply(tags).sum(axis=0) for own in seen])
    counts = np.vstack([tags.shape[0] - counts.sum(axis=0), counts])
    hits = np.vstack([tags.sum(axis=0) - hits.sum(axis=0), hits])
    usual = (hits.sum(axis=1, keepdims=True) + 1) / (counts.sum(axis=1, keepdims=True) + 2)
    prior = _SMOOTHING * usual
    prior[_UNNAMED] = 0.2
    rates: Floats = np.log((hits + prior) / (counts - hits + _SMOOTHING)).astype(np.float32)
    return rates


def _cues(bags: Sparse, tags: Sparse) -> Sparse:
    """(terms, skills): the share of a term's postings that have the tag, where that is high."""
    uses, by_term, by_skill = bags.sum(axis=0), bags.T.tocsr(), tags.tocsc()
    blocks = []
    for start in range(0, tags.shape[1], _SKILLS_AT_ONCE):
        block = by_skill[:, start : start + _SKILLS_AT_ONCE]
        both = (by_term @ block).tocoo()
        precision = (both.data - 1) / (uses[both.row] + _SMOOTHING)
        floor = np.maximum(_CUE_LIFT * block.mean(axis=0), _CUE_PRECISION)
        kept = (both.data >= _CUE_SUPPORT) & (precision >= floor[both.col])
        blocks.append(csr_array((precision[kept], (both.row[kept], both.col[kept])), both.shape))
    return hstack(blocks)
