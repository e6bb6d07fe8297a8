"""What a model is asked. The name comes last, so that all requests share one cached prefix."""

from typing import Literal

from skillsearch.errors import SkillsearchError
from skillsearch.recipe import Prompt, Recipe

Kind = Literal["skill", "title"]
Message = dict[str, str]

# ESCO's description, which Vázquez et al. also show.
EXAMPLE_NAME = "pricing strategies"
EXAMPLE = (
    "The techniques, theories, and commonly accepted strategies regarding pricing of goods. "
    "The relation between pricing strategies and outcomes in the market such as profitability "
    "maximisation, deterrence of newcomers, or increase of market share."
)

_SYSTEM = "You are a labour-market expert. You answer in English, in under fifty words."
_SKILL = 'By what it is useful for, define the skill "{name}".'
_TITLE = 'By the functions of the job, define the job title "{name}".'
_PLAIN = Prompt(system=_SYSTEM, skill=_SKILL, title=_TITLE)
_STYLED = Prompt(
    system=f"{_SYSTEM} Give the definition only, in the style of your first answer.",
    skill=_SKILL,
    title=_TITLE,
)

_MAX_NAME_CHARACTERS = 200  # a whole posting pasted as a title must not overflow the context


def prompts_of(recipe: Recipe) -> dict[str, Prompt]:
    return {"plain": _PLAIN, "styled": _STYLED} | recipe.prompts


def find_prompt(recipe: Recipe, name: str) -> Prompt:
    prompts = prompts_of(recipe)
    if name not in prompts:
        raise SkillsearchError(
            f"There is no prompt '{name}'. Use one of {', '.join(prompts)}, "
            "or add it to the recipe's [prompts]."
        )
    return prompts[name]


def conversation(prompt: Prompt, kind: Kind, name: str) -> list[Message]:
    turns = [("system", prompt.system)] if prompt.system else []
    if prompt is _STYLED:
        # Shown as an earlier answer: quoted in the question, it makes small models define pricing.
        turns += [("user", _fill(prompt.skill, EXAMPLE_NAME)), ("assistant", EXAMPLE)]
    turns.append(("user", _fill(prompt.skill if kind == "skill" else prompt.title, name)))
    return [{"role": role, "content": content} for role, content in turns]


def _fill(template: str, name: str) -> str:
    return template.replace("{name}", " ".join(name.split())[:_MAX_NAME_CHARACTERS])
