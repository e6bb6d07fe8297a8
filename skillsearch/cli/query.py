"""`skillsearch query`."""

import sys
from pathlib import Path
from typing import Any

import click

from skillsearch.cli.options import device_option, index_option, selection_options
from skillsearch.errors import SkillsearchError


@click.command("query")
@click.argument("title", default="")
@click.option("-d", "--description", help="A job description: plain text, HTML or Markdown.")
@click.option(
    "-f",
    "--file",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
    help="Read the description from this file, or - for stdin.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv"]),
    default="table",
    show_default=True,
    help="How to print the result.",
)
@click.option(
    "--with",
    "with_",
    multiple=True,
    metavar="SKILL",
    help="A skill that is known already; ranks what is missing. Repeatable.",
)
@click.option("--explain", is_flag=True, help="Show what each signal gave each skill.")
@index_option
@selection_options(top=20)
@device_option
def command(
    title: str,
    description: str | None,
    file: Path | None,
    form: str,
    with_: tuple[str, ...],
    explain: bool,
    index: str | None,
    selection: dict[str, Any],
    device: str,
) -> None:
    """Rank skills for a job title, a description, or both."""
    if file and description is not None:
        raise click.UsageError("Give the description with -d or with -f, not both.")
    description = _read(file) if file else description or ""
    if not (title + description).strip() and not with_:
        raise NothingToRank(
            'There is nothing to rank. Give a title, such as "nurse", or -d TEXT or -f FILE.'
        )

    import skillsearch
    from skillsearch.cli.printing import PRINTERS

    # One posting is answered on the CPU before torch has been imported.
    engine = skillsearch.open(index, device="cpu" if device == "auto" else device)
    result = engine.query(title, description, with_=with_, explain=explain, **selection)
    if result.error:
        raise SkillsearchError(result.error)
    PRINTERS[form](result)


class NothingToRank(click.ClickException):
    exit_code = 2


def _read(file: Path) -> str:
    if str(file) == "-":
        return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    from skillsearch.sources.documents import read_document

    return read_document(file)[1]
