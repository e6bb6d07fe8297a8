from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillsearch.cli.options import device_option
from skillsearch.cli.terminal import printable
from skillsearch.definitions.specs import DEFAULT_CONCURRENCY

if TYPE_CHECKING:
    from skillsearch.index.folder import Index

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("define")
@click.argument("name")
@click.option(
    "--model",
    metavar="SPEC",
    default="",
    help="A GGUF file, a Hugging Face repository (OWNER/NAME[:QUANTISATION]), or an "
    "OpenAI-compatible server (URL#MODEL).  [default: the recipe's]",
)
@click.option(
    "--prompt",
    "prompts",
    metavar="NAME",
    multiple=True,
    help="plain, styled, or one of the recipe's own. Can be repeated.  [default: the recipe's]",
)
@click.option("--titles", type=_FILE, help="Define the job titles in this list or table instead.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help="Only the N most used skills, or most frequent titles.",
)
@click.option("--import", "imported", type=_FILE, help="Read definitions from JSON Lines instead.")
@click.option(
    "--concurrency",
    type=click.IntRange(1, 256),
    default=DEFAULT_CONCURRENCY,
    show_default=True,
    help="How many requests a server gets at once.",
)
@device_option
def command(
    name: str,
    model: str,
    prompts: tuple[str, ...],
    titles: Path | None,
    limit: int | None,
    imported: Path | None,
    concurrency: int,
    device: str,
) -> None:
    """Have an LLM define an index's skills, or job titles.

    Each definition is stored at once, so the same command resumes a run that was stopped.
    A server's key is read from SKILLSEARCH_API_KEY.
    """
    if imported and (model or prompts or titles or limit):
        raise click.UsageError("--import cannot go with --model, --prompt, --titles or --limit.")

    from skillsearch.building import build
    from skillsearch.definitions.configurations import configure
    from skillsearch.definitions.exchange import read_definitions
    from skillsearch.definitions.run import Run
    from skillsearch.definitions.title_files import read_titles
    from skillsearch.starter import open_index
    from skillsearch.store import Store

    index = open_index(name)
    with Store() as store:
        recipe = store.recipe(name)
        if imported:
            definitions = read_definitions(imported, index.find_skill)
            store.add_definitions(name, definitions)
            click.echo(f"{len(definitions):,} imported")
        else:
            names = read_titles(titles) if titles else _by_usage(index)
            names = dict(islice(names.items(), limit))
            run = Run(store, name, "title" if titles else "skill", names, device, concurrency)
            for configuration in configure(recipe, model, prompts):
                click.echo(printable(f"{configuration}: {run.define(configuration)}"))
    build(name, device=device)


def _by_usage(index: "Index") -> Mapping[str, str]:
    """Each skill's label by its id, the most used first."""
    pairs = sorted(zip(index.usage.tolist(), index.skills, strict=True), key=lambda pair: -pair[0])
    return {skill.id: skill.label for _, skill in pairs}
