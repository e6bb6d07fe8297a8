"""What all commands share: help, exit codes, and text that stays text."""

import json

import pytest

from skillsearch.cli import main
from skillsearch.devices import choose_device
from tests import launch


@pytest.mark.parametrize("name", main.list_commands(None))
def test_every_command_is_listed_and_has_help(cli, name):
    assert f"\n  {name} " in cli("--help").stdout
    assert cli(name, "-h").stdout.startswith(f"Usage: skillsearch {name}")


def test_help_imports_nothing_heavy():
    heavy = "{'numpy', 'faiss', 'torch', 'sqlalchemy', 'onnxruntime'}"
    check = f"import atexit, sys; atexit.register(lambda: print({heavy} & set(sys.modules)))"
    assert launch.run("--help", before=check).stdout.endswith("set()\n")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["query"], 2, "nothing to rank"),
        (["query", " ", "-d", "\n"], 2, "nothing to rank"),
        (["query", "cook", "-i", "nope"], 1, "There is no index 'nope' (have: starter)"),
        (["query", "cook", "-i", "~no-such-user/index"], 1, "There is no index"),
        (["query", "cook" * 1000], 1, "title"),
        (["show", "-i", "nope"], 1, "There is no index 'nope'"),
        (["show", "x" * 300], 1, "has no skill or occupation"),
        (["remove", "nope", "--yes"], 1, "There is no index 'nope'"),
        (["remove", "..", "--yes"], 1, "cannot name an index"),
    ],
)
def test_a_failure_is_one_line(cli, arguments, status, cause):
    result = cli(*arguments)
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout, cause in line) == (status, "", True), line


@pytest.mark.parametrize(
    "arguments",
    [
        "nope",
        "query cook -k -1",
        "query cook --min-score 2",
        "query -d a -f -",
        "build x --split 8",
    ],
)
def test_wrong_usage_exits_with_2(cli, arguments):
    result = cli(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")


def test_a_home_that_is_a_file_is_named(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SKILLSEARCH_HOME", str(tmp_path / "file"))
    result = cli("-q", "query", "cook")
    [line] = result.stderr.splitlines()
    assert (result.exit_code, str(tmp_path / "file") in line) == (1, True)


def test_markup_and_escape_codes_stay_text(cli, hostile):
    ask = "query", "-d", "You have experience in brazing.", "-i", "own", "--min-score", "0"
    for arguments in (ask, (*ask, "--format", "csv"), ("show", "s1", "-i", "own")):
        assert r"[bold red]welding[/] \x1b]0;title\x07\x1b[2J" in cli(*arguments).stdout
    assert r":fire: \u202eend" in cli("show", "s1", "-i", "own").stdout
    assert r"\x1b[2J" in cli("show", hostile + "s", "-i", "own").stderr
    assert r"\x1b[2J" in cli("query", "cook", "--with", hostile).stderr
    assert ",'=1+1 sums," in cli(*ask, "--format", "csv").stdout
    printed = cli("show", "s1", "-i", "own", "--format", "json").stdout
    assert printed.isascii()
    assert json.loads(printed)["label"] == hostile


def test_auto_says_first_and_once_what_it_chose(cli, tmp_path):
    (path := tmp_path / "jobs.csv").write_text("title,skills\ncook,menus\n")
    for command in (["build", "own", "--postings", path], ["annotate", path, "-o", "-"]):
        said = cli(*command).stderr
        assert said.startswith(f"Device: {choose_device('auto')}, ")
        assert said.count("Device") == 1
        assert "Device" not in cli(*command, "--device", "cpu").stderr + cli("-q", *command).stderr


def test_cuda_without_a_gpu_says_what_is_missing(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for command in (["query", "cook"], ["build", "starter"]):
        result = cli(*command, "--device", "cuda")
        [line] = result.stderr.splitlines()
        assert (result.exit_code, "no NVIDIA driver" in line) == (1, True)
