"""A configuration is a model and a prompt. Only definitions of the same one are compared."""

from collections.abc import Sequence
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
    definers = list(recipe.definers or [Definer()])
    # Where overrides make several definers one, the settings are those of the closest: the first.
    if model:
        name = parse_spec(model).name
        definers.sort(key=lambda definer: parse_spec(definer.model).name != name)
        definers = [replace(definer, model=model) for definer in definers]
    if prompts:
        definers = [
            replace(definer, prompt=prompt)
            for prompt in prompts
            for definer in sorted(definers, key=lambda definer: definer.prompt != prompt)
        ]
    by_key: dict[tuple[str, str], Configuration] = {}
    for definer in definers:
        each = Configuration(
            parse_spec(definer.model), find_prompt(recipe, definer.prompt), definer
        )
        by_key.setdefault(each.key, each)
    return list(by_key.values())
