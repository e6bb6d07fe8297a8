"""Failures that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager


class SkillsearchError(Exception):
    """A failure whose message says, in one line, what is wrong and what to do."""


class UnknownIndexError(SkillsearchError):
    """No index has the name or path that was asked for."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import in the block into the command that installs `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SkillsearchError(
            f"{purpose} needs the '{extra}' extra ({error.name} is missing). "
            f'In a clone of skillsearch, run: pip install ".[{extra}]"'
        ) from error
