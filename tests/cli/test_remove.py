import shutil

import pytest

from skillsearch.index.generations import locked
from skillsearch.store import Store
from tests import launch


def stored():
    with Store() as store:
        return store.names(), len(store.definitions("esco"))


@pytest.fixture
def folder(esco, home):
    (home / "indexes" / "esco" / "model").mkdir(exist_ok=True)
    return home / "indexes" / "esco"


def test_nothing_goes_without_a_yes(cli, folder):
    for answer in ("n\n", "\n", ""):
        result = cli("remove", "esco", input=answer)
        assert "Remove esco, with its 2 written definitions and trained model?" in result.stderr
        assert (result.exit_code, stored()) == (1, (["esco", "starter"], 2))
    assert "Index esco" in cli("query", "baker").stdout


def test_the_folder_and_the_rows_go_and_other_indexes_stay(cli, folder):
    assert cli("remove", "esco", input="y\n").exit_code == 0
    assert (folder.exists(), stored()) == (False, (["starter"], 0))
    assert "Index starter" in cli("query", "baker").stdout


def test_rows_whose_folder_is_gone_can_be_removed(cli, folder):
    shutil.rmtree(folder)
    assert cli("remove", "esco", "--yes").exit_code == 0
    assert stored() == (["starter"], 0)


def test_of_a_linked_index_only_the_link_goes(cli, home):
    (home / "indexes" / "link").symlink_to(home / "indexes" / "starter")
    assert cli("remove", "link", "--yes").exit_code == 0
    assert not (home / "indexes" / "link").is_symlink()
    assert (home / "indexes" / "starter" / "current").exists()


def test_it_waits_for_a_build(folder):
    with locked("esco"):
        removal = launch.start("remove", "esco", "--yes")
        assert "Waiting for another process" in removal.stderr.readline()
        assert folder.exists()
    removal.communicate()
    assert (removal.returncode, folder.exists()) == (0, False)
