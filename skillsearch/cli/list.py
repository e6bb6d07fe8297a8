"""`skillsearch list`."""

import json
from typing import Any

import click
from rich.table import Column, Table

from skillsearch.cli.options import format_option
from skillsearch.cli.terminal import console, printable
from skillsearch.errors import SkillsearchError, UnknownIndexError

_COUNTS = ("skills", "occupations", "postings", "definitions")


@click.command("list")
@format_option
def command(form: str) -> None:
    """List the indexes. A star marks the default one."""
    from skillsearch.index.folder import default_name, index_names

    entries: list[dict[str, Any]] = [
        {"name": name, "default": name == default_name()} | _state(name) for name in index_names()
    ]
    if form == "json":
        click.echo(json.dumps(entries, indent=2))
        return
    counted = (Column(what.capitalize(), justify="right") for what in _COUNTS)
    table = Table(Column("  Name", overflow="fold"), *counted, "Built", box=None, pad_edge=False)
    for entry in entries:
        counts = (f"{entry['counts'][what]:,}" if "counts" in entry else "" for what in _COUNTS)
        built = entry["created"][:10] if entry["status"] == "ok" else entry["status"]
        name = ("* " if entry["default"] else "  ") + printable(entry["name"])
        table.add_row(name, *counts, printable(built))
    console().print(table)
    for entry in entries:
        if "error" in entry:
            click.echo(printable(f"Warning: {entry['error']}"), err=True)


def _state(name: str) -> dict[str, Any]:
    from skillsearch.index.folder import Index, locate

    try:
        manifest = Index(locate(name)).manifest
    except UnknownIndexError:  # `starter`, before its first use
        return {"status": "not built"}
    except SkillsearchError as error:
        return {"status": "unreadable", "error": str(error)}
    counts = dict.fromkeys(_COUNTS, 0) | manifest.counts
    return {"status": "ok", "build": manifest.build, "created": manifest.created, "counts": counts}
