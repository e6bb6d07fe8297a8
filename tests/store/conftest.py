"""Each test here runs on SQLite and, under `make test-all`, on a PostgreSQL server of its own."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from skillsearch.store import Store


@pytest.fixture(scope="session")
def postgres():
    """The folder of the server's socket. It has no TCP port."""
    pytest.importorskip("psycopg")
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    pg_ctl = shutil.which("pg_ctl", path=os.pathsep.join([*os.get_exec_path(), *debian]))
    if not pg_ctl:
        pytest.skip("PostgreSQL is not installed (pg_ctl was not found)")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.

    # Not pytest's folder: another user cannot enter it, and a socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="pg-", dir="/tmp") as folder:

        def control(*arguments):
            command = [pg_ctl, "--silent", "--pgdata", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True)

        if user:
            shutil.chown(folder, user)
        control("init", "-o", "--username=test --auth=trust --encoding=UTF8 --no-locale --no-sync")
        control("start", "--log", "log", "-o", f"-F -k {folder} -p 5432 -c listen_addresses=")
        try:
            yield folder
        finally:
            control("stop", "--mode", "immediate")


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.integration)])
def database(request, tmp_path, monkeypatch):
    """The URL of an empty database, which SKILLSEARCH_DB also holds."""
    url = f"sqlite:///{tmp_path / 'test.db'}"
    if request.param == "postgresql":
        url = f"postgresql://test@/postgres?host={request.getfixturevalue('postgres')}&port=5432"
        import psycopg

        with psycopg.connect(url) as connection:
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    monkeypatch.setenv("SKILLSEARCH_DB", url)
    return url


@pytest.fixture
def store(database):
    with Store() as store:
        yield store
