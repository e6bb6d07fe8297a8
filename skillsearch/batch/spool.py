"""The finished rows of an unfinished run."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import filelock
import msgspec

from skillsearch.batch.annotation import Annotation
from skillsearch.errors import SkillsearchError

_OWN_FILES = {"lock", "spool", "checkpoint", "checkpoint.new", "scratch"}


class _Checkpoint(msgspec.Struct):
    depends_on: dict[str, str]
    rows: int = 0
    size: int = 0  # Bytes past this are from a write that did not finish.


class Spool:
    """Annotations as JSON Lines, and a checkpoint that is replaced once a batch is on disk."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scratch = folder / "scratch"  # emptied at every start
        self._file = folder / "spool"
        self._checkpoint = _Checkpoint({})
        try:
            saved = msgspec.json.decode((folder / "checkpoint").read_bytes(), type=_Checkpoint)
            if self._file.stat().st_size >= saved.size:
                self._checkpoint = saved
        except (FileNotFoundError, msgspec.DecodeError):
            pass  # Nothing can be kept, so the run starts at its first row.

    @property
    def rows(self) -> int:
        return self._checkpoint.rows

    def begin(self, depends_on: dict[str, str]) -> None:
        """Start, or resume a run that depended on the same things."""
        before = self._checkpoint.depends_on
        changed = [name for name, value in depends_on.items() if before.get(name) != value]
        if self.rows and changed:
            raise SkillsearchError(
                f"Cannot resume: the {' and the '.join(changed)} changed after {self.rows:,} rows "
                f"were annotated. Undo the change, or delete {self.folder} to start again."
            )
        self._checkpoint.depends_on = depends_on
        with self._file.open("ab") as file:
            file.truncate(self._checkpoint.size)

    def append(self, annotations: Sequence[Annotation]) -> None:
        data = msgspec.json.Encoder().encode_lines(annotations)
        _write_through(self._file, "ab", data)
        now = self._checkpoint
        checkpoint = _Checkpoint(now.depends_on, now.rows + len(annotations), now.size + len(data))
        _write_through(self.folder / "checkpoint.new", "wb", msgspec.json.encode(checkpoint))
        (self.folder / "checkpoint.new").replace(self.folder / "checkpoint")
        self._checkpoint = checkpoint

    def __iter__(self) -> Iterator[Annotation]:
        decoder = msgspec.json.Decoder(Annotation)
        with self._file.open("rb") as file:
            yield from map(decoder.decode, file)


@contextmanager
def open_spool(folder: Path) -> Iterator[Spool]:
    """Hold the folder against other runs. It stays only if the block fails with rows to keep."""
    folder.mkdir(exist_ok=True)
    if {path.name for path in folder.iterdir()} - _OWN_FILES:
        raise SkillsearchError(f"{folder} holds other files. Move it, or choose another output.")
    try:
        lock = filelock.FileLock(folder / "lock").acquire(blocking=False)
    except filelock.Timeout:
        raise SkillsearchError(
            f"Another run is working in {folder}. Wait for it, or choose another output."
        ) from None
    spool, finished = Spool(folder), False
    try:
        with lock:
            shutil.rmtree(spool.scratch, ignore_errors=True)
            spool.scratch.mkdir()
            try:
                yield spool
                finished = True
            finally:
                shutil.rmtree(spool.scratch, ignore_errors=True)
    finally:
        if finished or not spool.rows:
            shutil.rmtree(folder, ignore_errors=True)


def _write_through(path: Path, mode: str, data: bytes) -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
