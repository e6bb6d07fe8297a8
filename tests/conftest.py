"""Every test runs on real parts, in a home folder of its own."""

import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import skillsearch
from skillsearch.cli import main
from tests.postings import labelled_postings, write_postings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SKILLSEARCH_DB", raising=False)
        patch.delenv("SKILLSEARCH_INDEX", raising=False)
        patch.setenv("SKILLSEARCH_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def starter_home(tmp_path_factory, _own_environment):
    """A home in which `starter` has built itself. Tests work on copies."""
    folder = tmp_path_factory.mktemp("starter")
    if cached := os.environ.get("SKILLSEARCH_TEST_VECTORS"):  # saves embedding the catalogue
        shutil.copytree(cached, folder / "cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKILLSEARCH_HOME", str(folder))
        skillsearch.open("starter")
    return folder


@pytest.fixture(scope="session")
def engine(starter_home):
    return skillsearch.open(starter_home / "indexes" / "starter")


@pytest.fixture
def home(starter_home, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home") / "skillsearch"
    shutil.copytree(starter_home, folder)
    monkeypatch.setenv("SKILLSEARCH_HOME", str(folder))
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def cli(home):
    def run(*arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("SKILLSEARCH_DATA"):
        pytest.skip("SKILLSEARCH_DATA does not name the folder of public data")
    return Path(os.environ["SKILLSEARCH_DATA"])


@pytest.fixture(scope="session")
def tagged_home(starter_home, tmp_path_factory):
    """A home that also has `tagged`, an index of labelled postings, and `test.jsonl` for it."""
    from skillsearch.building import build

    folder = tmp_path_factory.mktemp("tagged") / "skillsearch"
    shutil.copytree(starter_home, folder)
    write_postings(folder / "test.jsonl", labelled_postings(120, seed=1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKILLSEARCH_HOME", str(folder))
        build("tagged", postings=[write_postings(folder / "train.jsonl", labelled_postings(480))])
    return folder


@pytest.fixture
def tagged(tagged_home, home):
    """Makes `home` a copy of `tagged_home`, and returns the path of the test postings."""
    shutil.rmtree(home)
    shutil.copytree(tagged_home, home)
    return home / "test.jsonl"
