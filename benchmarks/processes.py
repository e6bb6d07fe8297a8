"""Running commands as a user would, with their time and the memory of all their processes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SKILLSEARCH = (sys.executable, "-c", "from skillsearch.cli import main; main()")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of resident memory, summed over processes


def measure(*command: object) -> Cost:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    family, looked = [process], start
    while process.poll() is None:
        with suppress(psutil.Error):
            if time.perf_counter() - looked > 1:
                family, looked = [process, *process.children(recursive=True)], time.perf_counter()
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.02)
    if process.returncode:
        sys.exit(f"This failed: {command}")
    return Cost(time.perf_counter() - start, peak / 1e6)


@contextmanager
def own_home() -> Iterator[Path]:
    """An empty data folder for the commands, so that the user's indexes and caches stay out."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SKILLSEARCH_HOME"] = folder
        os.environ.pop("SKILLSEARCH_DB", None)
        yield Path(folder)


def figures_of(path: Path, index: str) -> dict[str, float]:
    command = [*SKILLSEARCH, "-q", "eval", str(path), "-i", index, "--format", "json"]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    metrics = result["rows"][0]["metrics"]
    return {"cases": result["cases"]} | {name: round(e["value"], 3) for name, e in metrics.items()}
