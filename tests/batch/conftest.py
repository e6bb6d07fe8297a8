import csv
import itertools
import subprocess
import sys

import pytest


@pytest.fixture
def jobs(tmp_path):
    """150 postings: two whole batches and a short one, with an empty row and a bad one."""
    titles = ["Data engineer", "Nurse", "Chef", "Accountant", "Warehouse operative"]
    texts = ["You write SQL and Python.", "Experience with Excel.", "You plan budgets."]
    postings = itertools.cycle(itertools.product(titles, texts))
    rows = [[f"{number:03}", *next(postings)] for number in range(150)]
    rows[5][1:] = ["", ""]
    rows[70].append("a cell too many")
    with (tmp_path / "jobs.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "title", "description"], *rows])
    return tmp_path / "jobs.csv"


@pytest.fixture
def start(home):
    """Start `skillsearch annotate` as a process, which first runs the code in `before`."""

    processes = []

    def start(*arguments, before=""):
        code = f"{before}\nfrom skillsearch.cli import main\nmain()"
        command = [sys.executable, "-c", code, "annotate", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen(command, **pipes))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()
