"""What an index says about itself."""

from pathlib import Path

import msgspec
from msgspec import Struct

from skillsearch.errors import SkillsearchError
from skillsearch.recipe import Recipe
from skillsearch.taxonomy import Source

FORMAT = 1
MANIFEST = "manifest.json"


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: str
    build: str  # a hash of the contents
    created: str
    language: str
    recipe: Recipe
    encoder_revision: str
    sources: tuple[Source, ...]
    counts: dict[str, int]
    signals: tuple[str, ...]  # those of the recipe's that had data
    threshold: float  # the default for `min_score`


class _Format(Struct):
    format: int


def read_manifest(folder: Path) -> Manifest:
    content = (folder / MANIFEST).read_bytes()
    # Read alone first: the rest of a newer manifest may not fit this release's types.
    if (found := msgspec.json.decode(content, type=_Format).format) > FORMAT:
        raise SkillsearchError(
            f"The index in {folder} was built by a newer skillsearch (format {found}; "
            f"this one reads {FORMAT}). Upgrade skillsearch."
        )
    return msgspec.json.decode(content, type=Manifest)
