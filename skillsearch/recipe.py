"""A recipe names an index's encoder, definers and signals, and holds every tuned number."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from skillsearch.errors import SkillsearchError
from skillsearch.paths import shipped

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_DEFINER = "ggml-org/gemma-3-4b-it-qat-GGUF"

SignalName = Literal[
    "definitions", "mentions", "occupations", "neighbours", "classifier", "cooccurrence"
]
Count = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]
Positive = Annotated[float, Meta(gt=0)]


class Section(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A table of the TOML file."""


class Prompt(Section, frozen=True):
    """A recipe's own prompt. `{name}` stands for the skill or the title."""

    skill: Annotated[str, Meta(pattern=r"\{name\}")]
    title: Annotated[str, Meta(pattern=r"\{name\}")]
    system: str = ""


class Definer(Section, frozen=True):
    """One configuration that writes definitions."""

    model: str = DEFAULT_DEFINER
    prompt: str = "styled"  # "plain", "styled", or a key of the recipe's `prompts`
    temperature: Annotated[float, Meta(ge=0)] = 0.7
    seed: int = 0
    max_tokens: Count = 128


class Recipe(Section, frozen=True):
    version: Literal[1] = 1
    encoder: str = DEFAULT_ENCODER
    signals: Annotated[tuple[SignalName, ...], Meta(min_length=1)] = get_args(SignalName)
    definers: tuple[Definer, ...] = (Definer(),)
    prompts: dict[str, Prompt] = {}  # noqa: RUF012 (msgspec copies it)


def read_recipe(name: str) -> str:
    """The TOML of a shipped recipe or of a file, validated."""
    known = {path.stem: path for path in shipped("indexes").glob("recipes/*.toml")}
    known |= {path.parent.name: path for path in shipped("indexes").glob("*/recipe.toml")}
    path = known.get(name, Path(name))
    if not path.is_file():
        raise SkillsearchError(
            f"There is no recipe '{name}'. Give a TOML file or one of: {', '.join(sorted(known))}."
        )
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    parse_recipe(text, name)
    return text


def parse_recipe(text: str, name: str = "The stored recipe") -> Recipe:
    try:
        return msgspec.convert(tomllib.loads(text), Recipe)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise SkillsearchError(f"{name} is not a valid recipe: {error}.") from error
