"""`skillsearch train`."""

from pathlib import Path

import click

from skillsearch.cli.options import device_option


@click.command("train")
@click.argument("name")
@click.option(
    "--valid",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Labelled postings to stop early on and to fit the ranking on.  [default: the "
    "validation part of --split, else a fold of the index's own]",
)
@device_option
def command(name: str, valid: Path | None, device: str) -> None:
    """Train the classifier of the index NAME on its postings or occupations.

    The same command resumes a run that was stopped.
    """
    from skillsearch.train import train

    index, recall = train(name, valid=valid, device=device)
    click.echo(
        f"Trained {name} ({index.manifest.build}). "
        f"The classifier alone has a Recall@10 of {recall:.3f} on validation."
    )
