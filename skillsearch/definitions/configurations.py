"""A configuration is a model and a prompt. Only definitions of the same one are compared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from skillsearch.definitions.prompts import find_prompt
from skillsearch.definitions.specs import Spec, parse_spec
from skillsearch.errors import SkillsearchError
from skillsearch.recipe import Definer, Prompt, Recipe


@dataclass(frozen=True, slots=True)
class Configuration:
    spec: Spec
    prompt: Prompt
    definer: Definer

    @property
    def key(self) -> tuple[str, str]:
        """As in `Definition.configuration`."""
        return (self.spec.name, self.definer.prompt)

    def __str__(self) -> str:
        return ", ".join(self.key)


def configure(recipe: Recipe, model: str = "", prompts: Sequence[str] = ()) -> list[Configuration]:
    """The recipe's definers, with `model` and `prompts` in place of their own where given."""
    if not recipe.definers and not model:
        raise SkillsearchError(
            "The index's recipe has no definers. Run: skillsearch define NAME --model SPEC"
        )
    definers = recipe.definers or (Definer(),)
    return _distinct(
        _configuration(recipe, replace(definer, model=model or definer.model, prompt=prompt))
        for prompt in prompts or [definer.prompt for definer in definers]
        # A definer that has the prompt already goes first, so that its settings are those kept.
        for definer in sorted(definers, key=lambda definer: definer.prompt != prompt)
        if prompts or definer.prompt == prompt
    )


def _configuration(recipe: Recipe, definer: Definer) -> Configuration:
    return Configuration(parse_spec(definer.model), find_prompt(recipe, definer.prompt), definer)


def _distinct(configurations: Iterable[Configuration]) -> list[Configuration]:
    by_key: dict[tuple[str, str], Configuration] = {}
    for configuration in configurations:
        by_key.setdefault(configuration.key, configuration)
    return list(by_key.values())
