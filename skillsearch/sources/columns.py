"""Which columns of a table are a posting's title, description and id."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from skillsearch.errors import SkillsearchError
from skillsearch.results import Posting
from skillsearch.sources.rows import Row, Table, column_key

# Each in order of preference.
TITLE = (
    "job_title", "position_title", "posting_title", "vacancy_title", "role_title", "title",
    "job_name", "position_name", "position", "job_role", "role", "occupation",
)  # fmt: skip
ID = (
    "id", "job_id", "posting_id", "job_posting_id", "job_post_id", "vacancy_id", "uuid",
    "identifier", "requisition_id", "job_reference", "reference",
)  # fmt: skip
_DESCRIPTIONS = (
    "job_description", "description", "position_description", "role_description", "job_desc",
    "requirements_and_role",
)  # fmt: skip
# Other names for the whole text. They may be copies of each other, so only one is taken.
_OTHER_DESCRIPTIONS = (
    "description_text", "description_plain", "description_html", "job_text", "full_text",
    "content", "text", "jd", "desc",
)  # fmt: skip
_SECTIONS = (
    "job_summary", "responsibilities", "job_responsibilities", "key_responsibilities", "duties",
    "requirements", "job_requirements", "qualifications", "minimum_qualifications",
    "basic_qualifications", "preferred_qualifications",
)  # fmt: skip
TEXT = (*_DESCRIPTIONS, *_OTHER_DESCRIPTIONS, *_SECTIONS)
POSTING_COLUMNS = (*TITLE, *TEXT, *ID)


def find_column(columns: Iterable[str], usual_names: Iterable[str]) -> str | None:
    """The column with the first of `usual_names` that any has, in any case and spacing."""
    by_key = {column_key(column): column for column in reversed(list(columns))}
    return next((by_key[key] for key in map(column_key, usual_names) if key in by_key), None)


def named_column(table: Table, name: str, option: str) -> str:
    """The column that the user named with `option`."""
    column = name if name in table.columns else find_column(table.columns, [name])
    if column is None:
        raise SkillsearchError(
            f"{table.name} has no column '{name}' ({found(table)}). Name one with {option}."
        )
    return column


def found(table: Table) -> str:
    """The table's columns, for a message."""
    names = [name if len(name) <= 40 else f"{name[:40]}..." for name in table.columns[:60]]
    return f"found: {', '.join(names) or 'none'}{', ...' * (len(table.columns) > len(names))}"


def cell_text(value: Any) -> str:
    """A cell as text. A list becomes lines; an object that wraps no text is a ValueError."""
    match value:
        case None:
            return ""
        case float() if value != value:
            return ""
        case float() if value.is_integer():  # pandas makes floats of a column with a gap
            return str(int(value))
        case bytes():
            return value.decode(errors="replace")
        case list():
            return "\n".join(filter(None, map(cell_text, value)))
        case {"value": inner} | {"@value": inner} | {"text": inner} | {"name": inner}:
            return cell_text(inner)
        case dict() if value:
            raise ValueError("holds an object where text should be")
    return "" if value == {} else str(value)


@dataclass(frozen=True, slots=True)
class PostingColumns:
    """The columns of one table, or those that the user named for all."""

    id: str | None = None
    title: str | None = None
    text: Sequence[str] = ()

    @property
    def expect(self) -> tuple[str, ...]:
        """What to pass to `read_table`."""
        return (*POSTING_COLUMNS, *filter(None, (self.id, self.title, *self.text)))

    def choose(self, table: Table) -> "PostingColumns":
        """The table's columns: those named here, and the rest by their usual names."""
        if not table.columns:
            raise SkillsearchError(f"{table.name} has no header and no readable row.")
        id_ = self.id and named_column(table, self.id, "--id-column")
        title = self.title and named_column(table, self.title, "--title-column")
        text = [named_column(table, name, "--text-column") for name in self.text]
        free = [column for column in table.columns if column not in (id_, title, *text)]
        title = title or _only(table, free, TITLE, "--title-column")
        text = text or _text_columns(free)
        if not title and not text:
            raise SkillsearchError(
                f"{table.name} has no title or description column ({found(table)}). "
                "Name one with --text-column."
            )
        return PostingColumns(id_ or _only(table, free, ID, "--id-column"), title, tuple(text))

    def posting(self, row: Row) -> Posting:
        """Raises ValueError for a cell that is not text."""
        parts = (cell_text(row.get(column)) for column in self.text)
        title = cell_text(row.get(self.title)) if self.title else ""
        return Posting(title=title, description="\n\n".join(filter(str.strip, parts)))

    def id_of(self, row: Row) -> str | None:
        """Raises ValueError for a cell that is not text."""
        return (cell_text(row.get(self.id)) or None) if self.id else None

    def __str__(self) -> str:
        roles = {"title": self.title, "description": " + ".join(self.text), "id": self.id}
        return ", ".join(
            f"{role} = {name}" if name else f"no {role}" for role, name in roles.items()
        )


def _only(table: Table, free: list[str], usual_names: Sequence[str], option: str) -> str | None:
    column = find_column(free, usual_names)
    if column and len(_all(free, [column])) > 1:
        raise SkillsearchError(
            f"{table.name} has more than one column '{column}' ({found(table)}). "
            f"Name one with {option}."
        )
    return column


def _text_columns(columns: list[str]) -> list[str]:
    whole = _all(columns, _DESCRIPTIONS) or [find_column(columns, _OTHER_DESCRIPTIONS) or ""]
    return _all(columns, [*filter(None, whole), *_SECTIONS])


def _all(columns: list[str], names: Sequence[str]) -> list[str]:
    return [column for column in columns if find_column([column], names)]
