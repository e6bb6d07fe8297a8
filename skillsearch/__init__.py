"""Ranked skills for job titles and job descriptions. Only `__all__` is public."""

import importlib
from typing import TYPE_CHECKING, Any

from skillsearch.errors import SkillsearchError
from skillsearch.results import Evidence, Posting, RankedOccupation, RankedSkill, Result

if TYPE_CHECKING:
    from skillsearch.engine import Engine, open
    from skillsearch.text.markup import plain_text

__all__ = [
    "Engine",
    "Evidence",
    "Posting",
    "RankedOccupation",
    "RankedSkill",
    "Result",
    "SkillsearchError",
    "open",
    "plain_text",
]

# Imported on first use, so that `--help` and the training code load neither FAISS nor NumPy.
_LAZY = {"Engine": "engine", "open": "engine", "plain_text": "text.markup"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)
