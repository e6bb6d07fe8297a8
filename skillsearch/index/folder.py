"""Finding an index, and reading its snapshot of the store."""

import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from skillsearch.arrays import Ints, Sparse
from skillsearch.errors import SkillsearchError, UnknownIndexError
from skillsearch.index.files import Files, reading
from skillsearch.index.manifest import MANIFEST, read_manifest
from skillsearch.paths import home
from skillsearch.taxonomy import Definition, Group, Occupation, Skill, name_key, positions_by_name

T = TypeVar("T")

STARTER = "starter"
POINTER = "current"  # A file with the name of the generation that answers.
CONTENTS = "contents"  # A JSON list of a generation's files.

_NAME = re.compile(r"\w[\w.-]{0,63}")


def root_of(name: str) -> Path:
    """The folder that holds the generations of the index `name`."""
    if not _NAME.fullmatch(name):
        raise SkillsearchError(
            f"'{name}' cannot name an index. Use up to 64 letters, digits, dots, - and _."
        )
    return home() / "indexes" / name


def is_index(folder: str | Path) -> bool:
    """Whether the folder holds an index's generations, or is one of them."""
    # Unlike Path.is_file, this takes any text: a name that is too long is just not a file.
    return any(os.path.isfile(Path(folder, file)) for file in (POINTER, MANIFEST))  # noqa: PTH113


def current_generation(root: Path) -> Path:
    """The folder that `root` points to. With no usable pointer, `root` itself."""
    pointer = root / POINTER
    name = pointer.read_text("utf-8", "replace").strip() if pointer.is_file() else ""
    return root / name if _NAME.fullmatch(name) else root


def index_names() -> list[str]:
    folders = filter(is_index, (home() / "indexes").glob("*"))
    return sorted({STARTER, *(folder.name for folder in folders if _NAME.fullmatch(folder.name))})


def default_name() -> str:
    chosen = os.environ.get("SKILLSEARCH_INDEX")
    return chosen or ("esco" if is_index(root_of("esco")) else STARTER)


def locate(index: str | Path | None) -> Path:
    """The folder of the current generation of an index, given by name or by path."""
    index = index or default_name()
    is_name = isinstance(index, str) and _NAME.fullmatch(index)
    path = Path(os.path.expanduser(index))  # noqa: PTH111 - Path's raises for an unknown ~user
    for folder in [root_of(str(index)), path] if is_name else [path]:
        if is_index(folder):
            return current_generation(folder.absolute())
    options = {"esco": "", "mcf": ""}.get(str(index), " --from PATH")
    advice = f" To make it, run: skillsearch build {index}{options}" if is_name else ""
    raise UnknownIndexError(
        f"There is no index '{index}' (have: {', '.join(index_names())}).{advice}"
    )


class Index(Files):
    """One generation. Its parts are read when first used."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._shared: dict[object, Any] = {}
        with reading(folder / MANIFEST):
            self.manifest = read_manifest(folder)
        # Many parts are optional, so half a copy would answer too, only worse.
        for file in self.json(CONTENTS, list[str]) if self.has(f"{CONTENTS}.json") else ():
            with reading(folder / file):
                (folder / file).stat()

    @cached_property
    def skills(self) -> tuple[Skill, ...]:
        """Sorted by id. A skill's position here is its column in every matrix."""
        return self.json("skills", tuple[Skill, ...])

    @cached_property
    def occupations(self) -> tuple[Occupation, ...]:
        return self.json("occupations", tuple[Occupation, ...])

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        return self.json("groups", tuple[Group, ...])

    @cached_property
    def definitions(self) -> tuple[Definition, ...]:
        return self.json("definitions", tuple[Definition, ...])

    @cached_property
    def posting_keys(self) -> set[str]:
        return self.json("posting-keys", set[str])

    @cached_property
    def links(self) -> Sparse:
        """(occupations, skills): 1 for an essential skill, less for an optional one."""
        return self.sparse("links")

    @cached_property
    def tags(self) -> Sparse:
        """(labelled postings, skills): 1 for a tag."""
        return self.sparse("tags")

    @cached_property
    def usage(self) -> Ints:
        """(skills,): how many occupations and postings have each skill."""
        columns = np.concatenate([self.links.indices, self.tags.indices])
        return np.bincount(columns, minlength=self.links.shape[1])

    def shared(self, make: Callable[..., T], *arguments: object) -> T:
        """`make(self, *arguments)`, made once for all who read this index."""
        if (key := (make, arguments)) not in self._shared:
            self._shared[key] = make(self, *arguments)
        made: T = self._shared[key]
        return made

    def find_skill(self, name: str) -> Skill | None:
        """The skill with this id, label or alias."""
        position = self._position(name)
        return None if position is None else self.skills[position]

    def find_occupation(self, name: str) -> Occupation | None:
        position = self._occupations_by_name.get(name_key(name))
        return None if position is None else self.occupations[position]

    def positions(self, names: Iterable[str]) -> tuple[list[int], list[str]]:
        """The positions of the skills with these names, and the names that no skill has."""
        found = {name: self._position(name) for name in names}
        known = [position for position in found.values() if position is not None]
        return known, [name for name, position in found.items() if position is None]

    def _position(self, name: str) -> int | None:
        return self._by_id[name] if name in self._by_id else self._by_name.get(name_key(name))

    @cached_property
    def _by_id(self) -> dict[str, int]:
        return {skill.id: position for position, skill in enumerate(self.skills)}

    @cached_property
    def _occupations_by_name(self) -> dict[str, int]:
        return positions_by_name(self.occupations)

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return positions_by_name(self.skills)
