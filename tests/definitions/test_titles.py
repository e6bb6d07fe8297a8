import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from skillsearch.definitions.cache import remember_model
from skillsearch.definitions.specs import parse_spec
from skillsearch.definitions.titles import TitleDefinitions
from skillsearch.errors import SkillsearchError
from skillsearch.recipe import Definer, Prompt, Recipe
from skillsearch.taxonomy import Definition

pytestmark = pytest.mark.usefixtures("empty_home")

NURSE = Definition("title", "staff nurse", "Cares for patients on a ward.")


def recipe_of(spec, **prompts):
    return Recipe(definers=(Definer(model=spec),), prompts=prompts)


def test_without_write_only_the_indexs_definitions_are_given(llm):
    titles = TitleDefinitions(recipe_of(llm.spec), [NURSE, Definition("skill", "chef", "Cooks.")])
    titles.lookup(["chef"], write=True)
    assert titles.lookup(["Staff  Nurse", "chef", ""], write=False) == [[NURSE], [], []]


def test_a_title_is_written_once_however_it_is_typed(llm):
    titles = TitleDefinitions(recipe_of(llm.spec), [NURSE])
    chef = Definition("title", "chef", llm.define("chef"), "tiny", "styled", 0)
    found = titles.lookup(["chef", " ", "staff nurse", "chef"], write=True)
    assert found == [[chef], [], [NURSE], [chef]]
    assert titles.lookup(["CHEF "], write=True) == [[chef]]
    assert llm.names == ["chef"]


def test_threads_that_ask_for_one_title_share_its_definition(llm):
    titles = TitleDefinitions(recipe_of(llm.spec), [])
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: titles.lookup(["chef", "baker"], write=True), range(8)))
    assert found == [found[0]] * 8
    assert sorted(llm.names) == ["baker", "chef"]


def test_cached_and_imported_titles_need_no_llm(llm, monkeypatch, tmp_path):
    [cached] = TitleDefinitions(recipe_of(llm.spec), []).lookup(["chef"], write=True)
    monkeypatch.setitem(sys.modules, "llama_cpp", None)
    (tmp_path / "tiny.gguf").touch()
    titles = TitleDefinitions(recipe_of(str(tmp_path / "tiny.gguf")), [NURSE])
    assert titles.lookup(["chef", "staff nurse"], write=True) == [cached, [NURSE]]
    with pytest.raises(SkillsearchError, match="'llm' extra"):
        titles.lookup(["baker"], write=True)


def test_a_reworded_prompt_does_not_use_the_old_cache(llm):
    for wording in ('Define "{name}".', 'Describe "{name}".'):
        recipe = recipe_of(llm.spec, styled=Prompt(skill=wording, title=wording))
        TitleDefinitions(recipe, []).lookup(["chef"], write=True)
    assert llm.names == ["chef", "chef"]


def test_a_title_that_the_model_will_not_define_is_not_asked_again(llm, caplog):
    llm.script = lambda name, body: "I cannot define that."
    titles = TitleDefinitions(recipe_of(llm.spec), [])
    assert titles.lookup(["xyzzy"], write=True) == titles.lookup(["xyzzy"], write=True) == [[]]
    assert len(llm.names) == 3
    assert "no definition of 'xyzzy'" in caplog.text


def test_titles_are_written_as_the_skills_were_where_the_model_is_known(llm, caplog):
    remember_model(parse_spec(llm.spec))
    made_by = [("tiny", "plain"), ("tiny", "styled"), ("elsewhere", "plain"), ("", "")]
    stored = [Definition("skill", "sql", "Queries.", *each) for each in made_by]
    [found] = TitleDefinitions(recipe_of("absent.gguf"), stored).lookup(["chef"], write=True)
    assert [definition.configuration for definition in found] == made_by[:2]
    assert "not defined with elsewhere" in caplog.text


def test_a_damaged_cache_says_what_to_do(llm, empty_home):
    empty_home.mkdir()
    (empty_home / "title-definitions.sqlite").write_text("not a database" * 100)
    with pytest.raises(SkillsearchError, match="delete it"):
        TitleDefinitions(recipe_of(llm.spec), []).lookup(["chef"], write=True)
