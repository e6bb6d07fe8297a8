"""What `--define` keeps on this machine: titles' definitions, and where each model is."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import msgspec
from msgspec.structs import replace

from skillsearch.definitions.configurations import Configuration
from skillsearch.definitions.prompts import conversation
from skillsearch.definitions.specs import Spec
from skillsearch.errors import SkillsearchError
from skillsearch.paths import home
from skillsearch.taxonomy import Definition

_SCHEMA = """
CREATE TABLE IF NOT EXISTS models (name TEXT PRIMARY KEY, spec TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS titles (
    settings TEXT, title TEXT, text TEXT NOT NULL, seed INTEGER, PRIMARY KEY (settings, title)
);
"""


def remember_model(spec: Spec) -> None:
    with _database() as database:
        database.execute("REPLACE INTO models VALUES (?, ?)", (spec.name, spec.text))


def remembered_models() -> dict[str, str]:
    """The SPEC with which `define` last used each model, by its name."""
    with _database() as database:
        return dict(database.execute("SELECT name, spec FROM models"))


def cache_title(configuration: Configuration, definition: Definition) -> None:
    row = (_settings(configuration), definition.subject, definition.text, definition.seed)
    with _database() as database:
        database.execute("REPLACE INTO titles VALUES (?, ?, ?, ?)", row)


def cached_titles(configuration: Configuration, keys: Iterable[str]) -> dict[str, Definition]:
    query = "SELECT text, seed FROM titles WHERE settings = ? AND title = ?"
    settings = _settings(configuration)
    with _database() as database:
        return {
            key: Definition("title", key, text, *configuration.key, seed)
            for key in keys
            for text, seed in database.execute(query, (settings, key))
        }


def _settings(configuration: Configuration) -> str:
    """Changes with the prompt's words and the sampling, but not with the model's whereabouts."""
    definer = replace(configuration.definer, model=configuration.spec.name)
    settings = msgspec.json.encode([definer, conversation(configuration.prompt, "title", "")])
    return hashlib.blake2b(settings, digest_size=8).hexdigest()


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """A connection for one use, so that any thread or process may call."""
    path = home() / "title-definitions.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.executescript(_SCHEMA)
            yield database
    except sqlite3.Error as error:
        raise SkillsearchError(
            f"The cache {path} cannot be used ({error}). Make it writable, or delete it."
        ) from error
