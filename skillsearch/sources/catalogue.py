"""The starter catalogue: TOML files of skills and job titles."""

import hashlib
import tomllib
from pathlib import Path

from skillsearch.paths import shipped
from skillsearch.taxonomy import Occupation, Skill, Source, Taxonomy, name_key, other_names


def catalogue_source() -> Source:
    content = b"".join(file.read_bytes() for file in _files())
    return Source("starter catalogue", hashlib.sha256(content).hexdigest())


def _files() -> list[Path]:
    return sorted((shipped("indexes") / "starter" / "catalogue").glob("*.toml"))


def read_catalogue() -> Taxonomy:
    skills, occupations = [], []
    for file in _files():
        trade = tomllib.loads(file.read_text(encoding="utf-8"))
        skills += [
            Skill(name_key(label), label, other_names(label, entry["aliases"]), entry["definition"])
            for label, entry in trade.get("skills", {}).items()
        ]
        occupations += [
            Occupation(
                name_key(label),
                label,
                other_names(label, entry["aliases"]),
                entry["definition"],
                essential=tuple(map(name_key, entry["essential"])),
                optional=tuple(map(name_key, entry["optional"])),
            )
            for label, entry in trade.get("occupations", {}).items()
        ]
    return Taxonomy(
        tuple(sorted(skills, key=lambda skill: skill.id)),
        tuple(sorted(occupations, key=lambda occupation: occupation.id)),
        sources=(catalogue_source(),),
    )
