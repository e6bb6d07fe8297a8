"""Connecting to the database and bringing its schema up to date."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from skillsearch.errors import SkillsearchError, needs_extra
from skillsearch.paths import home, shipped

_SECONDS_TO_WAIT_FOR_A_WRITER = 600
_MIGRATION_LOCK = 0x5C111  # Any number, as long as every process uses the same.


def connect() -> Engine:
    """The database, migrated."""
    with database_errors():
        engine = open_database()
        try:
            with engine.begin() as connection:
                _migrate(connection)
        except BaseException:
            engine.dispose()
            raise
    return engine


@contextmanager
def database_errors() -> Iterator[None]:
    """Report a database's failure in one line, without the statement and its values."""
    try:
        yield
    except SQLAlchemyError as error:
        cause = str(getattr(error, "orig", None) or error).strip().splitlines()[0]
        where = "SKILLSEARCH_DB" if os.environ.get("SKILLSEARCH_DB") else home() / "store.db"
        raise SkillsearchError(f"Could not use the store ({where}): {cause}") from error


def open_database() -> Engine:
    """The database at SKILLSEARCH_DB, else the SQLite file in the home folder."""
    url = _url()
    if url.get_backend_name() == "postgresql":
        with needs_extra("postgres", "SKILLSEARCH_DB"):
            # A server may close a connection that sits idle through a build.
            return create_engine(url, pool_pre_ping=True)
    # The driver's own transactions leave out DDL and take the write lock late. Taking it at
    # BEGIN makes migrations atomic, and makes a second process wait instead of fail.
    arguments = {"timeout": _SECONDS_TO_WAIT_FOR_A_WRITER, "isolation_level": None}
    engine = create_engine(url, connect_args=arguments)

    @event.listens_for(engine, "begin")
    def begin(connection: Any) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def migrations(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(shipped("migrations")).replace("%", "%%"))
    return config


def without_nul(value: Any) -> Any:
    """PostgreSQL's text cannot hold U+0000, and its JSON operators fail on it."""
    if isinstance(value, str):
        return value.replace("\x00", "\ufffd")
    if isinstance(value, list):
        return list(map(without_nul, value))
    if isinstance(value, dict):
        return {without_nul(key): without_nul(item) for key, item in value.items()}
    return value


def _url() -> URL:
    if not os.environ.get("SKILLSEARCH_DB"):
        home().mkdir(parents=True, exist_ok=True)
        return URL.create("sqlite", database=str(home() / "store.db"))
    with suppress(ArgumentError, ValueError):  # Their messages may quote the password.
        url = make_url(os.environ["SKILLSEARCH_DB"])
        if url.drivername in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() in ("postgresql", "sqlite"):
            return url
    raise SkillsearchError(
        "SKILLSEARCH_DB is not a URL of PostgreSQL or SQLite. "
        "Set it to postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///PATH."
    )


def _migrate(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
    try:
        command.upgrade(migrations(connection), "head")
    except CommandError as error:
        raise SkillsearchError(
            f"The store was written by a newer skillsearch ({error}). Upgrade skillsearch."
        ) from error
