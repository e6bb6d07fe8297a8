"""Indexes that exist only while something is fitted on them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skillsearch.index.draft import Draft
from skillsearch.index.folder import Index
from skillsearch.recipe import Recipe, SignalName
from skillsearch.taxonomy import Taxonomy
from skillsearch.writing import write_index


@contextmanager
def scratch_index(taxonomy: Taxonomy, encoder: str, *signals: SignalName) -> Iterator[Index]:
    with tempfile.TemporaryDirectory() as folder:
        recipe = Recipe(encoder=encoder, signals=signals)
        write_index(Draft(Path(folder), taxonomy, (), recipe, "cpu"), "scratch")
        yield Index(Path(folder))
