"""An index while it is being built: what every part is made from."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array

from skillsearch.arrays import Floats, Sparse, unit
from skillsearch.devices import Device
from skillsearch.encoders.cache import embed_cached
from skillsearch.encoders.loading import load_encoder
from skillsearch.index.files import Files
from skillsearch.index.vectors import write_vectors
from skillsearch.postings import plain_labelled
from skillsearch.progress import progress
from skillsearch.recipe import Recipe
from skillsearch.results import Posting
from skillsearch.sources.catalogue import read_catalogue
from skillsearch.taxonomy import (
    Definition,
    LabelledPosting,
    Occupation,
    Skill,
    Taxonomy,
    name_key,
    positions_by_name,
)

T = TypeVar("T")

_LABEL_WEIGHT = 0.4  # in a profile, beside the mean of the names and the definition, each 1


class Draft(Files):
    def __init__(
        self,
        folder: Path,
        taxonomy: Taxonomy,
        definitions: Sequence[Definition],
        recipe: Recipe,
        device: Device,
        model: Path | None = None,
    ) -> None:
        """`model` is the folder of a trained classifier that fits the taxonomy."""
        super().__init__(folder)
        self.taxonomy = taxonomy
        self.recipe = recipe
        self.device = device
        self.model = model
        self.encoder = load_encoder(recipe.encoder, device)
        self.columns = {skill.id: column for column, skill in enumerate(taxonomy.skills)}
        self.postings = [posting for posting in taxonomy.postings if posting.part == "train"]
        self.definitions = [
            d for d in definitions if d.kind == "title" or d.subject in self.columns
        ]
        self._analyses: dict[str, dict[LabelledPosting, Any]] = defaultdict(dict)

    def without(self, postings: Collection[LabelledPosting], folder: Path) -> "Draft":
        """A draft that lacks these postings, and shares what is known of the others."""
        kept = tuple(posting for posting in self.postings if posting not in postings)
        taxonomy = replace(self.taxonomy, postings=kept)
        draft = Draft(folder, taxonomy, self.definitions, self.recipe, self.device, self.model)
        draft._analyses = self._analyses
        return draft

    def for_each_posting(self, what: str, analyse: Callable[[Posting], T]) -> list[T]:
        """`analyse` of each posting's plain text, computed once for each `what`."""
        plain, done = self._analyses["plain"], self._analyses[what]
        missing = [posting for posting in self.postings if posting not in done]
        with progress(f"Reading the postings' {what}", len(missing)) as advance:
            for posting in missing:
                if posting not in plain:
                    plain[posting] = plain_labelled(posting)
                done[posting] = analyse(plain[posting])
                advance(1)
        return [done[posting] for posting in self.postings]

    @cached_property
    def catalogue(self) -> Taxonomy:
        """The starter catalogue, where it speaks the index's language."""
        return read_catalogue() if self.taxonomy.language == "en" else Taxonomy(())

    @cached_property
    def skills(self) -> list[Skill]:
        """The skills. One with no definition has that of the catalogue's skill of its name."""
        known = positions_by_name(self.catalogue.skills) if self.recipe.definitions.borrow else {}

        def defined(skill: Skill) -> Skill:
            at = None if skill.definition else known.get(name_key(skill.label))
            if at is None:
                return skill
            return replace(skill, definition=self.catalogue.skills[at].definition)

        return [defined(skill) for skill in self.taxonomy.skills]

    @cached_property
    def skill_vectors(self) -> Floats:
        return self.profiles(self.skills, "skills")

    @cached_property
    def catalogue_vectors(self) -> Floats:
        return self.profiles(self.catalogue.skills, "the catalogue's skills")

    @cached_property
    def links(self) -> Sparse:
        return self.link_matrix(self.taxonomy)

    @cached_property
    def tags(self) -> Sparse:
        return incidence([posting.skills for posting in self.postings], self.columns)

    def embed(self, texts: Sequence[str], what: str) -> Floats:
        return embed_cached(self.encoder, texts, f"Embedding {what}")

    def profiles(self, concepts: Sequence[Skill] | Sequence[Occupation], what: str) -> Floats:
        """(concepts, dimensions): one vector for each concept's names and definition."""
        names = [concept.names[: self.recipe.definitions.names] for concept in concepts]
        starts = np.cumsum([0, *map(len, names[:-1])])
        vectors = self.embed([name for own in names for name in own], f"names of {what}")
        defined = [f"{c.label}: {c.definition}" if c.definition else c.label for c in concepts]
        return unit(
            unit(np.add.reduceat(vectors, starts))
            + self.embed(defined, f"definitions of {what}")
            + _LABEL_WEIGHT * vectors[starts]
        )

    def link_matrix(self, taxonomy: Taxonomy) -> Sparse:
        """(occupations, skills) of a taxonomy."""
        columns = {skill.id: column for column, skill in enumerate(taxonomy.skills)}
        essential = incidence([o.essential for o in taxonomy.occupations], columns)
        optional = incidence([o.optional for o in taxonomy.occupations], columns)
        return essential.maximum(self.recipe.occupations.optional_link * optional)

    def write_snapshot(self) -> None:
        self.write_json("skills", self.skills)
        self.write_json("occupations", self.taxonomy.occupations)
        self.write_json("groups", self.taxonomy.groups)
        self.write_json("definitions", self.definitions)
        self.write_json("posting-keys", sorted({posting.key for posting in self.postings}))
        write_vectors(self, "skills", self.skill_vectors)
        self.write_sparse("links", self.links)
        self.write_sparse("tags", self.tags)


def incidence(rows: Sequence[Sequence[str]], columns: dict[str, int]) -> Sparse:
    """(rows, columns): 1 where a row holds the key. Unknown keys are left out."""
    known = [sorted({columns[key] for key in row if key in columns}) for row in rows]
    indices = np.array([column for row in known for column in row], np.int32)
    starts = np.cumsum([0, *map(len, known)], dtype=np.int32)
    return csr_array(
        (np.ones(len(indices), np.float32), indices, starts), (len(rows), len(columns))
    )
