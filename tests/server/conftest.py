import os
import re
import subprocess
import sys
import threading

import pytest
from fastapi.testclient import TestClient

from skillsearch.server.app import create_app
from skillsearch.server.engines import Engines
from tests.server.chromium import page  # noqa: F401


@pytest.fixture
def make_client(home):
    def make(index=None, **options):
        return TestClient(create_app(Engines(index, "cpu"), **options), "http://localhost")

    return make


@pytest.fixture
def client(make_client):
    with make_client() as client:
        yield client


@pytest.fixture
def build_index(cli, tmp_path):
    """Builds the index `own` from the text of a CSV file."""

    def build(table):
        (tmp_path / "own.csv").write_text(table, encoding="utf-8")
        result = cli("build", "own", "--from", str(tmp_path / "own.csv"))
        assert result.exit_code == 0, result.stderr

    return build


@pytest.fixture
def serve(home):
    """Starts `skillsearch serve` on a free port, and gives its address."""
    servers = []

    def start(*arguments, token=""):
        launcher = [sys.executable, "-c", "from skillsearch.cli import main; main()"]
        server = subprocess.Popen(
            [*launcher, "serve", "--port", "0", *arguments],
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"SKILLSEARCH_TOKEN": token},
        )
        servers.append(server)
        for line in server.stderr:
            print(line, end="")
            if address := re.search(r"http://127\.0\.0\.1:\d+", line):
                # A full pipe would stall the server.
                threading.Thread(target=sys.stdout.writelines, args=[server.stderr]).start()
                return address[0]
        pytest.fail("The server did not start.")

    yield start
    for server in servers:
        server.kill()
        server.wait()
