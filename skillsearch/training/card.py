"""What a trained classifier says about itself."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from skillsearch.index.files import Files
from skillsearch.index.folder import root_of
from skillsearch.progress import log
from skillsearch.recipe import Training
from skillsearch.taxonomy import Skill

MODEL_FOLDER = "model"

_MOST_UNKNOWN = 0.02  # the share of new skills from which a model is stale


class Card(Struct, frozen=True, kw_only=True):
    settings: Training
    reads: Literal["postings", "titles"]
    skills: list[str]  # the id of each output
    vocabulary: list[str] | None  # the only words that it reads
    seen: list[str]  # the keys of the postings that it was trained on


def read_card(folder: Path) -> Card:
    return Files(folder).json("card", Card)


def trained_model(name: str, skills: Sequence[Skill]) -> Path | None:
    """The folder of the classifier of the index `name`, unless it has none or a stale one."""
    folder = root_of(name) / MODEL_FOLDER
    if not (folder / "card.json").exists():
        return None
    unknown = len({skill.id for skill in skills}.difference(read_card(folder).skills))
    is_stale = unknown > _MOST_UNKNOWN * len(skills)
    if unknown:
        log.warning(
            "The classifier does not know %d of the skills%s. Run: skillsearch train %s",
            unknown,
            ", so it is left out" if is_stale else "",
            name,
        )
    return None if is_stale else folder
