"""The publishers' files that `build esco` and `build mcf` fetch when given no path."""

import tempfile
import tomllib
from pathlib import Path
from urllib.parse import quote

import httpx
import msgspec

from skillsearch.errors import SkillsearchError
from skillsearch.paths import home, shipped
from skillsearch.progress import log, progress
from skillsearch.sources.decoding import check_expanded
from skillsearch.sources.merge import describe_source

_TIMEOUT_SECONDS = 60


class Publication(msgspec.Struct, frozen=True):
    """`indexes/NAME/source.toml`."""

    folder: str  # a URL
    file: str
    option: str  # of `build`, which takes the file
    by_hand: str  # where a person finds it
    sha256: str = ""


def publication(name: str) -> Publication | None:
    path = shipped("indexes") / name / "source.toml"
    if not path.is_file():
        return None
    return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), Publication)


def download(name: str, source: Publication) -> Path:
    """Fetch and check the file, unless an earlier run did."""
    path = home() / "downloads" / source.file
    if path.is_file() and source.sha256 == describe_source(path).sha256:
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder, source.file)
        try:
            _fetch(source.folder + quote(source.file), partial)
            if source.sha256 and describe_source(partial).sha256 != source.sha256:
                raise ValueError("it does not have the expected checksum")
        except (httpx.HTTPError, ValueError) as error:
            raise SkillsearchError(
                f"Could not download {source.file} ({error}). Get it from {source.by_hand} "
                f"and run: skillsearch build {name} {source.option} PATH"
            ) from error
        partial.replace(path)
    return path


def _fetch(url: str, path: Path) -> None:
    log.info("Downloading %s", url)
    with httpx.stream("GET", url, follow_redirects=True, timeout=_TIMEOUT_SECONDS) as response:
        if not response.is_success:
            raise ValueError(f"the server answered {response.status_code}")
        size = int(response.headers.get("content-length", 0)) or None
        with path.open("wb") as file, progress("Downloading bytes", size) as advance:
            for chunk in response.iter_bytes():
                advance(file.write(chunk))
                check_expanded(url, file.tell())
