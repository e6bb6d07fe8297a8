"""The definitions of the titles that are queried."""

import threading
from collections.abc import Mapping, Sequence
from functools import cached_property

from skillsearch.definitions.cache import cache_title, cached_titles, remembered_models
from skillsearch.definitions.chat import Model
from skillsearch.definitions.configurations import Configuration, configure
from skillsearch.definitions.prompts import prompts_of
from skillsearch.definitions.specs import Spec, parse_spec
from skillsearch.progress import log
from skillsearch.recipe import Recipe
from skillsearch.taxonomy import Definition, name_key


class TitleDefinitions:
    """Thread-safe. A model is loaded only when a title is in neither the index nor the cache."""

    def __init__(
        self, recipe: Recipe, stored: Sequence[Definition], *, device: str = "auto"
    ) -> None:
        self._recipe = recipe
        self._device = device
        self._stored_configurations = sorted({definition.configuration for definition in stored})
        self._held: dict[str, list[Definition]] = {}
        for definition in stored:
            if definition.kind == "title":
                self._held.setdefault(definition.subject, []).append(definition)
        self._models: dict[Spec, Model] = {}
        self._writing = threading.Lock()

    def lookup(self, titles: Sequence[str], *, write: bool) -> list[list[Definition]]:
        """Each title's definitions. With `write`, a title that the index lacks gets some too."""
        keys = [name_key(title) for title in titles]
        found = {key: list(self._held.get(key, ())) for key in keys}
        pairs = zip(keys, titles, strict=True)
        missing = {key: title for key, title in pairs if key and not found[key]}
        for configuration in self._configurations if write and missing else ():
            for key, definition in self._cached_or_written(configuration, missing).items():
                if definition.text:
                    found[key].append(definition)
        return [found[key] for key in keys]

    @cached_property
    def _configurations(self) -> list[Configuration]:
        """Those of the index's definitions whose model can be found here, else the recipe's."""
        recipe = self._recipe
        specs = {parse_spec(definer.model).name: definer.model for definer in recipe.definers}
        specs |= remembered_models()
        usable = []
        for model, prompt in self._stored_configurations:
            if model in specs and prompt in prompts_of(recipe):
                usable += configure(recipe, specs[model], [prompt])
            elif model and prompt in prompts_of(recipe):
                log.warning(
                    "Titles are not defined with %s, which this machine has not used. "
                    "Say where it is: skillsearch define NAME --model SPEC --prompt %s --limit 1",
                    model,
                    prompt,
                )
        return usable or configure(recipe)

    def _cached_or_written(
        self, configuration: Configuration, titles: Mapping[str, str]
    ) -> dict[str, Definition]:
        found = cached_titles(configuration, titles)
        if len(found) == len(titles):
            return found
        from skillsearch.definitions.writing import write_all

        with self._writing:
            found = cached_titles(configuration, titles)  # Another thread may have written them.
            missing = {key: title for key, title in titles.items() if key not in found}
            model = self._model(configuration.spec)
            for definition, verdicts in write_all(model, configuration, "title", missing):
                # A rejection is cached too, or each repeat of the title would cost three replies.
                cache_title(configuration, definition)
                found[definition.subject] = definition
                if not definition.text:
                    title, cause = definition.subject, verdicts[-1]
                    log.warning("%s: no definition of '%.80s' (%s)", configuration, title, cause)
        return found

    def _model(self, spec: Spec) -> Model:
        if spec not in self._models:
            log.info("Defining titles with %s", spec.text)
            self._models[spec] = spec.open(self._device)
        return self._models[spec]
