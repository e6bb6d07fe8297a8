"""Replacing an index so that readers see the old one or the new one, whatever happens."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from skillsearch.index.files import Files
from skillsearch.index.folder import CONTENTS, POINTER, current_generation, root_of
from skillsearch.progress import log

_GENERATION = "generation-"


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Keep other processes and threads from changing the index `name`."""
    root = root_of(name)
    root.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(root.with_name(f".{name}.lock"), is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.info("Waiting for another process that is changing '%s'", name)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def new_generation(name: str) -> Iterator[Path]:
    """Yield an empty folder, which answers for `name` if the block succeeds. Hold the lock."""
    root = root_of(name)
    root.mkdir(exist_ok=True)
    current = current_generation(root)
    # What killed builds left goes now. So does the generation before the current one, which
    # was kept for readers that had just found it.
    for old in root.glob(f"{_GENERATION}*"):
        if old != current:
            shutil.rmtree(old, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(prefix=_GENERATION, dir=root))
    shutil.copymode(root, folder)
    try:
        yield folder
        files = (path.relative_to(folder).as_posix() for path in _files(folder))
        Files(folder).write_json(CONTENTS, sorted(files))
        (folder / POINTER).write_text(folder.name)
        _flush(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    (folder / POINTER).replace(root / POINTER)


def delete_generations(name: str) -> None:
    """Delete the folder of `name`. Of a link to a folder, only the link. Hold the lock."""
    root = root_of(name)
    if root.is_symlink():
        root.unlink()
    elif root.exists():
        (root / POINTER).unlink(missing_ok=True)  # First, so that no reader finds half an index.
        shutil.rmtree(root)


def _flush(folder: Path) -> None:
    """A power cut must not leave the pointer on disk without the files."""
    for path in _files(folder):
        with path.open("rb+") as file:
            os.fsync(file.fileno())


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]
