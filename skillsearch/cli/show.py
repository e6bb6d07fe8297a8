"""`skillsearch show`."""

import json
from typing import Any

import click
from rich.table import Column, Table

from skillsearch.cli.options import format_option, index_option
from skillsearch.cli.terminal import console, printable

_MOST_LISTED = 60  # in a row of the table
_HEADINGS = {"id": "ID", "isco": "ISCO", "reuse": "Reuse level", "path": "Hierarchy"}


@click.command("show")
@click.argument("name", default="")
@index_option
@format_option
def command(name: str, index: str | None, form: str) -> None:
    """Show an index, a skill or an occupation.

    NAME is an index's name or path, or an id, label or alias in the index. With -i it is always
    the latter. Without NAME, the index is shown.
    """
    from skillsearch.cli.entries import concept_entry, index_entry
    from skillsearch.index.folder import index_names, is_index
    from skillsearch.starter import open_index

    if name and not index and (name in index_names() or is_index(name)):
        index, name = name, ""
    opened = open_index(index)
    entry = concept_entry(opened, name) if name.strip() else index_entry(opened)
    if form == "json":
        click.echo(json.dumps(entry, indent=2))
        return
    table = Table(
        Column(style="bold"), Column(overflow="fold"), box=None, pad_edge=False, show_header=False
    )
    for key, value in _rows(entry).items():
        if lines := _lines(key, value):
            heading = _HEADINGS.get(key, key.replace("_", " ").capitalize())
            table.add_row(printable(heading), "\n".join(map(printable, lines)))
    console().print(table)


def _rows(entry: dict[str, Any]) -> dict[str, Any]:
    """The entry's fields, in the order of the table."""
    rest = dict(entry)
    kind = rest.pop("kind")
    if kind != "index":
        return {kind: rest.pop("label"), "definition": rest.pop("definition")} | rest
    del rest["format"]
    encoder = rest.pop("recipe")["encoder"]
    return {kind: rest.pop("name"), **rest.pop("counts"), "encoder": encoder} | rest


def _lines(key: str, value: Any) -> list[str]:
    if not value:
        return []
    if key == "path":
        return [" > ".join(value)]
    if key == "sources":
        return [f"{source['name']} (sha256 {source['sha256'][:12]})" for source in value]
    if key == "written_definitions":
        return [f"{d['text']} ({_author(d)})" for d in value]
    if isinstance(value, list | tuple):
        names = [item["label"] if isinstance(item, dict) else item for item in value]
        hidden = len(names) - _MOST_LISTED
        more = [f"and {hidden:,} more, which --format json lists"] if hidden > 0 else []
        return ["; ".join(names[:_MOST_LISTED] + more)]
    return [f"{value:,}" if isinstance(value, int) else str(value)]


def _author(definition: dict[str, Any]) -> str:
    return ", ".join(filter(None, (definition["model"], definition["prompt"]))) or "imported"
