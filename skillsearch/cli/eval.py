"""`skillsearch eval`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.table import Column, Table

from skillsearch.cli.options import device_option, format_option, index_option
from skillsearch.cli.terminal import console, printable

if TYPE_CHECKING:
    from skillsearch.evaluation.bootstrap import Estimate
    from skillsearch.evaluation.scoring import Evaluation


@click.command("eval")
@click.argument("path", type=click.Path(path_type=Path))
@index_option
@click.option("--ablate", is_flag=True, help="Also score the index with each signal left out.")
@click.option("--title-only", is_flag=True, help="Postings: rank from the title alone.")
@click.option(
    "--given-half",
    is_flag=True,
    help="Postings: give half of each one's tags, as --with does, and score the rest.",
)
@click.option(
    "--run",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="TalentCLEF: write the rankings to this TREC run file.",
)
@format_option
@device_option
def command(
    path: Path,
    index: str | None,
    ablate: bool,
    title_only: bool,
    given_half: bool,
    run: Path | None,
    form: str,
    device: str,
) -> None:
    """Measure an index on labelled data.

    PATH is a TalentCLEF folder, a file of labelled postings or sentences, or a SkillSpan file.
    The words `valid` and `test` name the parts that `build --split` kept out.
    """
    import json

    import msgspec

    import skillsearch
    from skillsearch.evaluation.loading import load_benchmark
    from skillsearch.evaluation.scoring import evaluate
    from skillsearch.evaluation.titles import FILES, QRELS

    if run and not path.is_dir():
        raise click.UsageError("--run is for a TalentCLEF folder.")
    if run and run.resolve() in [(path / name).resolve() for name in FILES]:
        raise click.UsageError("--run would overwrite the data. Name another file.")
    engine = skillsearch.open(index, device=device)
    benchmark = load_benchmark(path, engine.index, title_only=title_only, given_half=given_half)
    if not benchmark.metrics and (ablate or not run):
        raise skillsearch.SkillsearchError(
            f"{path} has no {QRELS} to score against. Add it, or ask only for --run FILE."
        )
    evaluation = evaluate(engine, benchmark, ablate=ablate, device=device, run=run)
    if form == "json":
        click.echo(json.dumps(msgspec.to_builtins(evaluation), indent=2))
    elif benchmark.metrics:
        _print_tables(evaluation, benchmark.headline)


def _print_tables(evaluation: "Evaluation", headline: Sequence[str]) -> None:
    out = console()
    out.print(
        f"Index {printable(evaluation.index)} (build {evaluation.build}, threshold "
        f"{evaluation.threshold:g}) on {evaluation.cases:,} {evaluation.data}\n"
    )
    table = Table("Metric", Column("Value", justify="right"), "95% interval", box=None)
    for name, figure in evaluation.rows[0].metrics.items():
        interval = f"{figure.low:.4f} to {figure.high:.4f}" if figure else ""
        table.add_row(name, _value(figure), interval)
    out.print(table)
    if len(evaluation.rows) > 1:
        table = Table("", *headline, box=None)
        for row in evaluation.rows:
            table.add_row(row.name, *(_compared(row.metrics[name]) for name in headline))
        out.print("", table, "\n* The 95% interval of the change excludes zero.", sep="\n")


def _value(figure: "Estimate | None") -> str:
    return f"{figure.value:.4f}" if figure else "-"


def _compared(figure: "Estimate | None") -> str:
    if not figure or not (change := figure.change):
        return _value(figure)
    return f"{_value(figure)} {change.value:+.4f}{'' if change.low <= 0 <= change.high else '*'}"
