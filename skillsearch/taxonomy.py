"""What sources yield, the store keeps and an index is made from."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

Part = Literal["train", "valid", "test"]


def name_key(name: str) -> str:
    """The form under which names that differ only in case or spacing are one."""
    return " ".join(unicodedata.normalize("NFC", name.casefold()).split())


def other_names(label: str, names: Iterable[str]) -> tuple[str, ...]:
    """`names` tidied into aliases of `label`: none blank, none repeated."""
    by_key = {name_key(label): "", "": ""}
    for name in names:
        by_key.setdefault(name_key(name), " ".join(name.split()))
    return tuple(name for name in by_key.values() if name)


class Skill(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    label: str
    aliases: tuple[str, ...] = ()  # never repeats the label
    definition: str = ""  # the publisher's own
    type: str = ""  # ESCO: "skill/competence" or "knowledge"
    reuse: str = ""  # ESCO: "transversal", "cross-sector", "sector-specific", "occupation-specific"
    broader: tuple[str, ...] = ()  # ids of groups or skills
    collections: tuple[str, ...] = ()  # such as "digital" and "green"

    @property
    def names(self) -> tuple[str, ...]:
        return (self.label, *self.aliases)


class Occupation(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    label: str
    aliases: tuple[str, ...] = ()
    definition: str = ""
    isco: str = ""
    broader: tuple[str, ...] = ()  # ids of groups or occupations
    essential: tuple[str, ...] = ()  # skill ids
    optional: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.label, *self.aliases)


class Group(Struct, frozen=True, omit_defaults=True, gc=False):
    """An inner node of the hierarchy of skills or of occupations."""

    id: str
    label: str
    code: str = ""
    definition: str = ""
    broader: tuple[str, ...] = ()


class LabelledPosting(Struct, frozen=True, omit_defaults=True, gc=False):
    title: str
    description: str  # as the source has it, markup included
    skills: tuple[str, ...]  # tags as typed when read; skill ids once in a Taxonomy
    id: str = ""  # the source's, which need not be unique
    part: Part = "train"  # only "train" postings are searched

    @property
    def key(self) -> str:
        """Identifies the posting by its text."""
        text = f"{name_key(self.title)}\n{name_key(self.description)}"
        return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


class Definition(Struct, frozen=True, omit_defaults=True, gc=False):
    """A written definition. `model` and `prompt` name its configuration; both may be empty."""

    kind: Literal["skill", "title"]
    subject: str  # a skill's id, or a title's `name_key`
    text: str
    model: str = ""
    prompt: str = ""
    seed: int | None = None

    @property
    def configuration(self) -> tuple[str, str]:
        return (self.model, self.prompt)


class Source(Struct, frozen=True):
    name: str  # a file's name, without its folder
    sha256: str


class Taxonomy(Struct, frozen=True):
    """Skills sorted by id, and the texts whose skills are known."""

    skills: tuple[Skill, ...]
    occupations: tuple[Occupation, ...] = ()
    groups: tuple[Group, ...] = ()
    postings: tuple[LabelledPosting, ...] = ()
    sources: tuple[Source, ...] = ()
    language: str = "en"


def positions_by_name(concepts: Sequence[Skill | Occupation]) -> dict[str, int]:
    """The position for the `name_key` of each id, label and alias, which win in that order."""
    aliases = {name_key(a): at for at, concept in enumerate(concepts) for a in concept.aliases}
    labels = {name_key(concept.label): at for at, concept in enumerate(concepts)}
    return aliases | labels | {name_key(concept.id): at for at, concept in enumerate(concepts)}
