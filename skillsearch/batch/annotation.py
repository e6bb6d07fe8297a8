"""A row on its way through a run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from skillsearch.results import Posting, Result

if TYPE_CHECKING:
    from skillsearch.engine import Engine

Options = Mapping[str, Any]  # keywords for `Engine.annotate`


class Origin(Struct, frozen=True):
    """An input row. `cells` holds JSON's types only, so that it is the same after a resume."""

    row: int  # from 1, across all inputs
    id: str | None
    cells: dict[str, Any]
    id_column: str | None
    text_columns: tuple[str, ...]


class Entry(Struct, frozen=True):
    """A row to annotate. One that could not be read has an `error` and an empty posting."""

    origin: Origin
    posting: Posting
    error: str | None = None


class Annotation(Struct, frozen=True):
    origin: Origin
    result: dict[str, Any]  # `Result.to_dict()`


def annotate(engine: "Engine", entries: Sequence[Entry], selection: Options) -> list[Annotation]:
    """One batch, on this machine or in a Ray actor."""
    results = _results(engine, [entry.posting for entry in entries], selection)
    annotations = []
    for entry, result in zip(entries, results, strict=True):
        if entry.error:
            result = replace(result, status="error", error=entry.error, warnings=())
        elif "\ufffd" in entry.posting.title + entry.posting.description:
            warning = "Some characters could not be decoded. Check the file's encoding."
            result = replace(result, warnings=(*result.warnings, warning))
        annotations.append(Annotation(entry.origin, result.to_dict()))
    return annotations


def _results(engine: "Engine", postings: Sequence[Posting], selection: Options) -> list[Result]:
    """A posting that trips the engine would otherwise stop every resumed run at the same row."""
    try:
        return list(engine.annotate(postings, **selection))
    except (ArithmeticError, LookupError, RecursionError, ValueError) as fault:
        if len(postings) > 1:
            return [_results(engine, [posting], selection)[0] for posting in postings]
        cause = f"{type(fault).__name__}: {fault}"
        error = f"A fault in skillsearch stopped this posting ({cause}). Please report it."
        return [Result(status="error", error=error, index=engine.name, build=engine.build)]
