"""Building an index: sources into the store, and the store into a new generation."""

from collections.abc import Sequence
from pathlib import Path

from skillsearch.devices import choose_device
from skillsearch.errors import SkillsearchError
from skillsearch.index.draft import Draft
from skillsearch.index.folder import STARTER, Index, locate
from skillsearch.index.generations import locked, new_generation
from skillsearch.recipe import parse_recipe, read_recipe
from skillsearch.sources.catalogue import catalogue_source, read_catalogue
from skillsearch.sources.merge import Reading, read_sources
from skillsearch.store import Store
from skillsearch.taxonomy import Taxonomy
from skillsearch.training.card import trained_model
from skillsearch.writing import write_index


def build(
    name: str,
    *,
    sources: Sequence[str | Path] = (),
    postings: Sequence[str | Path] = (),
    reading: Reading | None = None,
    recipe: str | Path | None = None,
    device: str = "auto",
) -> Index:
    """Build `name` from these sources, or with none from the store.

    The store and the index change only once everything has been made.
    """
    chosen = choose_device(device)
    recipe_text = read_recipe(str(recipe)) if recipe else None
    with locked(name), Store() as store:
        is_stored = name in store.names()
        if recipe_text is None:
            recipe_text = store.recipe_text(name) if is_stored else ""
        stored = store.taxonomy(name) if is_stored and not sources and not postings else None
        paths = [Path(path) for path in sources], [Path(path) for path in postings]
        taxonomy = _taxonomy(name, stored, *paths, reading or Reading())
        with new_generation(name) as folder:
            parsed = parse_recipe(recipe_text)
            model = trained_model(name, taxonomy.skills) if "classifier" in parsed.signals else None
            draft = Draft(folder, taxonomy, store.definitions(name), parsed, chosen, model)
            write_index(draft, name)
            store.save(name, taxonomy, recipe_text)
        return Index(locate(name))


def _taxonomy(
    name: str, stored: Taxonomy | None, sources: list[Path], postings: list[Path], reading: Reading
) -> Taxonomy:
    if sources or postings:
        return read_sources(sources, postings, reading)
    if name == STARTER and (
        not stored or catalogue_source().name in {s.name for s in stored.sources}
    ):
        return read_catalogue()
    if stored and reading.split:
        raise SkillsearchError("--split needs the postings to split. Give --postings PATH.")
    if stored:
        return stored

    from skillsearch.sources.download import download, publication

    source = publication(name)
    if source is None:
        raise SkillsearchError(
            f"There is nothing to build '{name}' from. Give --from PATH or --postings PATH."
        )
    files = [download(name, source)]
    return read_sources(*((files, []) if source.option == "--from" else ([], files)), reading)
