import json
import signal
import subprocess
import sys
import threading

import pytest

from skillsearch.index.folder import Index, locate

pytestmark = pytest.mark.usefixtures("kitchen")


def indexed():
    return sorted((each.subject, each.prompt) for each in Index(locate("kitchen")).definitions)


def test_the_most_used_skills_are_defined_and_query_goes_on_with_that_model(cli, llm):
    prompts = "--prompt", "plain", "--prompt", "styled"
    result = cli("define", "kitchen", "--model", llm.spec, *prompts, "--limit", "2")
    assert "tiny, plain: 2 written" in result.stdout
    assert indexed() == [("k2", "plain"), ("k2", "styled"), ("k3", "plain"), ("k3", "styled")]

    llm.names.clear()
    for _ in range(2):
        assert cli("query", "pastry chef", "-i", "kitchen", "--define").exit_code == 0
    assert llm.names == ["pastry chef"] * 2  # once for each prompt


def test_definitions_move_to_another_index_with_their_configuration(cli, llm, tmp_path):
    titles, moved = tmp_path / "titles.txt", tmp_path / "moved.jsonl"
    titles.write_text("Pastry Chef\n")
    cli("define", "kitchen", "--model", llm.spec)
    cli("define", "kitchen", "--model", llm.spec, "--titles", str(titles))
    assert cli("export", "kitchen", "-o", str(moved)).exit_code == 0
    assert json.loads(moved.read_text().splitlines()[-1]) == {
        "title": "pastry chef",
        "definition": llm.define("Pastry Chef"),
        "model": "tiny",
        "prompt": "styled",
        "seed": 0,
    }

    cli("build", "other", "--from", str(tmp_path / "skills.csv"))
    assert cli("define", "other", "--import", str(moved)).stdout == "4 imported\n"
    assert cli("export", "other").stdout == moved.read_text()


def test_mistakes_are_explained_and_change_nothing(cli, tmp_path):
    file = tmp_path / "definitions.jsonl"
    file.write_text(text := '{"skill": "baking", "definition": "Making bread."}\n{"skill"\n')
    for arguments, code, message in [
        (["define", "kitchen", "--import", str(file)], 1, "line 2"),
        (["define", "kitchen", "--import", str(file), "--limit", "1"], 2, "cannot go with"),
        (["define", "kitchen", "--model", "absent.gguf"], 1, "no model file"),
        (["define", "pantry", "--model", "absent.gguf"], 1, "skillsearch build pantry"),
        (["export", "pantry"], 1, "skillsearch build pantry"),
        (["export", "kitchen", "-o", str(file)], 1, "no written definitions"),
    ]:
        result = cli(*arguments)
        assert (result.exit_code, message in result.stderr) == (code, True), result.stderr
    assert file.read_text() == text


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_stops_at_once_and_the_next_run_writes_only_the_rest(cli, llm):
    waiting = threading.Event()

    def script(name, body):
        if name == "plating":
            return llm.define(name)
        waiting.set()
        llm.closing.wait()
        return None

    llm.script = script
    arguments = ["define", "kitchen", "--model", llm.spec]
    # A shell's background jobs, and so their children, ignore SIGINT.
    launch = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from skillsearch.cli import main; main()"
    )
    command = [sys.executable, "-c", launch, *arguments, "--concurrency", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert waiting.wait(timeout=120)
        while process.poll() is None and cli("export", "kitchen").exit_code:
            pass  # until "plating" is stored
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in errors) == (1, False)

    llm.script = llm.define
    assert "2 written (0 cleaned), 1 already stored" in cli(*arguments).stdout
    assert len(indexed()) == 3
