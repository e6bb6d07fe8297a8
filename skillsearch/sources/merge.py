"""One taxonomy from several sources."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from skillsearch.errors import SkillsearchError
from skillsearch.sources.columns import PostingColumns
from skillsearch.sources.decoding import format_suffix
from skillsearch.sources.esco import esco_files, read_esco
from skillsearch.sources.labelled import read_labelled_postings
from skillsearch.sources.skill_table import read_skill_table
from skillsearch.sources.tables import TABLE_SUFFIXES
from skillsearch.taxonomy import (
    LabelledPosting,
    Part,
    Skill,
    Source,
    Taxonomy,
    name_key,
    other_names,
    positions_by_name,
)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read sources whose columns do not have the usual names, and what to hold out."""

    columns: PostingColumns = field(default_factory=PostingColumns)
    skills_column: str | None = None
    label_column: str | None = None
    sheet: str | None = None
    split: tuple[int, int, int] | None = None  # shares of the train, valid and test parts
    seed: int = 0


def read_sources(sources: Sequence[Path], postings: Sequence[Path], how: Reading) -> Taxonomy:
    for path in (*sources, *postings):
        if not path.exists():
            raise SkillsearchError(f"{path} does not exist.")
    if how.split and not postings:
        raise SkillsearchError("--split divides labelled postings. Give them with --postings PATH.")
    parts = {path: esco_files(path) for path in sources}
    esco = [file for files in parts.values() for file in files]
    tables = [file for path, files in parts.items() if not files for file in _tables(path)]
    postings = [file for path in postings for file in _tables(path)]

    taxonomy = read_esco(esco) if esco else Taxonomy(())
    own = (
        skill for path in tables for skill in read_skill_table(path, how.label_column, how.sheet)
    )
    taxonomy = _with_skills(taxonomy, own)
    labelled = [
        posting
        for path in postings
        for posting in read_labelled_postings(path, how.columns, how.skills_column, how.sheet)
    ]
    taxonomy = with_postings(
        taxonomy, _split(labelled, how.split, how.seed) if how.split else labelled
    )
    return replace(taxonomy, sources=tuple(map(describe_source, [*esco, *tables, *postings])))


def describe_source(path: Path) -> Source:
    with path.open("rb") as file:
        return Source(path.name, hashlib.file_digest(file, "sha256").hexdigest())


def with_postings(taxonomy: Taxonomy, postings: Sequence[LabelledPosting]) -> Taxonomy:
    """Add postings. A tag joins the skill with that name; else, from "train", it is a new one."""
    known = positions_by_name(taxonomy.skills)
    spellings = Counter(tag for p in postings if p.part == "train" for tag in p.skills)
    new: dict[str, Skill] = {}
    for tag, _ in spellings.most_common():
        if name_key(tag) not in known:
            new.setdefault(name_key(tag), Skill(name_key(tag), tag))

    def skill_ids(tags: Iterable[str]) -> tuple[str, ...]:
        keys = map(name_key, tags)
        return tuple(dict.fromkeys(taxonomy.skills[known[k]].id if k in known else k for k in keys))

    joined = (replace(posting, skills=skill_ids(posting.skills)) for posting in postings)
    return replace(_with_skills(taxonomy, new.values()), postings=(*taxonomy.postings, *joined))


def _with_skills(taxonomy: Taxonomy, added: Iterable[Skill]) -> Taxonomy:
    """Add skills. One with a known id, or with a known label and no id, extends that skill."""
    skills = {skill.id: skill for skill in taxonomy.skills}
    by_label = {name_key(skill.label): skill.id for skill in taxonomy.skills}
    for skill in added:
        label = name_key(skill.label)
        old = skills.get(by_label.get(label, label) if skill.id == label else skill.id)
        if old:
            aliases = other_names(old.label, old.aliases + skill.names)
            skill = replace(old, aliases=aliases, definition=skill.definition or old.definition)
        skills[skill.id] = skill
        by_label.setdefault(label, skill.id)
    return replace(taxonomy, skills=tuple(skills[id_] for id_ in sorted(skills)))


def _tables(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if format_suffix(file) in TABLE_SUFFIXES)
    if not files:
        raise SkillsearchError(f"{path} holds neither ESCO's files nor any table.")
    return files


def _split(
    postings: Sequence[LabelledPosting], shares: tuple[int, int, int], seed: int
) -> list[LabelledPosting]:
    """Deal postings into parts. Copies of one text stay together."""
    keys = sorted({posting.key for posting in postings})
    random.Random(seed).shuffle(keys)
    valid, test = (len(keys) * share // sum(shares) for share in shares[1:])
    parts: dict[str, Part] = dict.fromkeys(keys[:valid], "valid")
    parts |= dict.fromkeys(keys[valid : valid + test], "test")
    return [replace(posting, part=parts.get(posting.key, "train")) for posting in postings]
