import subprocess
import sys

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from skillsearch.errors import SkillsearchError
from skillsearch.store import Store, annotations, schema
from skillsearch.store.database import migrations, open_database

REVISIONS = sorted(s.revision for s in ScriptDirectory.from_config(migrations()).walk_revisions())

# Waits with its imports done, so that all processes reach the empty database together.
OPEN = """
from skillsearch.store import Store
print(flush=True)
input()
with Store() as store:
    print(store.names())
"""


def test_the_migrations_make_the_schema(store):
    assert annotations.postings in schema.metadata.sorted_tables
    with store.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
        for table in schema.metadata.sorted_tables:  # Alembic does not compare primary keys.
            key = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


@pytest.mark.parametrize("stop", REVISIONS)
def test_a_store_of_any_release_is_upgraded_with_its_rows(database, stop):
    engine = open_database()
    for revision in REVISIONS[: REVISIONS.index(stop) + 1]:
        with engine.begin() as connection:
            command.upgrade(migrations(connection), revision)
            assert MigrationContext.configure(connection).get_current_revision() == revision
            if revision == REVISIONS[0]:
                connection.execute(text("INSERT INTO taxonomies VALUES ('old', 'en', '')"))
                connection.execute(text("INSERT INTO skills VALUES ('old', 'a', 'A', '', '', '')"))
    engine.dispose()
    with Store() as store, store.engine.connect() as connection:
        assert [skill.label for skill in store.taxonomy("old").skills] == ["A"]
        assert MigrationContext.configure(connection).get_current_revision() == REVISIONS[-1]


def test_a_store_from_a_newer_release_is_refused(store):
    with store.transaction() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SkillsearchError, match=r"newer skillsearch.*Upgrade"):
        Store()


def test_a_migration_that_fails_leaves_nothing_behind(database):
    engine = open_database()
    with engine.begin() as connection:
        connection.execute(text("CREATE TABLE postings (mine TEXT)"))
    with pytest.raises(SkillsearchError, match=r"postings.* already exists"):
        Store()
    assert inspect(engine).get_table_names() == ["postings"]
    engine.dispose()


def test_two_processes_can_migrate_at_once(database):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", OPEN], **pipes) for _ in range(2)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    assert [process.communicate()[0] for process in processes] == ["[]\n", "[]\n"]


@pytest.mark.parametrize(
    "url",
    [
        "me:secret",
        "postgresql://me:secret@/db?host={folder}",
        "postgresql://me:secret",
        "mysql://me:secret@/db?unix_socket={folder}/none",
        "sqlite:///{folder}/no/such/folder.db",
    ],
)
def test_an_unusable_url_is_one_line_without_its_password(url, tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSEARCH_DB", url.format(folder=tmp_path))
    with pytest.raises(SkillsearchError, match="SKILLSEARCH_DB") as raised:
        Store()
    assert "secret" not in str(raised.value).replace(str(tmp_path), "")
    assert "\n" not in str(raised.value)
