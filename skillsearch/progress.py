"""Progress of long steps, on stderr. Silent unless the `skillsearch` logger shows INFO."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

log = logging.getLogger("skillsearch")

_SECONDS_BETWEEN_LOG_LINES = 15

Advance = Callable[[int], None]


@contextmanager
def progress(step: str, total: int | None, done: int = 0) -> Iterator[Advance]:
    """Yield a function that adds finished items: a bar on a terminal, else a line now and then."""
    if not log.isEnabledFor(logging.INFO) or total == done:
        yield lambda count: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    console = Console(stderr=True)
    columns = TextColumn(step, markup=False), BarColumn(), TextColumn("{task.fields[status]}")
    start = logged = time.monotonic()
    first = done

    def advance(count: int) -> None:
        nonlocal done, logged
        done += count
        now = time.monotonic()
        status = _status(done, total, rate=(done - first) / max(now - start, 1e-6))
        bar.update(task, completed=done, status=status)
        if not console.is_terminal and now - logged >= _SECONDS_BETWEEN_LOG_LINES:
            logged = now
            log.info("%s: %s", step, status)

    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(step, total=total, completed=done, status="")
    if console.is_terminal:
        with bar:
            yield advance
    else:
        yield advance


def _status(done: int, total: int | None, rate: float) -> str:
    if total is None or not rate:
        return f"{done:,} done, {rate:,.1f}/s"
    left = timedelta(seconds=round(max(total - done, 0) / rate))
    return f"{done:,} of {total:,}, {rate:,.1f}/s, {left} left"
