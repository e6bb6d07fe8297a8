"""Where a run's results go. Each output appears whole or not at all."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from skillsearch.batch.layout import objects
from skillsearch.batch.locations import check_bucket, is_remote, shown, upload
from skillsearch.batch.spool import Spool
from skillsearch.batch.writers import WRITERS
from skillsearch.errors import SkillsearchError
from skillsearch.paths import home
from skillsearch.sources.documents import files_below

_STORE = "store:"


class Output(Protocol):
    def prepare(self, inputs: Sequence[str]) -> Path:
        """Check now what could fail at the end, and return the folder for the spool."""

    def finish(self, spool: Spool) -> None: ...


def parse_output(location: str, long: bool) -> Output:
    """Raises ValueError for a location that names no output."""
    if location.startswith(_STORE) and (name := location.removeprefix(_STORE)):
        return _Stored(name)
    suffix = Path(shown(location)).suffix.lower()
    if suffix not in WRITERS:
        raise ValueError(f"give a file ending in {', '.join(WRITERS)}; store:NAME; or - for stdout")
    return (_Remote if is_remote(location) else _File)(location, suffix, long)


@dataclass(frozen=True)
class _File:
    location: str
    suffix: str
    long: bool

    def prepare(self, inputs: Sequence[str]) -> Path:
        path = Path(self.location).resolve()
        if path.exists() and not path.is_file():
            raise SkillsearchError(f"{self.location} is not a file. Choose another output.")
        for location in inputs:
            if _reads(location, path):
                raise self._among_inputs(location)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.with_name(f"{path.name}.partial")

    def finish(self, spool: Spool) -> None:
        written = self._write(spool)
        with written.open("rb+") as file:
            os.fsync(file.fileno())
        written.replace(Path(self.location).resolve())

    def _write(self, spool: Spool) -> Path:
        WRITERS[self.suffix](spool, spool.scratch / "output", self.long)
        return spool.scratch / "output"

    def _among_inputs(self, location: str) -> SkillsearchError:
        return SkillsearchError(
            f"{shown(self.location)} is, or lies in, the input {shown(location)}. "
            "Choose an output elsewhere."
        )


class _Remote(_File):
    def prepare(self, inputs: Sequence[str]) -> Path:
        for location in inputs:
            if Path(shown(self.location)).is_relative_to(shown(location)):
                raise self._among_inputs(location)
        check_bucket(self.location)
        return _folder_at_home(shown(self.location))

    def finish(self, spool: Spool) -> None:
        upload(self._write(spool), self.location)


@dataclass(frozen=True)
class _Stored:
    name: str

    def prepare(self, inputs: Sequence[str]) -> Path:
        from skillsearch.store import Store

        with Store():
            return _folder_at_home(_STORE + self.name)

    def finish(self, spool: Spool) -> None:
        from skillsearch.store import Store
        from skillsearch.store.annotations import save_annotations

        with Store() as store:
            save_annotations(store, self.name, (objects(a, long=False)[0] for a in spool))


def _reads(location: str, output: Path) -> bool:
    """Whether the output would replace the input, or be read as a part of it next time."""
    source = Path(location)
    if location == "-":
        source = Path("/dev/stdin")  # which is the file itself after `< jobs.csv`
    if is_remote(location) or not source.exists():
        return False
    if source.is_dir() and output.is_relative_to(source.resolve()):
        return True
    return output.exists() and any(
        map(output.samefile, files_below(source) if source.is_dir() else [source])
    )


def _folder_at_home(output: str) -> Path:
    (home() / "partial").mkdir(parents=True, exist_ok=True)
    return home() / "partial" / hashlib.sha256(os.fsencode(output)).hexdigest()[:16]
