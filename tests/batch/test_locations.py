import os
import socket
import subprocess
import sys

import pytest

from skillsearch.batch.locations import shown


def test_an_address_is_shown_without_its_secrets():
    assert shown("s3://key:se/cret@bucket/a.csv?token=x") == "s3://bucket/a.csv"


@pytest.fixture
def s3(monkeypatch):
    """A client of an S3 server on loopback, and the options that point an address at it."""
    pytest.importorskip("moto")
    import boto3

    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "test")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr if "Running on" in line)
            client = boto3.client("s3", "us-east-1", endpoint_url=f"http://127.0.0.1:{port}")
            yield client, f"?region=us-east-1&scheme=http&endpoint_override=127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.mark.integration
def test_from_and_to_an_object_store(cli, start, s3, jobs):
    client, options = s3
    client.create_bucket(Bucket="ads")
    client.put_object(Bucket="ads", Key="in/jobs.csv", Body=jobs.read_bytes())

    def run(source, output):
        process = start(f"s3://{source}{options}", "-o", f"s3://{output}{options}")
        return process.communicate()[1]

    assert "Wrote 150 rows to s3://ads/out.jsonl" in run("ads/in/", "ads/out.jsonl")
    written = client.get_object(Bucket="ads", Key="out.jsonl")["Body"].read().decode()
    local = cli("annotate", str(jobs), "-o", "-").stdout
    assert written == local.replace(str(jobs), "s3://ads/in/jobs.csv")
    assert "the input" in run("ads/in/jobs.csv", "ads/in/jobs.csv")
    assert "no such object" in run("ads/typo.csv", "ads/out.jsonl")
    assert "no such bucket" in run("ads/in/jobs.csv", "typo/out.jsonl")
