"""Annotating on all the cores of this machine."""

import functools
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import skillsearch
from skillsearch.batch.annotation import Annotation, Entry, Options, annotate
from skillsearch.cores import cores, in_order
from skillsearch.errors import SkillsearchError
from skillsearch.recipe import STATIC_ENCODER

if TYPE_CHECKING:
    from skillsearch.engine import Engine

_FEWEST_ROWS = 500  # that pay for starting processes
_MOST_PROCESSES = 8  # Each holds the index.
_CORES_FOR_A_TRANSFORMER = 3  # that one interpreter can keep busy


def annotate_here(
    engine: "Engine", batches: Iterable[list[Entry]], selection: Options, rows: int
) -> Iterator[list[Annotation]]:
    """Threads share the index and the sentence cache, but not the interpreter's time. Where that
    is the limit, processes do the work."""
    is_static = engine.index.manifest.recipe.encoder == STATIC_ENCODER
    processes = min(cores() // (1 if is_static else _CORES_FOR_A_TRANSFORMER), _MOST_PROCESSES)
    if processes < 2 or rows < _FEWEST_ROWS or engine.device != "cpu" or selection.get("define"):
        work = functools.partial(annotate, engine, selection=selection)
        yield from in_order(ThreadPoolExecutor(2), work, batches, ahead=2)
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(processes, context, _start, (cores() // processes,))
    work = functools.partial(_annotate, engine.index.folder, selection)
    try:
        yield from in_order(pool, work, batches, ahead=2 * processes)
    except BrokenExecutor as error:
        raise SkillsearchError("A worker process was killed, perhaps for memory.") from error


def _start(threads: int) -> None:
    os.environ["OMP_NUM_THREADS"] = str(threads)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent says what Ctrl-C has kept.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _annotate(index: Path, selection: Options, entries: list[Entry]) -> list[Annotation]:
    return annotate(_engine(index), entries, selection)


@functools.cache
def _engine(index: Path) -> "Engine":
    return skillsearch.open(index, device="cpu")
