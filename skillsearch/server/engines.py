"""The engines that a server holds: opened on first use, and again after a rebuild."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from fastapi import HTTPException
from msgspec.structs import replace

import skillsearch
from skillsearch.engine import Engine
from skillsearch.errors import SkillsearchError
from skillsearch.index.folder import default_name, index_names, locate
from skillsearch.progress import log
from skillsearch.server.labels import Completer
from skillsearch.taxonomy import Skill


@dataclass
class Served:
    """One generation of an index."""

    engine: Engine

    @cached_property
    def skills(self) -> Completer:
        return Completer(self.engine.index.skills)

    @cached_property
    def occupations(self) -> Completer:
        return Completer(self.engine.index.occupations)

    def find_skill(self, name: str) -> Skill | None:
        """The skill, with a written definition where its publisher gives none."""
        skill = self.engine.index.find_skill(name)
        if skill is None or skill.definition:
            return skill
        return replace(skill, definition=self._written.get(skill.id, ""))

    @cached_property
    def _written(self) -> dict[str, str]:
        return {d.subject: d.text for d in self.engine.index.definitions if d.kind == "skill"}


class Engines:
    """Requests choose an index by name. Only whoever starts the server can give a path."""

    def __init__(self, index: str | None, device: str) -> None:
        self._device = device
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        engine = skillsearch.open(index, device=device)
        self._served = {engine.name: Served(engine)}
        self._default_source = index or default_name()
        self.default = engine.name

    def names(self) -> list[str]:
        return sorted({self.default, *index_names()})

    def get(self, name: str | None) -> Served:
        name = self.default if name is None else name
        if name != self.default and name not in index_names():
            self._served.pop(name, None)
            raise HTTPException(
                404, f"There is no index '{name[:80]}'. Name one of: {', '.join(self.names())}."
            )
        source = self._default_source if name == self.default else name
        served, lock = self._served.get(name), self._locks[name]
        if served and _is_current(served, source):
            return served
        # While one request opens a new generation, the others are answered by the old one.
        if not lock.acquire(blocking=served is None) and served:
            return served
        try:
            served = self._served.get(name)
            if not (served and _is_current(served, source)):
                served = self._served[name] = self._open(name, source)
            return served
        finally:
            lock.release()

    def _open(self, name: str, source: str) -> Served:
        try:
            engine = skillsearch.open(source, device=self._device)
        except (SkillsearchError, OSError) as error:
            log.warning("%s", error)  # It may name paths, which are not the client's business.
            raise HTTPException(
                503, f"The index '{name}' cannot be opened. The server's log says why."
            ) from error
        log.info("Opened %s, build %s.", name, engine.build)
        return Served(engine)


def _is_current(served: Served, source: str) -> bool:
    try:
        return locate(source) == served.engine.index.folder
    except SkillsearchError:
        return False
