"""What the user's own columns say about an annotated posting."""

from contextlib import suppress
from functools import lru_cache

from skillsearch.errors import SkillsearchError
from skillsearch.report.annotations import Annotation, cell
from skillsearch.sources.columns import TEXT, TITLE, find_column
from skillsearch.sources.records import parse_json
from skillsearch.taxonomy import name_key

_EMPLOYER = ("company", "company_name", "employer", "employer_name", "hiring_organization")


def values(annotation: Annotation, name: str) -> list[str]:
    """The values in the column `name`, several if it holds a list."""
    row = annotation.input
    # In a table, a user's column is called input_status where `status` is one of ours.
    column = _column(tuple(row), (f"input_{name}", name))
    if column is None:
        return [o.isco for o in annotation.occupations[:1] if o.isco and name == "isco"]
    value = row[column]
    if isinstance(value, str) and value.startswith(("[", "{")):  # a table holds these as JSON
        with suppress(ValueError):
            value = parse_json(value)
    try:
        items = value if isinstance(value, list) else [value]
        return [text for item in items if (text := cell({column: item}, column))]
    except ValueError as cause:
        raise SkillsearchError(f"The column '{column}' {cause}. Give --by another.") from cause


def advert(annotation: Annotation) -> int:
    """The same for postings with one title and description, whatever their ids and dates.

    With no description, as in a --long file, the employer and the skills stand in for it.
    """
    row = annotation.input
    title, text, employer = (
        name_key(" ".join(str(row[c] or "") for c in _columns(tuple(row), names)))
        for names in (TITLE, TEXT, _EMPLOYER)
    )
    return hash((title, text or (employer, frozenset(skill.id for skill in annotation.skills))))


_column = lru_cache(find_column)


@lru_cache
def _columns(columns: tuple[str, ...], names: tuple[str, ...]) -> list[str]:
    return [column for column in columns if find_column([column], names)]
