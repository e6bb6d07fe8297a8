"""Completing a label from its first letters."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from skillsearch.taxonomy import Occupation, Skill

Concept = Skill | Occupation

_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[\w+#]+")  # C, C++ and C# are three words


class Completer:
    def __init__(self, concepts: Sequence[Concept]) -> None:
        names = [(_key(name), name, concept) for concept in concepts for name in concept.names]
        self._names = sorted(names, key=lambda entry: (len(entry[0]), entry[0]))

    def complete(self, typed: str, top: int) -> list[tuple[Concept, str]]:
        """Concepts, each with a name in which every typed word begins a word."""
        best: dict[str, tuple[Concept, str]] = {}
        for name, concept in self._ranked(_key(typed)):
            if len(best) == top:
                break
            best.setdefault(concept.id, (concept, name))
        return list(best.values())

    def _ranked(self, typed: str) -> Iterator[tuple[str, Concept]]:
        """The name itself, then labels before aliases, beginnings before middles, short first."""
        entries = self._names if typed else []
        for word in sorted({f" {word}" for word in typed.split()}):
            entries = [entry for entry in entries if word in entry[0]]
        for _, name, concept in sorted(
            entries, key=lambda e: (e[0] != typed, e[1] != e[2].label, not e[0].startswith(typed))
        ):
            yield name, concept


def _key(name: str) -> str:
    """The words without case or accents, each after a space."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", name.casefold()))
    return "".join(f" {word}" for word in _WORD.findall(bare))
