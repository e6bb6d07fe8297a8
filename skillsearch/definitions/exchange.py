"""Definitions as JSON Lines, to move them between machines."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import msgspec

from skillsearch.definitions.specs import parse_spec, portable_name
from skillsearch.errors import SkillsearchError
from skillsearch.progress import log
from skillsearch.sources.decoding import bounded_lines, open_text
from skillsearch.sources.records import parse_json
from skillsearch.taxonomy import Definition, Skill, name_key

_EXAMPLE = '{"title": "nurse", "definition": "..."}, or the same with "skill"'


class _Line(msgspec.Struct, omit_defaults=True, kw_only=True):
    skill: str | int | None = None
    title: str | None = None
    definition: str | None
    model: str | None = None
    prompt: str | None = None
    seed: Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)] | None = None  # the store's range


def to_line(definition: Definition) -> str:
    line = _Line(
        skill=definition.subject if definition.kind == "skill" else None,
        title=definition.subject if definition.kind == "title" else None,
        definition=definition.text,
        model=definition.model or None,
        prompt=definition.prompt or None,
        seed=definition.seed,
    )
    return json.dumps(msgspec.to_builtins(line))  # in ASCII, which any terminal shows as text


def read_definitions(path: Path, find_skill: Callable[[str], Skill | None]) -> list[Definition]:
    """The file's definitions, less the blank ones and those of skills that the index lacks."""
    definitions, blank, unknown = [], [], []
    with open_text(path) as file:
        lines = [
            (number, _parse(text, f"{path}, line {number},"))
            for number, text in enumerate(bounded_lines(file), 1)
            if text.strip()
        ]
    for number, line in lines:
        text = (line.definition or "").strip()
        made_by = _model_name(line.model or ""), (line.prompt or "").strip(), line.seed
        if not text:
            blank.append(number)
        elif title := name_key(line.title or ""):
            definitions.append(Definition("title", title, text, *made_by))
        elif skill := find_skill(str(line.skill).strip()):
            definitions.append(Definition("skill", skill.id, text, *made_by))
        else:
            unknown.append(number)
    for numbers, cause in ((blank, "no definition"), (unknown, "a skill that the index lacks")):
        if numbers:
            log.warning(
                "%s: skipped lines with %s (%d, from line %d)",
                path,
                cause,
                len(numbers),
                numbers[0],
            )
    if not definitions:
        raise SkillsearchError(f"{path} has no definition for this index. A line is {_EXAMPLE}.")
    return definitions


def _parse(text: str, where: str) -> _Line:
    try:
        line = msgspec.convert(parse_json(text.lstrip("\ufeff")), _Line, strict=False)
    except ValueError as error:
        cause = getattr(error, "msg", error)
        raise SkillsearchError(
            f"{where} cannot be read ({cause}). A line is {_EXAMPLE}."
        ) from error
    if bool(name_key(line.title or "")) == (line.skill not in (None, "")):
        raise SkillsearchError(f"{where} needs one title or one skill. A line is {_EXAMPLE}.")
    return line


def _model_name(model: str) -> str:
    return parse_spec(model).name if "://" in model else portable_name(model.strip())
