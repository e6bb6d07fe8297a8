"""A user's own skills: a table, or a list of names."""

from collections import Counter
from pathlib import Path

from skillsearch.errors import SkillsearchError
from skillsearch.progress import log
from skillsearch.sources.cells import cell_values
from skillsearch.sources.columns import cell_text, find_column, found, named_column
from skillsearch.sources.decoding import format_suffix, read_lines
from skillsearch.sources.tables import BadRow, Row, Table, read_table
from skillsearch.taxonomy import Skill, name_key, other_names

# Usual names of the columns, in order of preference.
_COLUMNS = {
    "label": (
        "label", "preferred_label", "skill_name", "skill_label", "competency_name", "skill",
        "competency", "competence", "name", "skills", "competencies", "title",
    ),
    "id": ("id", "skill_id", "competency_id", "esco_uri", "concept_uri", "uri", "code"),
    "aliases": ("aliases", "alias", "skill_aliases", "alt_labels", "synonyms"),
    "definition": ("definition", "description", "skill_description", "competency_description"),
}  # fmt: skip


def read_skill_table(path: Path, label_column: str | None, sheet: str | None) -> list[Skill]:
    expect = [*filter(None, [label_column]), *(n for names in _COLUMNS.values() for n in names)]
    table = read_table(path, expect=expect, sheet=sheet)
    columns = {role: find_column(table.columns, names) for role, names in _COLUMNS.items()}
    if label_column:
        columns["label"] = named_column(table, label_column, "--label-column")
    if columns["label"] or columns["aliases"]:
        chosen = ", ".join(f"{role} = {name}" for role, name in columns.items() if name)
        log.info("%s: %s", path.name, chosen)
        skills = [skill for row in table.rows if (skill := _skill(table, row, columns))]
    else:
        skills = [Skill(name_key(name), " ".join(name.split())) for name in _names(path, table)]
    if not skills:
        raise SkillsearchError(f"{path} holds no skills.")
    labels = Counter(id_ for id_, _ in {(skill.id, name_key(skill.label)) for skill in skills})
    if shared := sorted(id_ for id_, count in labels.items() if count > 1):
        log.warning(
            "%s gives one id to several labels, which become one skill: %s",
            path.name,
            ", ".join(shared[:5]) + ", ..." * (len(shared) > 5),
        )
    return skills


def _skill(table: Table, row: Row | BadRow, columns: dict[str, str | None]) -> Skill | None:
    if isinstance(row, BadRow):
        raise SkillsearchError(f"{table.name}, line {row.line}, {row.cause}.")
    cells = {role: row.get(column) if column else None for role, column in columns.items()}
    try:
        aliases = cell_values(cells.pop("aliases"), "|")
        label, id_, definition = (" ".join(cell_text(cell).split()) for cell in cells.values())
    except ValueError as error:
        raise SkillsearchError(f"A row of {table.name} {error}.") from error
    label = label or next(iter(aliases), "")
    if not label and (id_ or definition):
        raise SkillsearchError(f"{table.name} has a row with no label: {id_ or definition}")
    return (
        Skill(id_ or name_key(label), label, other_names(label, aliases), definition)
        if label
        else None
    )


def _names(path: Path, table: Table) -> list[str]:
    """A file with no header: each line is a name."""
    if format_suffix(path) in ("", ".txt"):
        return read_lines(path)
    if len(table.columns) > 1:
        raise SkillsearchError(
            f"{path} has no column of skill names ({found(table)}). Name one with --label-column."
        )
    names = list(table.columns)
    for row in table.rows:
        if isinstance(row, BadRow):
            raise SkillsearchError(f"{path}, line {row.line}, {row.cause}.")
        names += filter(str.strip, map(cell_text, row.values()))
    return names
