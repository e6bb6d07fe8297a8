"""`skillsearch remove`."""

import click

from skillsearch.errors import UnknownIndexError


@click.command("remove")
@click.argument("name")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def command(name: str, yes: bool) -> None:
    """Remove the index NAME, its trained model and what the store holds of it.

    Annotations that were made with it stay.
    """
    from skillsearch.index.folder import root_of
    from skillsearch.index.generations import delete_generations, locked
    from skillsearch.store import Store

    root = root_of(name)
    with Store() as store:
        if not root.exists() and name not in store.names():
            raise UnknownIndexError(f"There is no index '{name}'. See: skillsearch list")
        if not yes:
            written = len(store.definitions(name))
            costly = [f"{written:,} written definitions"] if written else []
            costly += ["trained model"] if (root / "model").exists() else []
            along = f", with its {' and '.join(costly)}" if costly else ""
            click.confirm(f"Remove {name}{along}?", abort=True, err=True)
        with locked(name):
            store.remove(name)
            delete_generations(name)
    click.echo(f"Removed {name}.")
