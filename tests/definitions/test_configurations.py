import pytest

from skillsearch.definitions.configurations import configure
from skillsearch.definitions.prompts import EXAMPLE, conversation
from skillsearch.definitions.specs import parse_spec
from skillsearch.errors import SkillsearchError
from skillsearch.recipe import Recipe, parse_recipe

RECIPE = parse_recipe("""
definers = [
    {model = "org/small"},
    {model = "org/large", seed = 1},
    {model = "org/large", prompt = "plain", seed = 2},
]
prompts.own = {skill = "Was ist {name}? {json}", title = "Wer ist {name}?"}
""")


@pytest.mark.parametrize(
    ("spec", "kind", "name"),
    [
        ("/home/me/models/gemma-Q4_0.gguf", "file", "gemma-Q4_0"),
        ("models/gemma.GGUF", "file", "gemma"),
        (r"C:\Users\me\gemma-00001-of-00003.gguf", "file", "gemma"),
        ("ggml-org/gemma-3-4b-it-qat-GGUF", "hub", "ggml-org/gemma-3-4b-it-qat-GGUF"),
        ("org/gemma:Q4_0", "hub", "org/gemma:Q4_0"),
        ("http://localhost:11434/v1#gemma3:4b", "server", "gemma3:4b"),
        ("https://localhost/v1#google/gemma-3-27b-it", "server", "google/gemma-3-27b-it"),
        ("http://localhost:8080#/srv/models/gemma-Q4_0.gguf", "server", "gemma-Q4_0"),
    ],
)
def test_a_models_name_holds_no_folder_or_host(spec, kind, name):
    assert (parse_spec(spec).kind, parse_spec(spec).name) == (kind, name)


@pytest.mark.parametrize(
    ("spec", "advice"),
    [
        ("http://me:secret@localhost/v1#gemma", "SKILLSEARCH_API_KEY"),
        ("http://localhost/v1?key=secret#gemma", "SKILLSEARCH_API_KEY"),
        ("http://localhost/secret", "# and the model's name"),
        ("http://localhost:secret#gemma", "# and the model's name"),
        ("ftp://localhost/secret#gemma", "# and the model's name"),
        ("secret", "A model is a file"),
    ],
)
def test_a_bad_spec_is_explained_and_not_repeated(spec, advice):
    with pytest.raises(SkillsearchError, match=advice) as raised:
        parse_spec(spec)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("model", "prompts", "expected"),
    [
        ("", [], ["org/small, styled 0", "org/large, styled 1", "org/large, plain 2"]),
        ("x.gguf", [], ["x, styled 0", "x, plain 2"]),
        ("", ["plain"], ["org/large, plain 2", "org/small, plain 0"]),
        ("org/large", ["styled", "own", "own"], ["org/large, styled 1", "org/large, own 1"]),
    ],
)
def test_options_replace_the_recipes_models_and_prompts(model, prompts, expected):
    assert [f"{each} {each.definer.seed}" for each in configure(RECIPE, model, prompts)] == expected


def test_an_unknown_prompt_lists_the_known_ones():
    with pytest.raises(SkillsearchError, match="plain, styled, own"):
        configure(RECIPE, prompts=["fancy"])


def test_a_recipe_without_definers_needs_a_model():
    assert [each.key for each in configure(Recipe(definers=()), "x.gguf")] == [("x", "styled")]
    with pytest.raises(SkillsearchError, match="--model"):
        configure(Recipe(definers=()))


@pytest.mark.parametrize("kind", ["skill", "title"])
def test_only_the_styled_prompt_shows_the_example_and_both_end_with_the_name(kind):
    for each in configure(RECIPE, "x.gguf"):
        contents = [turn["content"] for turn in conversation(each.prompt, kind, "pastry\nchef")]
        assert (EXAMPLE in contents) == (each.definer.prompt == "styled")
        assert contents[-1].endswith(f'{kind} "pastry chef".')


def test_a_recipes_prompt_is_sent_as_written():
    [own] = configure(RECIPE, "x.gguf", ["own"])
    assert conversation(own.prompt, "skill", "{SQL}") == [
        {"role": "user", "content": "Was ist {SQL}? {json}"}
    ]
