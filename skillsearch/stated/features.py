"""What is known about each pair of a sentence and a skill that it may state."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from skillsearch.arrays import Bools, Floats, Ints, places
from skillsearch.index.files import Arrays
from skillsearch.stated.lexicon import Mention
from skillsearch.stated.overlap import overlap
from skillsearch.stated.parts import Parts

MENTION_FEATURES = (
    "label mention",
    "alias mention",  # of several words
    "one-word alias mention",
    "proper mention",  # of a capitalised name, as it is spelled
    "one-word stem mention",  # "engine" for "engineering"
    "nested mention",  # inside a longer one
)
PAIR_FEATURES = (
    "sentence cosine",
    "phrase cosine",  # the best phrase's
    "window cosine",  # the best window's
    "sentence gap",  # to the best skill for the sentence, that phrase and that window
    "phrase gap",
    "window gap",
    "log rank",
    "name overlap",
    "whole name overlap",
    "label overlap",
    "name remainder",  # what is missing of a name that is partly there
    "absent proper name",
    "phrase taken",  # by a mention of another skill's label
)
SKILL_FEATURES = (
    "log label words", "log usage", "transversal", "knowledge", "undefined", "log list size",
    "proper", "bias",
)  # fmt: skip
FEATURES = (*PAIR_FEATURES, *MENTION_FEATURES, *SKILL_FEATURES)

_PHRASE_PREFERENCE = 0.12  # by which a window's cosine must beat a phrase's to be the evidence
_LONG_PHRASE, _LONG_NAME = 90, 12  # characters
_COSINE_OF_A_NAME = 0.65
_SHORT_LIST = 3000  # skills


@dataclass(frozen=True, slots=True)
class Candidates:
    """A row for each pair, in the order of the sentences."""

    sentences: Ints
    skills: Ints
    features: Floats  # (pairs, FEATURES)
    spans: Ints  # (pairs, 2): the best evidence
    mentioned: Bools


class _Cosines(NamedTuple):
    """Each is (3, pairs): for the whole sentence, the best phrase and the best window."""

    own: Floats
    gaps: Floats  # to the best skill for that part
    rows: Ints  # among the parts


def describe(
    parts: Parts, queries: Floats, pairs: Ints, vectors: Floats, tables: Arrays
) -> Candidates:
    """`queries` are the parts' vectors, and `vectors` the skills'. `pairs` are sorted, each
    `sentence * len(vectors) + skill`, and include every mention."""
    sentences, skills = np.divmod(pairs, len(vectors))
    own, gaps, (_, phrases, windows) = _compare(parts, queries, sentences, skills, vectors)
    is_short = np.diff(parts.spans[phrases])[:, 0] <= _LONG_PHRASE
    prefers_phrase = own[1] + _PHRASE_PREFERENCE * is_short >= own[2]
    spans = parts.spans[np.where(prefers_phrase, phrases, windows)]

    marks = np.zeros((len(pairs), len(MENTION_FEATURES)), np.float32)
    labelled = np.zeros(parts.length + 1, bool)
    best = {}
    for sentence, skill, (start, end), own_marks in _mentions(parts):
        best[sentence * len(vectors) + skill] = (start, end, *own_marks)
        labelled[start + 1 : end + 1] |= own_marks[0]
    if best:
        rows, values = pairs.searchsorted(list(best)), np.array(list(best.values()))
        spans[rows], marks[rows] = values[:, :2], values[:, 2:]
    mentioned = marks[:, :3].sum(axis=1) > 0
    taken = np.diff(labelled.cumsum()[parts.spans[phrases]]) / np.diff(parts.spans[phrases])

    # The encoder knows little of a name such as R, and sees only the gist of a long list. So the
    # plainer a mention is, the less the cosines have to say.
    is_label, _, _, is_proper, is_stem, is_nested = marks.T
    is_long = spans[:, 1] - spans[:, 0] >= _LONG_NAME
    shared = overlap(tables, sentences, skills, [sentence.words for sentence in parts.sentences])
    is_synonym = shared[:, 0] < 0.5  # Only an alias that the list's owner chose counts as a label.
    traits = tables["traits"][skills]
    is_short_list = len(vectors) < _SHORT_LIST  # where a name has no near-namesakes to lose to
    by_words = np.where(is_synonym | is_short_list, 0.8, 0.4) * is_long * (1 - is_stem)
    plain = is_label * (1 - is_nested) * np.maximum(0.8 * is_proper, by_words)
    ranks = np.empty(len(pairs))
    ranks[np.lexsort((-own.sum(axis=0), sentences))] = places(sentences)

    name = np.maximum(shared.max(axis=1), mentioned)
    pair = [
        *(own + plain * (_COSINE_OF_A_NAME - own).clip(0)),
        *((1 - plain) * gaps),
        (1 - plain) * np.log1p(ranks),
        name,
        name**3,
        shared[:, 0],
        (1 - name) * (name > 0.15),
        traits[:, SKILL_FEATURES.index("proper")] * (name < 0.7) * ~mentioned,
        taken[:, 0] * ~mentioned,
    ]
    features = np.concatenate([np.array(pair, np.float32).T, marks, traits], axis=1)
    return Candidates(sentences, skills, features, spans, mentioned)


def _compare(
    parts: Parts, queries: Floats, sentences: Ints, skills: Ints, vectors: Floats
) -> _Cosines:
    own, rows = np.empty((3, len(skills)), np.float32), np.zeros((3, len(skills)), np.int64)
    best = np.empty(len(queries), np.float32)
    limits = pairwise(sentences.searchsorted(np.arange(len(parts.sentences) + 1)).tolist())
    for (first, last), (phrases, windows, end) in zip(limits, parts.bounds.tolist(), strict=True):
        if first < last:
            cosines = queries[phrases - 1 : end] @ vectors.take(skills[first:last], axis=0).T
            best[phrases - 1 : end] = cosines.max(axis=1)
            own[0, first:last] = cosines[0]
            blocks = cosines[1 : 1 + windows - phrases], cosines[windows - end :]
            for kind, block in enumerate(blocks, 1):
                own[kind, first:last] = block.max(axis=0)
                rows[kind, first:last] = block.argmax(axis=0)
    rows += np.stack([parts.wholes, *parts.bounds.T[:2]])[:, sentences]
    return _Cosines(own, best[rows] - own, rows)


def _mentions(parts: Parts) -> Iterator[tuple[int, int, tuple[int, int], tuple[bool, ...]]]:
    """Each mention's sentence, skill, span and MENTION_FEATURES. A skill's best comes last."""
    origins = parts.origins.tolist()
    for at, (sentence, origin) in enumerate(zip(parts.sentences, origins, strict=True)):
        extents = {(m.first, m.last) for m in sentence.mentions if m.last > m.first}
        ranked = sorted(
            (
                not _is_nested(m, extents),
                m.is_exact or m.last > m.first,
                m.is_label,
                m.last - m.first,
                -m.first,
                m,
            )
            for m in sentence.mentions
        )
        for outermost, sure, label, more_words, _, m in ranked:
            span = origin + sentence.words[m.first].start, origin + sentence.words[m.last].end
            aliases = not label and more_words > 0, not label and not more_words
            yield at, m.skill, span, (label, *aliases, m.is_proper, not sure, not outermost)


def _is_nested(m: Mention, extents: set[tuple[int, int]]) -> bool:
    return any(a <= m.first and m.last <= b and b - a > m.last - m.first for a, b in extents)
