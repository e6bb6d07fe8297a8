"""Checks the docs. Run as a script, it writes docs/cli.md."""

import re
import shlex
from pathlib import Path

import click
import pytest

from skillsearch.cli import main
from skillsearch.recipe import parse_recipe, read_recipe

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
INTRODUCTION = """# The command line

This page is made from `--help`. Results go to stdout, and progress and logs to stderr. The exit
status is 0 on success (error rows included), 1 on failure and 2 on wrong usage.

| Variable | Sets |
|---|---|
| `SKILLSEARCH_HOME` | the data folder |
| `SKILLSEARCH_INDEX` | the default index |
| `SKILLSEARCH_DB` | the store, as a SQLAlchemy URL |
| `SKILLSEARCH_API_KEY` | the key of an LLM server |
| `SKILLSEARCH_TOKEN` | the bearer token that `serve` requires |
"""


def reference():
    top = click.Context(main, info_name="skillsearch", terminal_width=96, **main.context_settings)
    names = main.list_commands(top)
    contexts = [top, *(click.Context(main.get_command(top, n), top, n) for n in names)]
    sections = (f"## {c.command_path}\n\n```text\n{c.get_help()}\n```\n" for c in contexts)
    return "\n".join([INTRODUCTION, *sections])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


def test_the_cli_reference_is_current():
    assert (ROOT / "docs/cli.md").read_text() == reference(), "Run: python tests/test_docs.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_commands_and_recipes_are_valid(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
    for line in re.findall(r"^skillsearch ([^|\n]*)", "".join(blocks(page, "sh")), re.M):
        name, *arguments = shlex.split(line, comments=True)
        options = {o for parameter in main.get_command(None, name).params for o in parameter.opts}
        assert {word for word in arguments if re.match(r"--?\w", word)} <= options
    for recipe in blocks(page, "toml"):
        parse_recipe(recipe)


@pytest.mark.parametrize("path", sorted(ROOT.glob("indexes/recipes/*")), ids=lambda path: path.stem)
def test_each_shipped_recipe_is_valid_and_listed(path):
    assert read_recipe(path.stem)
    assert f"| `{path.stem}` |" in (ROOT / "docs/recipes.md").read_text()


def test_the_python_example_runs(home, capsys):
    exec(blocks(ROOT / "docs/python.md", "python")[0])
    assert "SQL" in capsys.readouterr().out


if __name__ == "__main__":
    (ROOT / "docs/cli.md").write_text(reference())
