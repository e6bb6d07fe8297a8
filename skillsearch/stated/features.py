"""What is known about a sentence and each skill that it may state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from skillsearch.arrays import Bools, Floats, Ints
from skillsearch.encoders.base import Encoded
from skillsearch.stated.lexicon import Mention
from skillsearch.text.phrases import split_phrases
from skillsearch.text.words import Word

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

_PHRASE_PREFERENCE = 0.12  # A phrase is better evidence than a window whose cosine is this higher.
_LONG_PHRASE, _LONG_NAME = 90, 12  # characters
_COSINE_OF_A_NAME = 0.65


@dataclass(frozen=True, slots=True)
class Parts:
    """A sentence as vectors in the skills' space, with the characters that each covers."""

    items: list[tuple[int, int]]  # the phrases' spans
    queries: Floats  # (1 + phrases, dimensions): the sentence, then its phrases
    windows: Floats  # (windows, dimensions)
    window_spans: Ints  # (windows, 2)

    @classmethod
    def of(
        cls, text: str, encoded: Encoded, adapt: Callable[[Floats], Floats], window: int
    ) -> "Parts":
        """`encoded` must have a token."""
        items = split_phrases(text) or [(0, len(text))]
        starts, ends = encoded.offsets.T
        window = min(window, len(starts))
        # Each row picks the tokens of the sentence, a phrase or a window.
        window_spans = np.stack([starts[: len(starts) - window + 1], ends[window - 1 :]], axis=1)
        spans = np.concatenate([[(0, len(text)), *items], window_spans])
        picks = (ends > spans[:, :1]) & (starts < spans[:, 1:])
        vectors = adapt(picks.astype(np.float32) @ encoded.tokens)
        return cls(items, vectors[: 1 + len(items)], vectors[1 + len(items) :], window_spans)


@dataclass(frozen=True, slots=True)
class Candidates:
    skills: Ints
    features: Floats  # (skills, FEATURES)
    spans: Ints  # (skills, 2): the best evidence
    mentioned: Bools


def describe(
    text: str,
    words: Sequence[Word],
    mentions: Sequence[Mention],
    parts: Parts,
    skills: Ints,
    vectors: Floats,
    overlap: Floats,
    traits: Floats,
) -> Candidates:
    """The features of `skills`, which are sorted and have these vectors, overlaps and traits."""
    queries, windows = parts.queries @ vectors.T, parts.windows @ vectors.T
    sentence, phrases = queries[0], queries[1:]
    best_phrase, phrase = phrases.argmax(axis=0), phrases.max(axis=0)
    best_window, window = windows.argmax(axis=0), windows.max(axis=0)

    items = np.array(parts.items)
    is_short = (items[:, 1] - items[:, 0] <= _LONG_PHRASE)[best_phrase]
    by_phrase = phrase + _PHRASE_PREFERENCE * is_short >= window
    spans = np.where(by_phrase[:, None], items[best_phrase], parts.window_spans[best_window])
    marks, labelled = _mark_mentions(len(text), words, mentions, skills, spans)
    mentioned = marks[:, :3].sum(axis=1) > 0
    taken = np.array([labelled[start:end].mean() for start, end in parts.items])

    # The encoder knows little of a name such as R, and sees only the gist of a long list. So the
    # plainer a mention is, the less the cosines have to say.
    is_label, _, _, is_proper, is_stem, is_nested = marks.T
    is_long = spans[:, 1] - spans[:, 0] >= _LONG_NAME
    plain = is_label * np.maximum(0.8 * is_proper, 0.4 * is_long * (1 - is_stem))
    say = 1 - plain * (1 - is_nested)

    def lifted(cosines: Floats) -> Floats:
        lift: Floats = (1 - say) * (_COSINE_OF_A_NAME - cosines).clip(0)
        return cosines + lift

    name = np.maximum(overlap.max(axis=1), mentioned)
    pair = [
        lifted(sentence),
        lifted(phrase),
        lifted(window),
        say * (sentence.max() - sentence),
        say * (phrases.max(axis=1)[best_phrase] - phrase),
        say * (windows.max(axis=1)[best_window] - window),
        say * np.log1p(np.argsort(np.argsort(-(sentence + phrase + window)))),
        name,
        name**3,
        overlap[:, 0],
        (1 - name) * (name > 0.15),
        traits[:, SKILL_FEATURES.index("proper")] * (name < 0.7) * ~mentioned,
        taken[best_phrase] * ~mentioned,
    ]
    features = np.concatenate([np.array(pair, np.float32).T, marks, traits], axis=1)
    return Candidates(skills, features, spans, mentioned)


def _mark_mentions(
    length: int, words: Sequence[Word], mentions: Sequence[Mention], skills: Ints, spans: Ints
) -> tuple[Floats, Bools]:
    """MENTION_FEATURES, and the characters that labels cover. Points `spans` at the mentions."""
    marks = np.zeros((len(skills), len(MENTION_FEATURES)), np.float32)
    labelled = np.zeros(length, bool)
    extents = {(mention.first, mention.last) for mention in mentions}

    def is_nested(m: Mention) -> bool:
        return any(a <= m.first and m.last <= b and b - a > m.last - m.first for a, b in extents)

    # From worst to best, so that a skill keeps its best mention.
    ranked = sorted(
        (
            not is_nested(m),
            m.is_exact or m.last > m.first,
            m.is_label,
            m.last - m.first,
            -m.first,
            m,
        )
        for m in mentions
    )
    for outermost, sure, label, more_words, _, mention in ranked:
        row = skills.searchsorted(mention.skill)
        alias, one_word = not label, not more_words
        marks[row] = (
            label,
            alias and not one_word,
            alias and one_word,
            mention.is_proper,
            not sure,
            not outermost,
        )
        spans[row] = start, end = words[mention.first].start, words[mention.last].end
        labelled[start:end] |= label
    return marks, labelled
