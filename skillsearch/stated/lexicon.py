"""Finding skills' names in text, whatever their inflection."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from skillsearch.arrays import Bools
from skillsearch.taxonomy import Skill
from skillsearch.text.words import Word, split_words

_QUALIFIER = re.compile(r"\s\([^()]*\)$")
_BETWEEN_ITEMS = re.compile(r"[,;:.!?|•]")
# One preposition does for another: "working as a team" is "work in teams".
_PREPOSITIONS = dict.fromkeys(["as", "with", "within", "on", "at", "into", "among", "across"], "in")
_HABITUAL_CAPITALS = 0.7  # the share of labels from which a capital says nothing
_LABEL, _PROPER, _DIVIDED = 1, 2, 4  # A divided name holds a comma or the like.


class Name(NamedTuple):
    """One way to write a skill."""

    skill: int
    text: str
    is_label: bool
    is_chosen: bool = False  # by the list's owner. ESCO's aliases are far looser.


class Mention(NamedTuple):
    skill: int
    first: int  # positions among the text's words; `last` is included
    last: int
    is_label: bool  # or an alias that is as good as one
    is_exact: bool  # the name's own words, not just their stems
    is_proper: bool  # of the name of a tool, a language or the like


def names_of(skills: Sequence[Skill]) -> Iterator[Name]:
    """Labels and aliases, without qualifiers such as that of "Java (computer programming)"."""
    for position, skill in enumerate(skills):
        for name in skill.names:
            yield Name(position, _QUALIFIER.sub("", name), name is skill.label, not skill.type)


def is_proper(name: str, *, habitual_capitals: bool) -> bool:
    """Whether a name is written as that of a product, a language or a standard."""
    if habitual_capitals:
        return " " not in name and not name[1:].islower()
    return name.split()[-1] != name.split()[-1].lower() or name[0].isupper()


def has_habitual_capitals(skills: Sequence[Skill]) -> bool:
    """Whether the list capitalises every skill, so that capitals do not mark proper names."""
    return sum(skill.label[0].isupper() for skill in skills) > _HABITUAL_CAPITALS * len(skills)


def proper_labels(skills: Sequence[Skill]) -> Bools:
    """(skills,): `is_proper` for each label."""
    habitual = has_habitual_capitals(skills)
    labels = (_QUALIFIER.sub("", skill.label) for skill in skills)
    return np.array([is_proper(label, habitual_capitals=habitual) for label in labels])


class Lexicon(Struct, frozen=True):
    """Names sorted by their stems, in parallel lists.

    Sorted lists are searched like a trie, and unlike an automaton need no building at start-up.
    """

    stems: list[str]
    forms: list[str]  # empty where equal to the stems
    skills: list[int]
    flags: list[int]

    @classmethod
    def of(
        cls,
        names: Iterable[tuple[Name, Sequence[Word]]],
        products: Container[str],
        *,
        habitual_capitals: bool,
    ) -> "Lexicon":
        """`products` are case-folded words known to be names, which habitual capitals hide."""
        entries = set()
        for name, words in names:
            stems = "".join(f"{_PREPOSITIONS.get(word.stem, word.stem)} " for word in words)
            forms = "".join(f"{word.form} " for word in words)
            is_product = habitual_capitals and name.text.casefold() in products
            flags = (
                _LABEL * (name.is_label or name.is_chosen)
                | _PROPER
                * (is_product or is_proper(name.text, habitual_capitals=habitual_capitals))
                | _DIVIDED * bool(_BETWEEN_ITEMS.search(name.text))
            )
            if words:
                entries.add((stems, "" if forms == stems else forms, name.skill, flags))
        lexicon = cls([], [], [], [])
        for stems, forms, skill, flags in sorted(entries):
            lexicon.stems.append(stems)
            lexicon.forms.append(forms)
            lexicon.skills.append(skill)
            lexicon.flags.append(flags)
        return lexicon

    def find(self, text: str, words: Sequence[Word]) -> list[Mention]:
        """Every mention in `text`, whose words are `words`; also those inside longer ones."""
        mentions = []
        stems, count = self.stems, len(self.stems)
        for first in range(len(words)):
            key, form, at, divided = "", "", 0, False
            for last in range(first, len(words)):
                word = words[last]
                key += _PREPOSITIONS.get(word.stem, word.stem) + " "
                at = bisect_left(stems, key, at)
                if at == count or not stems[at].startswith(key):
                    break
                form += word.form + " "
                if last > first and _BETWEEN_ITEMS.search(text, words[last - 1].end, word.start):
                    divided = True
                while at < count and stems[at] == key:
                    flags, exact = self.flags[at], form == (self.forms[at] or key)
                    proper = bool(flags & _PROPER)
                    # A proper name is not inflected: "excellent" is no form of Excel.
                    if (exact or not proper) and (not divided or flags & _DIVIDED):
                        label = bool(flags & _LABEL)
                        mentions.append(Mention(self.skills[at], first, last, label, exact, proper))
                    at += 1
        return mentions


def with_words(names: Iterable[Name], language: str) -> list[tuple[Name, list[Word]]]:
    return [(name, split_words(name.text, language)) for name in names]
