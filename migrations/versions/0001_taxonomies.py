"""Taxonomies, labelled postings and definitions."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

# For each table, the columns of its key (after `taxonomy`) and its other columns.
_TABLES = {
    "sources": (["position"], ["name", "sha256"]),
    "skills": (["id"], ["label", "definition", "type", "reuse"]),
    "occupations": (["id"], ["label", "definition", "isco"]),
    "concept_groups": (["id"], ["label", "definition", "code"]),
    "skill_aliases": (["skill", "position"], ["alias"]),
    "occupation_aliases": (["occupation", "position"], ["alias"]),
    "collections": (["skill", "position"], ["collection"]),
    "hierarchy": (["kind", "concept", "position"], ["broader"]),
    "links": (["relation", "occupation", "position"], ["skill"]),
    "postings": (["number"], ["id", "title", "description", "part"]),
    "tags": (["posting", "position"], ["skill"]),
    "definitions": (["kind", "subject", "model", "prompt"], ["text", "seed"]),
}
_NUMBERS = {
    "position": sa.Integer,
    "number": sa.Integer,
    "posting": sa.Integer,
    "seed": sa.BigInteger,
}


def upgrade() -> None:
    op.create_table(
        "taxonomies",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("recipe", sa.Text, nullable=False),
    )
    for table, (key, others) in _TABLES.items():
        op.create_table(
            table,
            sa.Column("taxonomy", sa.Text, sa.ForeignKey("taxonomies.name"), nullable=False),
            *(
                sa.Column(name, _NUMBERS.get(name, sa.Text), nullable=name == "seed")
                for name in key + others
            ),
            sa.PrimaryKeyConstraint("taxonomy", *key),
        )
