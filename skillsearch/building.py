"""Building an index: sources into the store, and the store into a new generation."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from skillsearch.devices import choose_device
from skillsearch.errors import SkillsearchError
from skillsearch.index.draft import Draft
from skillsearch.index.folder import STARTER, Index, locate
from skillsearch.index.generations import locked, new_generation
from skillsearch.index.manifest import Manifest
from skillsearch.ranking.cooccurrence import Cooccurrence
from skillsearch.ranking.shipped import ShippedFusion
from skillsearch.recipe import parse_recipe, read_recipe
from skillsearch.signals.registry import SIGNALS
from skillsearch.sources.catalogue import catalogue_source, read_catalogue
from skillsearch.sources.merge import Reading, read_sources
from skillsearch.stated.build import write_stated
from skillsearch.store import Store
from skillsearch.taxonomy import Taxonomy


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
            draft = Draft(
                folder, taxonomy, store.definitions(name), parse_recipe(recipe_text), chosen
            )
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


def write_index(draft: Draft, name: str) -> None:
    """Write every file of an index, the manifest last."""
    wanted = draft.recipe.signals
    draft.write_snapshot()
    write_stated(draft)
    builders = {signal: kind.build for signal, kind in SIGNALS.items()}
    builders |= {"mentions": lambda draft: True, "cooccurrence": Cooccurrence.build}
    signals = tuple(s for s in dict.fromkeys(wanted) if s in builders and builders[s](draft))
    ShippedFusion.build(draft)
    manifest = Manifest(
        name=name,
        build=_fingerprint(draft),
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        language=draft.taxonomy.language,
        recipe=draft.recipe,
        encoder_revision=draft.encoder.revision,
        sources=draft.taxonomy.sources,
        counts={
            "skills": len(draft.skills),
            "occupations": len(draft.taxonomy.occupations),
            "links": draft.links.nnz,
            "postings": len(draft.postings),
            "definitions": len(draft.definitions),
        },
        signals=signals,
        threshold=draft.recipe.ranking.threshold,
    )
    (draft.folder / "manifest.json").write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))


def _fingerprint(draft: Draft) -> str:
    """A hash of the recipe and of every file written so far."""
    digest = hashlib.sha256(msgspec.json.encode(draft.recipe))
    for path in sorted(path for path in draft.folder.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]
