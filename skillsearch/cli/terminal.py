"""Writing users' text to a terminal, where it must stay text."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from skillsearch.progress import log

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` on one line, with escape codes and other controls spelled out."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], " ".join(text.split()))


def console() -> Console:
    """A console on stdout that reads no markup. A pipe gets room for whole ids."""
    width = None if sys.stdout.isatty() else 120
    return Console(markup=False, emoji=False, highlight=False, width=width)


@contextmanager
def preface(line: str) -> Iterator[None]:
    """Log `line` before anything else that the block logs.

    A terminal gets it at once. Elsewhere it waits for the next line or for success, so that a
    command that refuses its input prints only why.
    """
    waiting = [line]

    def release(record: logging.LogRecord | None = None) -> bool:
        if waiting:
            log.info("%s", waiting.pop())
        return True

    if sys.stderr.isatty():
        release()
    log.addFilter(release)
    try:
        yield
        release()
    finally:
        log.removeFilter(release)


class LogHandler(logging.Handler):
    """Writes to whatever stderr is now, so that lines appear above a progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + printable(record.getMessage()), file=sys.stderr, flush=True)
