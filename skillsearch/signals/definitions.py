"""How close each skill's definitions are to the job."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from skillsearch.arrays import Floats, standardise, unit
from skillsearch.devices import Device
from skillsearch.index.folder import Index
from skillsearch.index.vectors import VectorIndex, write_vectors
from skillsearch.signals.base import Batch, Configuration, Scores

if TYPE_CHECKING:
    from skillsearch.index.draft import Draft


class DefinitionSignal:
    """Averages the cosines within each configuration, and blends in the skills' own text."""

    @staticmethod
    def build(draft: "Draft") -> bool:
        own = draft.skill_vectors
        if draft.recipe.definitions.own_text == "best alias":
            names = [name for skill in draft.skills for name in skill.names]
            write_vectors(draft, "aliases", draft.embed(names, "aliases"))

        written: dict[Configuration, dict[int, str]] = defaultdict(dict)
        for definition in draft.definitions:
            if definition.kind == "skill":
                column = draft.columns[definition.subject]
                written[definition.configuration][column] = definition.text
        for number, texts in enumerate(written.values()):
            vectors = own.copy()  # for the skills that this configuration has not defined
            vectors[list(texts)] = draft.embed(list(texts.values()), "written definitions")
            write_vectors(draft, f"definitions-{number}", vectors)
        draft.write_json("configurations", list(written))
        return True

    def __init__(self, index: Index, device: Device) -> None:
        self._recipe = index.manifest.recipe
        self._settings = self._recipe.definitions
        self._own = self._skills = index.shared(VectorIndex, "skills", device)
        configurations = index.json("configurations", list[Configuration])
        self._written = {
            configuration: VectorIndex(index, f"definitions-{number}", device)
            for number, configuration in enumerate(configurations)
        }
        if self._settings.own_text == "best alias":
            self._own = VectorIndex(index, "aliases", device)
            self._first_names = np.cumsum([0, *(len(skill.names) for skill in index.skills[:-1])])

    def score(self, batch: Batch) -> Scores:
        jobs = batch.jobs(self._recipe.occupations.description_weight)
        cosines = self._own.cosines(jobs)
        if self._settings.own_text == "best alias":
            cosines = np.maximum.reduceat(cosines, self._first_names, axis=1)
        if self._written:
            written = [self._compare(batch, jobs, configuration) for configuration in self._written]
            share = 1 if self._settings.own_text == "none" else self._settings.written
            cosines = (1 - share) * cosines + share * np.mean(written, axis=0)
        close = (cosines >= self._recipe.ranking.close_cosine).sum(axis=1) * batch.has_title
        features = {"definitions": cosines, "defined phrases": self._by_phrase(batch)}
        return Scores(features, expected=close)

    def _by_phrase(self, batch: Batch) -> Floats:
        """A title's definition lists duties. Each skill is compared with its closest one."""
        closeness = np.zeros(batch.given.shape, np.float32)
        for row, (_, phrases) in enumerate(batch.defined):
            if len(phrases):
                closeness[row] = standardise(self._skills.cosines(phrases).max(axis=0))
        return closeness

    def _compare(self, batch: Batch, jobs: Floats, configuration: Configuration) -> Floats:
        """A title's definition against the skills' of the same configuration, where it has one."""
        queries = jobs.copy()
        for row, (definitions, _) in enumerate(batch.defined):
            if configuration in definitions:
                queries[row] = definitions[configuration]
        return self._written[configuration].cosines(unit(queries))
