"""Installing without extras, and asking from outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from skillsearch.sources.catalogue import read_catalogue

pytestmark = pytest.mark.integration

CHECKOUT = Path(__file__).parents[1]


def run(*command, cwd):
    # With a hook's GIT_DIR or a PYTHONPATH, commands would reach the checkout.
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "PYTHONPATH"))}
    return subprocess.check_output(command, cwd=cwd, env=clean, text=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    if not (CHECKOUT / ".git").exists():
        pytest.skip("needs a git checkout")
    folder = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "--cached", "-o", "--exclude-standard", cwd=CHECKOUT)
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    anyone = "-c user.name=test -c user.email=test@example.org -c commit.gpgsign=false"
    for arguments in ("init -q", "add .", f"{anyone} commit -qm test"):
        run("git", *arguments.split(), cwd=folder)
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder, cwd=folder)
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_plain_install_answers(source, repository, venv, tmp_path, monkeypatch):
    pip, skillsearch = venv / "bin" / "pip", venv / "bin" / "skillsearch"
    target = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(pip, "wheel", "-q", "--no-deps", repository, cwd=tmp_path)
        [target] = tmp_path.glob("*.whl")
    run(pip, "uninstall", "-q", "-y", "skillsearch", cwd=tmp_path)
    run(pip, "install", "-q", "--no-compile", "-c", CHECKOUT / "constraints.txt", target, cwd=venv)

    monkeypatch.setenv("SKILLSEARCH_HOME", str(tmp_path / "home"))
    printed = run(skillsearch, "query", "registered nurse", "--format", "json", cwd=tmp_path)
    result = json.loads(printed)
    assert (result["index"], result["occupations"][0]["label"]) == ("starter", "registered nurse")
    [nurse] = (job for job in read_catalogue().occupations if job.id == "registered nurse")
    assert {skill["id"] for skill in result["skills"][:5]} <= {*nurse.essential, *nurse.optional}
    assert "doctor" in run(skillsearch, "--help", cwd=tmp_path)  # which imports every command

    [packages] = venv.glob("lib/*/site-packages")
    names = {path.name for path in packages.iterdir()}
    assert not names & {"torch", "indexes", "migrations", "tests", "cli.py"}
    places = {"skillsearch": "", "indexes": "indexes", "migrations": "migrations"}
    left_out = [
        path
        for top, place in places.items()
        for path in (repository / top).rglob("*.*")
        if not (packages / "skillsearch" / place / path.relative_to(repository / top)).exists()
    ]
    assert left_out == []
