import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from skillsearch.index.folder import index_names, locate
from skillsearch.index.generations import locked, new_generation


@pytest.fixture(autouse=True)
def _empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSEARCH_HOME", str(tmp_path))


def publish(text, then=lambda: None):
    with locked("own"), new_generation("own") as folder:
        (folder / "file").write_text(text)
        then()
    return folder


def current():
    return (locate("own") / "file").read_text()


def interrupt():
    raise KeyboardInterrupt


def test_a_generation_answers_only_once_it_is_whole():
    publish("old")
    meanwhile = []
    publish("new", then=lambda: meanwhile.append(current()))
    assert (meanwhile, current()) == (["old"], "new")


def test_an_interrupted_first_build_makes_no_index():
    with pytest.raises(KeyboardInterrupt):
        publish("half", then=interrupt)
    assert index_names() == ["starter"]


def test_one_earlier_generation_is_kept_for_readers():
    folders = [publish(text) for text in "abc"]
    assert [folder.exists() for folder in folders] == [False, True, True]


def test_the_lock_keeps_other_threads_out_but_not_its_holder():
    alone = threading.Lock()

    def work():
        with locked("own"), locked("own"):
            assert alone.acquire(blocking=False)
            publish("text")
            alone.release()

    with ThreadPoolExecutor(4) as pool:
        for future in [pool.submit(work) for _ in range(8)]:
            future.result()
