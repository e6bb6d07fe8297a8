"""`skillsearch build`."""

import re
from pathlib import Path

import click

from skillsearch.cli.options import device_option
from skillsearch.progress import log

_PATH = click.Path(path_type=Path)


def _shares(ctx: click.Context, param: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    if text and not re.fullmatch(r"[1-9]\d*:\d+:\d+", text):
        raise click.BadParameter("give the shares of train, valid and test, such as 80:10:10")
    return tuple(map(int, text.split(":"))) if text else None


@click.command("build")
@click.argument("name")
@click.option(
    "--from",
    "sources",
    type=_PATH,
    multiple=True,
    help="ESCO's zips or CSVs, a table of skills or a list of names. Repeatable.",
)
@click.option(
    "--postings", type=_PATH, multiple=True, help="Postings with their skills. Repeatable."
)
@click.option(
    "--recipe",
    metavar="NAME|FILE",
    help="A shipped recipe or a TOML file.  [default: the last one]",
)
@click.option(
    "--split",
    metavar="80:10:10",
    callback=_shares,
    help="Keep a validation and a test part of the postings out.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="The seed of --split.")
@click.option("--label-column", help="The column of a skill's name.")
@click.option("--title-column", help="The column of a posting's title.")
@click.option(
    "--text-column", "text_columns", multiple=True, help="A column of its description. Repeatable."
)
@click.option("--skills-column", help="The column of its skills.")
@click.option("--sheet", help="The sheet of a workbook.")
@device_option
def command(
    name: str,
    sources: tuple[Path, ...],
    postings: tuple[Path, ...],
    recipe: str | None,
    split: tuple[int, int, int] | None,
    seed: int,
    label_column: str | None,
    title_column: str | None,
    text_columns: tuple[str, ...],
    skills_column: str | None,
    sheet: str | None,
    device: str,
) -> None:
    """Build the index NAME.

    Sources replace those that NAME had. With none, NAME is built again from the store; a first
    `build esco` or `build mcf` downloads the publisher's file.
    """
    from skillsearch.building import build
    from skillsearch.sources.columns import PostingColumns
    from skillsearch.sources.merge import Reading

    reading = Reading(
        columns=PostingColumns(title=title_column, text=text_columns),
        skills_column=skills_column,
        label_column=label_column,
        sheet=sheet,
        split=split,
        seed=seed,
    )
    index = build(
        name, sources=sources, postings=postings, reading=reading, recipe=recipe, device=device
    )
    counts = ", ".join(
        f"{count:,} {what}" for what, count in index.manifest.counts.items() if count
    )
    click.echo(f"Built {name} ({index.manifest.build}): {counts}.")
    log.info('Try: skillsearch query "project manager" -i %s', name)
