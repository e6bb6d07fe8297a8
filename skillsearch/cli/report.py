"""`skillsearch report`"""

from pathlib import Path

import click

from skillsearch.progress import log


@click.command("report")
@click.argument(
    "annotations",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The HTML file to write.",
)
@click.option(
    "--by",
    metavar="COLUMN",
    multiple=True,
    help="Also show skills by this column; dates are grouped by month. May be repeated.",
)
@click.option(
    "--kind",
    type=click.Choice(["all", "stated", "inferred"]),
    default="stated",
    show_default=True,
    help="The skills to count.",
)
@click.option("--unique", is_flag=True, help="Count a reposted advert once.")
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy", "ymd"]),
    help="How to read a date such as 01/02/2024.",
)
@click.option(
    "-i",
    "--index",
    metavar="NAME|PATH",
    help="Where to look up digital and green skills.  [default: the annotations' index]",
)
def command(
    annotations: tuple[Path, ...],
    output: Path,
    by: tuple[str, ...],
    kind: str,
    unique: bool,
    date_order: str | None,
    index: str | None,
) -> None:
    """Chart the skills in files that `annotate` wrote, as one HTML file."""
    from skillsearch.report.document import render_report

    # This also keeps a slip from replacing postings or annotations.
    if output.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("give a file ending in .html", param_hint="-o")
    page = render_report(
        annotations, kind=kind, by=by, unique=unique, date_order=date_order, index=index
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(page, encoding="utf-8", errors="replace")
    log.info("Wrote %s.", output)
