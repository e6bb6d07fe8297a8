"""Both back ends with a real model, SmolLM2-135M-Instruct."""

import json
import os
import re
import shutil
import socket
import subprocess
import time

import httpx
import pytest

pytestmark = [pytest.mark.integration, pytest.mark.usefixtures("kitchen")]

KEY = "key-of-the-test-server"


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    pytest.importorskip("gguf", reason="needs the 'dev' extra")
    from tests.definitions.smollm import convert

    return convert(tmp_path_factory.mktemp("model") / "SmolLM2-135M-Instruct.gguf")


@pytest.fixture(scope="module")
def llama_server(request):
    program = os.environ.get("SKILLSEARCH_LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        pytest.skip("needs llama-server on PATH or in SKILLSEARCH_LLAMA_SERVER")
    model = request.getfixturevalue("model_file")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --api-key {KEY} -np 3 -c 2048 -t 1"
    with subprocess.Popen([program, "-m", model, *options.split()]) as process:
        try:
            while not is_healthy(port):
                assert process.poll() is None, "llama-server ended"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()


def is_healthy(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health").is_success
    except httpx.TransportError:
        return False


def define_and_query(cli, spec, *options):
    result = cli("define", "kitchen", "--model", spec, *options)
    assert result.exit_code == 0, result.stderr
    lines = [json.loads(line) for line in cli("export", "kitchen").stdout.splitlines()]
    assert {line["model"] for line in lines} == {"SmolLM2-135M-Instruct"}
    # Nonsense, as from a bad conversion or chat template, would not be on the subject.
    hygiene = [line["definition"] for line in lines if line["skill"] == "k2"]
    assert all(re.search("(?i)food|hygien|clean", text) for text in hygiene)

    result = cli("query", "pastry chef", "-i", "kitchen", "--define")
    assert result.exit_code == 0, result.stderr
    assert "Defining titles with" in result.stderr
    assert "no definition" not in result.stderr
    return sorted((line["skill"], line["prompt"]) for line in lines)


def test_llama_cpp_python_defines_in_both_styles(cli, model_file):
    pytest.importorskip("llama_cpp", reason="needs the 'llm' extra")
    options = "--prompt", "plain", "--prompt", "styled", "--limit", "2"
    defined = define_and_query(cli, str(model_file), *options)
    assert defined == [("k2", "plain"), ("k2", "styled"), ("k3", "plain"), ("k3", "styled")]


def test_a_file_that_is_no_model_is_explained(cli, tmp_path):
    pytest.importorskip("llama_cpp", reason="needs the 'llm' extra")
    (tmp_path / "page.gguf").write_text("<html>Please log in</html>")
    result = cli("define", "kitchen", "--model", str(tmp_path / "page.gguf"))
    assert (result.exit_code, "whole GGUF file" in result.stderr) == (1, True)


def test_llama_server_defines_once_it_has_its_key(cli, llama_server, monkeypatch):
    spec = f"{llama_server}#SmolLM2-135M-Instruct"
    monkeypatch.setenv("SKILLSEARCH_API_KEY", "a-wrong-key")
    assert "Set SKILLSEARCH_API_KEY" in cli("define", "kitchen", "--model", spec).stderr
    monkeypatch.setenv("SKILLSEARCH_API_KEY", KEY)
    assert define_and_query(cli, spec) == [("k1", "styled"), ("k2", "styled"), ("k3", "styled")]
