import json
import os
import socket
import subprocess
import sys
import time

import pytest

from skillsearch.batch.cluster import private_cluster
from skillsearch.devices import choose_device

pytestmark = pytest.mark.integration

ROWS = 1_000

# The head has no CPU, so all work is on the node that a line on stdin kills and replaces.
# Its GPU is only declared.
CLUSTER = """
import sys
from ray.cluster_utils import Cluster
cluster = Cluster()
try:
    cluster.add_node(num_cpus=0, include_dashboard=False)
    worker = cluster.add_node(num_cpus=2, num_gpus=1)
    print("address", cluster.address, flush=True)
    for _ in sys.stdin:
        cluster.remove_node(worker, allow_graceful=False)
        print("killed", flush=True)
        worker = cluster.add_node(num_cpus=2)
finally:
    cluster.shutdown()
"""


@pytest.fixture(autouse=True)
def loopback(monkeypatch):
    pytest.importorskip("ray")
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")


@pytest.fixture
def cluster(home, tmp_path, monkeypatch):
    """Two nodes at RAY_ADDRESS. Yields the function that kills the worker."""
    from huggingface_hub.constants import HF_HOME

    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    environment = os.environ | private_cluster(tmp_path) | {"HF_HOME": HF_HOME}
    monkeypatch.setenv("RAY_AUTH_TOKEN", environment["RAY_AUTH_TOKEN"])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], env=environment, **pipes) as process:

        def wait_for(word):
            return next(line for line in process.stdout if line.startswith(word))

        def kill_worker():
            print(file=process.stdin, flush=True)
            wait_for("killed")

        monkeypatch.setenv("RAY_ADDRESS", wait_for("address").split()[1])
        yield kill_worker
        process.communicate()


def assert_same(text, expected):
    for line, other in zip(text.splitlines(), expected.splitlines(), strict=True):
        row, wanted = json.loads(line), json.loads(other)
        scores = [{s["id"]: s["score"] for s in r.pop("skills")} for r in (row, wanted)]
        assert scores[0] == pytest.approx(scores[1], abs=0.001)
        assert row | {"occupations": None} == wanted | {"occupations": None}


def test_a_local_cluster_gives_what_one_process_does(cli, start, jobs):
    process = start(jobs, "-o", "-", "--ray")
    output, errors = process.communicate(timeout=240)
    assert process.returncode == 0, errors
    assert_same(output, cli("annotate", str(jobs), "-o", "-").stdout)


def test_a_run_outlives_a_worker_node(cli, start, cluster, tmp_path):
    source, output = tmp_path / "jobs.csv", tmp_path / "out.jsonl"
    rows = (f"{n},Analyst,You write SQL for {n} clients." for n in range(ROWS))
    source.write_text("\n".join(["id,title,description", *rows]))
    checkpoint = tmp_path / "out.jsonl.partial" / "checkpoint"
    process = start(source, "-o", output, "--ray", "--device", "cpu")
    while process.poll() is None and not checkpoint.exists():
        time.sleep(0.02)
    assert process.poll() is None, process.stderr.read()
    cluster()
    assert json.loads(checkpoint.read_text())["rows"] < ROWS
    printed, errors = process.communicate(timeout=240)
    assert (process.returncode, printed) == (0, ""), errors
    assert_same(output.read_text(), cli("annotate", str(source), "-o", "-").stdout)


def test_an_actors_failure_ends_the_run_with_its_cause(start, cluster, jobs):
    if choose_device("auto") == "cuda":
        pytest.skip("the declared GPU exists")
    process = start(jobs, "-o", "-", "--ray", "--device", "cuda")
    printed, errors = process.communicate(timeout=240)
    assert (process.returncode, printed) == (1, "")
    assert errors.splitlines()[-1].startswith("Error: The Ray job failed: There is no usable GPU")


def test_a_wrong_address_is_refused(cli, jobs, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RAY_ADDRESS", f"127.0.0.1:{deaf.getsockname()[1]}")
        result = cli("annotate", jobs, "-o", "-", "--ray")
    assert result.exit_code == 1
    assert "Nothing answers at RAY_ADDRESS" in result.stderr
