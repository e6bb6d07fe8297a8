from pathlib import Path

import click

from skillsearch.errors import SkillsearchError
from skillsearch.progress import log


@click.command("export")
@click.argument("name")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="The file to write.  [default: standard output]",
)
def command(name: str, output: Path) -> None:
    """Write an index's LLM-written definitions as JSON Lines, for `define --import`."""
    from skillsearch.definitions.exchange import to_line
    from skillsearch.store import Store

    with Store() as store:
        store.recipe(name)  # An unknown name is not the same as one without definitions.
        definitions = store.definitions(name)
    if not definitions:
        raise SkillsearchError(f"{name} has no written definitions. Run: skillsearch define {name}")
    with click.open_file(output, "w") as file:
        file.writelines(f"{to_line(definition)}\n" for definition in definitions)
    log.info("Exported %s definitions", f"{len(definitions):,}")
