"""Annotated postings, with their skills and occupations."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _create(
        "annotated_postings",
        ["posting"],
        sa.Column("id", sa.Text),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("warnings", sa.JSON, nullable=False),
        sa.Column("index_name", sa.Text, nullable=False),
        sa.Column("build", sa.Text, nullable=False),
        sa.Column("input", sa.JSON, nullable=False),
    )
    _create(
        "annotated_skills",
        ["posting", "rank"],
        sa.Column("skill_id", sa.Text, nullable=False),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("score", sa.Double, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("evidence", sa.JSON, nullable=False),
        sa.Column("reason", sa.Text),
    )
    op.create_index("annotated_skills_by_skill", "annotated_skills", ["run", "skill_id"])
    _create(
        "annotated_occupations",
        ["posting", "rank"],
        sa.Column("occupation_id", sa.Text, nullable=False),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("isco", sa.Text),
        sa.Column("score", sa.Double, nullable=False),
    )


def _create(table: str, numbers: list[str], *columns: sa.Column[Any]) -> None:
    op.create_table(
        table,
        sa.Column("run", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Integer, primary_key=True, autoincrement=False) for name in numbers),
        *columns,
    )
