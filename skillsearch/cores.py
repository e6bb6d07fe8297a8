"""Sharing the CPU's cores: by whole batches, and not inside small matrix products."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")

_lock = threading.Lock()
_limit = ExitStack()
_limited = 0  # how many threads are in `single_threaded`


def cores() -> int:
    """Ray sets OMP_NUM_THREADS to an actor's share of the cores."""
    if (share := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return max(int(share), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def single_threaded() -> Iterator[None]:
    """Keep BLAS and OpenMP to one thread. Their idle threads spin, which tripled a query's cost.

    BLAS's limit is the whole process's, so the last thread to leave lifts it.
    """
    global _limited
    with _lock:
        if not _limited:
            _limit.enter_context(_pools("blas").limit(limits=1))
        _limited += 1
    try:
        with _pools("openmp").limit(limits=1):
            yield
    finally:
        with _lock:
            _limited -= 1
            if not _limited:
                _limit.close()


@cache
def _pools(kind: str) -> Any:
    return ThreadpoolController().select(user_api=kind)


def in_order(
    executor: Executor, work: Callable[[T], R], items: Iterable[T], ahead: int
) -> Generator[R, None, None]:
    """Like `executor.map`, but takes no more than `ahead` items before their turn."""
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(work, item))
            while pending and (len(pending) > ahead or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        executor.shutdown(cancel_futures=True)
