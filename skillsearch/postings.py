"""Checking what callers hand in as a posting, and taking its markup off."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from skillsearch.results import MAX_DESCRIPTION_CHARACTERS, MAX_TITLE_CHARACTERS, Posting
from skillsearch.taxonomy import LabelledPosting
from skillsearch.text.markup import plain_text

_LIMITS = {"title": MAX_TITLE_CHARACTERS, "description": MAX_DESCRIPTION_CHARACTERS}


@dataclass(frozen=True, slots=True)
class Unusable:
    status: Literal["empty", "error"]
    error: str | None = None


def plain_posting(posting: object, *, may_be_empty: bool = False) -> Posting | Unusable:
    match posting:
        case Posting():
            fields = {"title": posting.title, "description": posting.description}
        case str():
            fields = {"description": posting}
        case Mapping() if not posting or posting.keys() & _LIMITS.keys():
            fields = {field: posting.get(field, "") for field in _LIMITS}
        case None:
            fields = {}
        case _:
            return Unusable("error", "A posting is text, or has a title or a description.")
    plain = {}
    for field, text in fields.items():
        if text is None or (isinstance(text, float) and text != text):  # pandas' empty cell
            continue
        if not isinstance(text, str):
            return Unusable("error", f"The {field} is not text, but {type(text).__name__}.")
        if len(text) > _LIMITS[field]:
            limit = _LIMITS[field]
            return Unusable(
                "error", f"The {field} has {len(text):,} characters; the limit is {limit:,}."
            )
        plain[field] = plain_text(text)
    has_text = any(map(str.strip, plain.values()))
    return Posting(**plain) if has_text or may_be_empty else Unusable("empty")


def plain_labelled(posting: LabelledPosting) -> Posting:
    return Posting(title=plain_text(posting.title), description=plain_text(posting.description))
