"""Inputs and outputs that are not local files: pipes and object stores."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from urllib.parse import urlsplit
from urllib.request import url2pathname

from skillsearch.errors import SkillsearchError

# A pipe has no suffix to tell its format by. Text formats are told apart by `read_table`.
_SIGNATURES = {b"\x1f\x8b": ".gz", b"PAR1": ".parquet", b"PK\x03\x04": ".xlsx"}


def without_file_scheme(location: str) -> str:
    """A file:// address as a path, so that it gets the care that local files do."""
    is_file = location.lower().startswith("file://")
    return url2pathname(urlsplit(location).path) if is_file else location


def is_remote(location: str) -> bool:
    return "://" in location


def shown(location: str) -> str:
    """The location as messages give it: an address loses its credentials and options."""
    if not is_remote(location):
        return "stdin" if location == "-" else location
    scheme, _, rest = location.partition("://")
    return f"{scheme}://{rest.partition('?')[0].rpartition('@')[2]}"


def local_path(location: str, scratch: Path) -> Path:
    """A file or folder that can be read more than once, copied into `scratch` if need be."""
    path = Path(location)
    if location == "-":
        return _save(sys.stdin.buffer, scratch / "stdin")
    if is_remote(location):
        return _download(location, scratch)
    if path.is_file() or path.is_dir():
        return path
    with path.open("rb") as pipe:
        return _save(pipe, scratch / path.name)


def upload(file: Path, location: str) -> None:
    from pyarrow import fs

    with _remote_errors(location):
        fs.copy_files(str(file.absolute()), location)


def check_bucket(location: str) -> None:
    """Fail now, not after the run, if there is nowhere to upload to."""
    from pyarrow import fs

    with _remote_errors(location):
        filesystem, path = fs.FileSystem.from_uri(location)
        if filesystem.get_file_info(path.partition("/")[0]).type == fs.FileType.NotFound:
            raise FileNotFoundError("there is no such bucket")


def _save(pipe: BinaryIO, path: Path) -> Path:
    start = pipe.read(4)
    suffix = next((s for signature, s in _SIGNATURES.items() if start.startswith(signature)), "")
    if not path.name.endswith(suffix):
        path = path.with_name(path.name + suffix)
    path.parent.mkdir(parents=True)
    with path.open("wb") as file:
        file.write(start)
        shutil.copyfileobj(pipe, file)
    return path


def _download(location: str, scratch: Path) -> Path:
    """An object, or every object below a prefix."""
    from pyarrow import fs

    with _remote_errors(location):
        filesystem, path = fs.FileSystem.from_uri(location)
        root = PurePosixPath(path)
        objects = [filesystem.get_file_info(path)]
        if objects[0].type == fs.FileType.NotFound:
            raise FileNotFoundError("there is no such object")
        if not objects[0].is_file:
            objects = filesystem.get_file_info(fs.FileSelector(path, recursive=True))
        for info in objects:
            below = PurePosixPath(info.path).relative_to(root.parent)
            if info.is_file and ".." not in below.parts:
                (scratch / below).parent.mkdir(parents=True, exist_ok=True)
                target = str((scratch / below).absolute())
                fs.copy_files(info.path, target, source_filesystem=filesystem)
    return scratch / root.name


@contextmanager
def _remote_errors(location: str) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OSError, ValueError) as error:
        cause = str(error).replace(location, shown(location))
        raise SkillsearchError(
            f"Could not use {shown(location)}: {cause}. Check the address and your credentials."
        ) from error
