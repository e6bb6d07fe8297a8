"""The SQL store, from which every index is made."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from msgspec.structs import asdict
from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from skillsearch.errors import UnknownIndexError
from skillsearch.recipe import Recipe, parse_recipe
from skillsearch.store import rows, schema
from skillsearch.store.database import connect, database_errors, without_nul
from skillsearch.taxonomy import Definition, Taxonomy


class Store:
    """Taxonomies by name, with their recipes and definitions. Each method is one transaction."""

    def __init__(self) -> None:
        self.engine = connect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with database_errors(), self.engine.begin() as connection:
            yield connection

    def names(self) -> list[str]:
        with self.transaction() as connection:
            return sorted(connection.scalars(select(schema.taxonomies.c.name)))

    def taxonomy(self, name: str) -> Taxonomy:
        with self.transaction() as connection:
            return rows.read_taxonomy(connection, name, _head(connection, name).language)

    def recipe(self, name: str) -> Recipe:
        return parse_recipe(self.recipe_text(name))

    def recipe_text(self, name: str) -> str:
        with self.transaction() as connection:
            return str(_head(connection, name).recipe)

    def save(self, name: str, taxonomy: Taxonomy, recipe_text: str) -> None:
        """Replace what `name` has from its sources. Its definitions stay."""
        head = {"language": taxonomy.language, "recipe": recipe_text}
        with self.transaction() as connection:
            changed = connection.execute(update(schema.taxonomies).filter_by(name=name), head)
            if not changed.rowcount:
                connection.execute(insert(schema.taxonomies), head | {"name": name})
            rows.delete_taxonomy(connection, name)
            rows.write_taxonomy(connection, name, taxonomy)

    def definitions(self, name: str) -> list[Definition]:
        columns = [schema.definitions.c[field] for field in Definition.__struct_fields__]
        with self.transaction() as connection:
            found = [
                Definition(*row)
                for row in connection.execute(select(*columns).filter_by(taxonomy=name))
            ]
        return sorted(found, key=_identity)

    def add_definitions(self, name: str, definitions: Iterable[Definition]) -> None:
        """Store definitions, each replacing any of the same subject and configuration."""
        latest = {_identity(definition): definition for definition in definitions}
        values = [without_nul(asdict(each)) | {"taxonomy": name} for each in latest.values()]
        same = [column == bindparam(column.name) for column in schema.definitions.primary_key]
        with self.transaction() as connection:
            _head(connection, name)
            if values:
                connection.execute(delete(schema.definitions).where(*same), values)
                connection.execute(insert(schema.definitions), values)

    def remove(self, name: str) -> None:
        with self.transaction() as connection:
            rows.delete_taxonomy(connection, name)
            connection.execute(delete(schema.definitions).filter_by(taxonomy=name))
            connection.execute(delete(schema.taxonomies).filter_by(name=name))


def _identity(definition: Definition) -> tuple[str, ...]:
    return (definition.kind, *definition.configuration, definition.subject)


def _head(connection: Connection, name: str) -> Row[Any]:
    """The taxonomy's own row, locked so that no other process replaces its parts meanwhile."""
    query = select(schema.taxonomies).filter_by(name=name).with_for_update()
    row = connection.execute(query).first()
    if row is None:
        raise UnknownIndexError(
            f"The store holds nothing named '{name}'. Run: skillsearch build {name} --from PATH"
        )
    return row
