import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from skillsearch.batch import workers


def test_processes_give_the_same_rows_as_threads(cli, jobs, tmp_path, monkeypatch):
    (tmp_path / "skills.txt").write_text("SQL\nPython\nExcel\nbudgeting\nwound care\ncooking\n")
    assert cli("build", "own", "--from", tmp_path / "skills.txt", "--recipe", "fast").exit_code == 0

    def annotated(name):
        result = cli("annotate", jobs, "-i", "own", "-o", tmp_path / name)
        assert result.exit_code == 0, result.stderr
        return (tmp_path / name).read_text().splitlines()

    submitted = []

    class Pool(ProcessPoolExecutor):
        def submit(self, work, batch):
            submitted.extend(batch)
            return super().submit(work, batch)

    monkeypatch.setattr(workers, "ProcessPoolExecutor", Pool)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    by_threads = annotated("threads.jsonl")
    assert not submitted
    monkeypatch.setattr(workers, "_FEWEST_ROWS", 1)
    assert annotated("processes.jsonl") == by_threads
    assert len(submitted) == len(by_threads) == 150
    assert not multiprocessing.active_children()
