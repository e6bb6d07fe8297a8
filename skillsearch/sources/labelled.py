"""Postings with their skills: any table with a skills column, or Bhola et al.'s archive."""

import shutil
import tarfile
import tempfile
import zlib
from pathlib import Path

from skillsearch.errors import SkillsearchError
from skillsearch.progress import log
from skillsearch.sources.cells import cell_values, separator_of
from skillsearch.sources.columns import PostingColumns, find_column, found, named_column
from skillsearch.sources.decoding import check_expanded
from skillsearch.sources.tables import BadRow, Row, read_table
from skillsearch.taxonomy import LabelledPosting

SKILLS = (
    "skills", "skills_required", "required_skills", "job_skills", "skill_tags", "tags",
    "competencies", "labels",
)  # fmt: skip


def read_labelled_postings(
    path: str | Path,
    columns: PostingColumns | None = None,
    skills_column: str | None = None,
    sheet: str | None = None,
) -> list[LabelledPosting]:
    """The postings that have both text and tags. The tags are as typed."""
    path, columns = Path(path), columns or PostingColumns()
    if path.name.lower().endswith((".tar.gz", ".tgz", ".tar")):
        with tempfile.TemporaryDirectory() as folder:
            return read_labelled_postings(_unpack(path, Path(folder)), columns, skills_column)

    table = read_table(
        path, expect=(*columns.expect, *SKILLS, skills_column or "skills"), sheet=sheet
    )
    columns = columns.choose(table)
    if skills_column:
        skills_column = named_column(table, skills_column, "--skills-column")
    elif not (skills_column := find_column(table.columns, SKILLS)):
        raise SkillsearchError(
            f"{path} has no column of skills ({found(table)}). Name one with --skills-column."
        )
    log.info("%s: %s, skills = %s", path.name, columns, skills_column)

    rows: list[Row] = []
    for row in table.rows:
        if isinstance(row, BadRow):
            raise SkillsearchError(f"{path}, line {row.line}, {row.cause}.")
        rows.append(row)
    separator = separator_of([row.get(skills_column) for row in rows])
    try:
        postings = [
            LabelledPosting(text.title, text.description, tuple(tags), columns.id_of(row) or "")
            for row in rows
            if (tags := cell_values(row.get(skills_column), separator))
            and ((text := columns.posting(row)).title + text.description).strip()
        ]
    except ValueError as error:
        raise SkillsearchError(f"A row of {path} {error}.") from error
    if not postings:
        raise SkillsearchError(f"No posting in {path} has both text and tags in '{skills_column}'.")
    if len(postings) < len(rows):
        log.warning("Left out %d postings with no text or no tags.", len(rows) - len(postings))
    return postings


def _unpack(path: Path, folder: Path) -> Path:
    """Copy the archive's largest JSON file into `folder`."""
    try:
        with tarfile.open(path) as archive:
            members = []
            for member in archive:
                check_expanded(path, member.offset_data + member.size)
                members += [member] if member.isfile() and member.name.endswith(".json") else []
            source = archive.extractfile(max(members, key=lambda m: m.size)) if members else None
            if source is None:
                raise SkillsearchError(f"{path} holds no JSON file of postings.")
            with (folder / "postings.json").open("wb") as target:
                shutil.copyfileobj(source, target)
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise SkillsearchError(f"{path} is damaged or incomplete. Download it again.") from error
    return folder / "postings.json"
