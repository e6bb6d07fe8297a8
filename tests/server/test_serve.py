import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import skillsearch


def test_a_port_in_use_gets_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", str(taken.getsockname()[1]))
    assert result.exit_code == 1
    assert "Change --port" in result.stderr


@pytest.mark.integration
def test_concurrent_clients_get_the_answers_of_the_library(serve):
    titles = [f"{level} {job}" for level in ("junior", "head") for job in ("cook", "nurse")] * 4
    with httpx.Client(base_url=serve(), timeout=60) as client, ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda t: client.post("/v1/query", json={"title": t}), titles))
    engine = skillsearch.open()
    assert [a.json() for a in answers] == [engine.query(title=t).to_dict() for t in titles]


@pytest.mark.integration
def test_schemathesis_finds_no_server_error_and_no_untruth_in_the_spec(serve, tmp_path):
    pytest.importorskip("schemathesis")
    checks = [
        "not_a_server_error",
        "status_code_conformance",
        "content_type_conformance",
        "response_schema_conformance",
        "negative_data_rejection",
    ]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{serve()}/openapi.json"]
    options = ["--checks", ",".join(checks), "--max-examples", "25", "--seed", "1"]
    phases = ["--phases", "examples,coverage,fuzzing"]
    run = subprocess.run(command + options + phases, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
