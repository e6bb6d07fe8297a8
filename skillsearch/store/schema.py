"""The store's tables. Every change here needs a revision in `migrations/versions`."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, MetaData, Table, Text

metadata = MetaData()


def _text(name: str, *, key: bool = False) -> Column[str]:
    return Column(name, Text, primary_key=key, nullable=False)


def _number(name: str) -> Column[int]:
    return Column(name, Integer, primary_key=True, autoincrement=False)


def _table(name: str, *columns: Column[str] | Column[int]) -> Table:
    owner = Column("taxonomy", Text, ForeignKey("taxonomies.name"), primary_key=True)
    return Table(name, metadata, owner, *columns)


taxonomies = Table(
    "taxonomies", metadata, _text("name", key=True), _text("language"), _text("recipe")
)
sources = _table("sources", _number("position"), _text("name"), _text("sha256"))
skills = _table(
    "skills",
    _text("id", key=True),
    _text("label"),
    _text("definition"),
    _text("type"),
    _text("reuse"),
)
occupations = _table(
    "occupations", _text("id", key=True), _text("label"), _text("definition"), _text("isco")
)
groups = _table(
    "concept_groups", _text("id", key=True), _text("label"), _text("definition"), _text("code")
)

# Lists that belong to a skill, an occupation or a group: an owner, a position and a value.
skill_aliases = _table(
    "skill_aliases", _text("skill", key=True), _number("position"), _text("alias")
)
occupation_aliases = _table(
    "occupation_aliases", _text("occupation", key=True), _number("position"), _text("alias")
)
collections = _table(
    "collections", _text("skill", key=True), _number("position"), _text("collection")
)
hierarchy = _table(
    "hierarchy",
    _text("kind", key=True),  # "skill", "occupation" or "group"
    _text("concept", key=True),
    _number("position"),
    _text("broader"),
)
links = _table(
    "links",
    _text("relation", key=True),  # "essential" or "optional"
    _text("occupation", key=True),
    _number("position"),
    _text("skill"),
)

postings = _table(
    "postings", _number("number"), _text("id"), _text("title"), _text("description"), _text("part")
)
tags = _table("tags", _number("posting"), _number("position"), _text("skill"))

# No key ties a definition to its skill: it outlives a build whose sources lack that skill.
definitions = _table(
    "definitions",
    _text("kind", key=True),
    _text("subject", key=True),
    _text("model", key=True),
    _text("prompt", key=True),
    _text("text"),
    Column("seed", BigInteger),
)
