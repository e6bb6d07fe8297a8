"""`skillsearch annotate`"""

import sys
from typing import Any

import click

from skillsearch.cli.options import device_option, index_option, selection_options


@click.command("annotate")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUTPUT",
    help="A .jsonl, .csv, .parquet or .xlsx file; store:NAME for the SQL store; - for stdout.",
)
@click.option("--id-column", metavar="C", help="The column of ids.")
@click.option("--title-column", metavar="C", help="The column of job titles.")
@click.option("--text-column", metavar="C", multiple=True, help="A column of text. Repeat to join.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--long", is_flag=True, help="Write a row per posting and skill.")
@click.option("--ray", is_flag=True, help="Run on the Ray cluster at RAY_ADDRESS, or a local one.")
@index_option
@selection_options(top=0)
@device_option
def command(
    inputs: tuple[str, ...],
    output: str,
    id_column: str | None,
    title_column: str | None,
    text_column: tuple[str, ...],
    long: bool,
    **job_options: Any,
) -> None:
    """Rank skills for every posting in files.

    An INPUT is a CSV, TSV, JSON, JSON Lines, Parquet or Excel file, a folder of text, HTML, Word
    or PDF files, an s3:// or gs:// address, or - for stdin. Columns with usual names are found
    without options. If a run is interrupted, the same command resumes it.
    """
    from skillsearch.batch.locations import shown, without_file_scheme
    from skillsearch.batch.outputs import parse_output
    from skillsearch.batch.run import Job, run_to_output, run_to_stream
    from skillsearch.sources.columns import PostingColumns

    output, *sources = map(without_file_scheme, (output, *inputs))
    columns = PostingColumns(id_column, title_column, text_column)
    job = Job(inputs=sources, columns=columns, **job_options)
    if output == "-":
        run_to_stream(job, sys.stdout.buffer, long)
        return
    try:
        target = parse_output(output, long)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="'-o'") from error
    run_to_output(job, target, shown(output))
