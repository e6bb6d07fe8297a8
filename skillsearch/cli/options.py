"""Options that several commands share."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from skillsearch.cli.terminal import preface
from skillsearch.devices import describe_auto

Command = Callable[..., None]

index_option = click.option(
    "-i",
    "--index",
    metavar="NAME|PATH",
    help="The index to ask.  [default: SKILLSEARCH_INDEX, else esco once built, else starter]",
)

format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json"]),
    default="table",
    show_default=True,
    help="How to print it.",
)


def device_option(command: Command) -> Command:
    """Add --device. Where `auto` may choose this machine's GPU, say what it chose."""

    @click.option(
        "--device",
        type=click.Choice(["auto", "cpu", "cuda"]),
        default="auto",
        show_default=True,
        help="Where to compute.",
    )
    @functools.wraps(command)
    def announcing(**arguments: Any) -> None:
        # One query is quicker on the CPU, and under Ray the cluster's resources decide.
        is_bulk = click.get_current_context().command.name != "query" and not arguments.get("ray")
        chooses = is_bulk and arguments["device"] == "auto"
        with preface(f"Device: {describe_auto()}.") if chooses else nullcontext():
            command(**arguments)

    return announcing


def selection_options(top: int) -> Callable[[Command], Command]:
    """Add the options that select skills, passed as `selection`: keywords for the engine."""
    options = [
        click.option(
            "-k",
            "--top",
            type=click.IntRange(min=0),
            default=top,
            show_default=True,
            help="The most skills for a posting; 0 is no limit.",
        ),
        click.option(
            "--min-score",
            type=click.FloatRange(0, 1),
            help="The lowest score; 0 gives the plain ranking.  [default: the index's threshold]",
        ),
        click.option(
            "--kind",
            type=click.Choice(["all", "stated", "inferred"]),
            default="all",
            show_default=True,
            help="Skills that the text states, skills that it implies, or both.",
        ),
        click.option(
            "--only",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="Consider only the skills in this file: ids or labels, one a line.",
        ),
        click.option("--define", is_flag=True, help="Have an LLM define each title first."),
    ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_selection(**arguments: Any) -> None:
            names = "top", "min_score", "kind", "only", "define"
            selection = {name: arguments.pop(name) for name in names}
            if selection["only"]:
                from skillsearch.sources.decoding import read_lines

                selection["only"] = read_lines(selection["only"])
            command(selection=selection, **arguments)

        decorated: Command = with_selection
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate
