"""Bytes to text, and the limits on what a file may expand to."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from charset_normalizer import from_bytes

from skillsearch.errors import SkillsearchError

MAX_EXPANDED_BYTES = 1_000_000_000  # of an archive or a file that is held in memory whole
MAX_LINE_CHARACTERS = 20_000_000

# A gzip file is streamed, so a large one may expand further. Postings shrink 3 to 10 times.
_MAX_GZIP_RATIO = 100
_MIN_GZIP_LIMIT = 250_000_000

_SAMPLE_BYTES = 4_000_000
# Left to choose among all, the detector takes short Western text for Czech, or for UTF-16 with
# no byte-order mark.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def check_expanded(name: str | Path, size: int, limit: int = MAX_EXPANDED_BYTES) -> None:
    """Refuse a file whose contents, such as an archive's members, come to `size` bytes."""
    if size > limit:
        raise SkillsearchError(
            f"{name} expands to more than the limit of {limit // 10**6:,} MB. "
            "Split it, or save it as uncompressed CSV or JSON Lines."
        )


def check_zip(path: Path) -> None:
    """Refuse a zip file (which .xlsx and .docx files are) that expands past the limit."""
    with zipfile.ZipFile(path) as archive:
        check_expanded(path, sum(member.file_size for member in archive.infolist()))


def format_suffix(path: Path) -> str:
    """`.csv` for `jobs.CSV` and for `jobs.csv.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_text(path: str | Path) -> Iterator[TextIO]:
    """Stream a text file, gzipped if its name says so. Line ends are left as they are.

    A damaged byte becomes U+FFFD, so that it costs one character and not the file.
    """
    path = Path(path)
    with ExitStack() as stack:
        raw: BinaryIO = stack.enter_context(path.open("rb"))
        if not raw.seekable():
            raw = io.BytesIO(raw.read())
        if path.suffix.lower() == ".gz":
            raw = cast(BinaryIO, stack.enter_context(_LimitedGzip(path, raw)))
        try:
            encoding = _encoding(raw)
            yield stack.enter_context(io.TextIOWrapper(raw, encoding, "replace", newline=""))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise SkillsearchError(
                f"{path} is not a whole gzip file ({error}). Copy or download it again."
            ) from error


def read_text(path: str | Path) -> str:
    with open_text(path) as file:
        text = file.read(MAX_EXPANDED_BYTES + 1)
    check_expanded(path, len(text))
    return text


def read_lines(path: str | Path) -> list[str]:
    """The lines that hold something, stripped."""
    return [line for line in map(str.strip, read_text(path).splitlines()) if line]


def bounded_lines(file: TextIO) -> Iterator[str]:
    """The file's lines, each cut off at `MAX_LINE_CHARACTERS`."""
    while line := file.readline(MAX_LINE_CHARACTERS):
        rest = line
        while len(rest) == MAX_LINE_CHARACTERS and rest[-1] not in "\r\n":
            rest = file.readline(MAX_LINE_CHARACTERS)
        yield line


def _encoding(raw: BinaryIO) -> str:
    sample = raw.read(_SAMPLE_BYTES)
    while sample[-1:] >= b"\x80" and len(sample) < 2 * _SAMPLE_BYTES and (more := raw.read(2)):
        sample += more  # Half a character at the end would rule out UTF-8.
    raw.seek(0)
    match = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100).best()
    return match.encoding if match and match.encoding != "utf_8" else "utf_8_sig"


class _LimitedGzip(gzip.GzipFile):
    def __init__(self, path: Path, raw: BinaryIO) -> None:
        super().__init__(fileobj=raw, mode="rb")
        self._path = path
        self._limit = max(_MIN_GZIP_LIMIT, _MAX_GZIP_RATIO * path.stat().st_size)

    def read(self, size: int | None = -1) -> bytes:
        return self._checked(super().read(self._limit + 1 if size is None or size < 0 else size))

    def read1(self, size: int = -1) -> bytes:
        return self._checked(super().read1(size))

    def _checked(self, data: bytes) -> bytes:
        check_expanded(self._path, self.tell(), self._limit)
        return data
