"""Opening an index. `starter` builds itself on first use, and when its catalogue changes."""

from pathlib import Path

from skillsearch.errors import UnknownIndexError
from skillsearch.index.folder import STARTER, Index, default_name, locate
from skillsearch.progress import log
from skillsearch.sources.catalogue import catalogue_source


def open_index(index: str | Path | None) -> Index:
    index = index or default_name()
    if index != STARTER:
        return Index(locate(index))
    return _fresh_starter() or _build_starter()


def _fresh_starter() -> Index | None:
    try:
        index = Index(locate(STARTER))
    except UnknownIndexError:
        return None
    current = catalogue_source()
    is_stale = any(s.name == current.name and s != current for s in index.manifest.sources)
    return None if is_stale else index


def _build_starter() -> Index:
    from skillsearch.building import build
    from skillsearch.index.generations import locked

    with locked(STARTER):
        if index := _fresh_starter():  # Another process got there first.
            return index
        log.info("Building the starter index, which happens once")
        return build(STARTER)
