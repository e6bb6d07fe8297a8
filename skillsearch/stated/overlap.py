"""How much of a skill's name is in a sentence, in any order."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from skillsearch.arrays import Floats, Ints
from skillsearch.index.files import Arrays
from skillsearch.stated.lexicon import Name
from skillsearch.text.words import Word, stem_hash

_NAMES, _STEMS = 8, 5  # kept for a skill, and for a name (its rarest)
_BUCKETS = 1 << 16
_LINKS = frozenset(["and", "of", "in", "to", "with", "for", "on", "at", "as", "from", "by"])


def overlap_tables(names: Sequence[tuple[Name, Sequence[Word]]], skills: int) -> Arrays:
    """Hashed `stems` and their `shares` of a name's rarity, each (skills, names, stems)."""
    by_skill = defaultdict(list)
    for name, words in names:
        telling = {word.stem for word in words if word.form not in _LINKS}
        by_skill[name.skill].append(sorted(telling))
    uses = Counter(stem for own in by_skill.values() for stem in {s for name in own for s in name})
    stems = np.zeros((skills, _NAMES, _STEMS), np.uint16)
    counts = np.full(stems.shape, np.inf)
    for skill, own in by_skill.items():
        for slot, name_stems in enumerate(own[:_NAMES]):
            rarest = sorted(name_stems, key=uses.__getitem__)[:_STEMS]
            stems[skill, slot, : len(rarest)] = [stem_hash(stem) % _BUCKETS for stem in rarest]
            counts[skill, slot, : len(rarest)] = [uses[stem] for stem in rarest]
    rarity = np.log1p(skills / counts)
    shares = rarity / np.maximum(rarity.sum(axis=2, keepdims=True), 1e-9)
    return {"stems": stems, "shares": shares.astype(np.float32)}


def overlap(
    tables: Arrays, sentences: Ints, skills: Ints, words: Sequence[Sequence[Word]]
) -> Floats:
    """(pairs, names): the share of each name of the skill that is among the sentence's `words`.
    The label is first."""
    present = np.zeros(len(words) * _BUCKETS, bool)
    at = [n * _BUCKETS + stem_hash(w.stem) % _BUCKETS for n, own in enumerate(words) for w in own]
    present[at] = True
    wanted = tables["stems"].take(skills, axis=0) + (sentences * _BUCKETS)[:, None, None]
    found = present.take(wanted)
    shares: Floats = (tables["shares"].take(skills, axis=0) * found) @ np.ones(_STEMS, np.float32)
    return shares
