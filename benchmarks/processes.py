"""Timing a command, with the memory of all its processes."""

import subprocess
import sys
import time
from contextlib import suppress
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
