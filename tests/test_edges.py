"""Odd lists, odd recipes and odd text. The static encoder keeps the builds quick."""

import json

import pytest

import skillsearch
from skillsearch.index.files import Files
from skillsearch.recipe import Training
from skillsearch.training.card import MODEL_FOLDER, Card
from tests.postings import write_postings
from tests.sources.esco_release import write_release

SKILLS = ["welding", "wound care", "Python"]
ODD_TEXTS = ["???", "!!! ... ---", "\u200b", "\x00\ud83d", "the", "- \n- \n#", "🚀", "x" * 2000]


@pytest.fixture
def build(cli, tmp_path):
    """Builds `own` with these lines in its recipe, and returns what the command printed."""

    def build(*arguments, skills=(), recipe=""):
        (tmp_path / "recipe.toml").write_text(f'encoder = "static"\n{recipe}')
        if skills:
            (tmp_path / "skills.txt").write_text("\n".join(skills), encoding="utf-8")
            arguments += ("--from", tmp_path / "skills.txt")
        result = cli("build", "own", "--recipe", tmp_path / "recipe.toml", *arguments)
        assert result.exit_code == 0, result.stderr
        return result.stderr

    return build


def assert_answers_odd_texts():
    engine = skillsearch.open("own")
    given = {"with_": [engine.index.skills[0].id], "min_score": 0, "explain": True}
    for text in ODD_TEXTS:
        for options in ({}, {"kind": "stated", "min_score": 0}, given):
            result = engine.query(text, text, **options)
            assert result.status == "ok"
            assert all(0 <= skill.score <= 1 for skill in result.skills)
            json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("skills", "recipe"),
    [
        (["welding"], ""),
        (["???", "the", "\u200b", "(x)", "Go", "C++", "看護"], ""),
        (SKILLS, 'signals = ["mentions"]'),
        (SKILLS, "[ranking]\nthreshold = 0"),
    ],
    ids=["one skill", "labels with no words", "mentions alone", "no threshold"],
)
def test_any_list_answers_any_text(build, skills, recipe):
    build(skills=skills, recipe=recipe)
    assert_answers_odd_texts()


def test_an_index_in_another_language_answers_any_text(build, tmp_path):
    build("--from", write_release(tmp_path, language="de"))
    assert skillsearch.open("own").index.manifest.language == "de"
    assert_answers_odd_texts()


def test_a_job_is_recognised_without_the_definitions_signal(build):
    build(skills=SKILLS, recipe='signals = ["occupations"]')
    engine = skillsearch.open("own")
    for job, skill in (("welder", "welding"), ("nurse", "wound care")):
        assert engine.query(job).skills[0].label == skill
        described = engine.query("", f"You have experience as a {job}.", min_score=0)
        assert described.skills[0].label == skill


def test_a_recipe_whose_signals_lack_data_says_so(build):
    assert "Run: skillsearch train own" in build(skills=SKILLS, recipe='signals = ["classifier"]')
    assert "Add labelled postings" in build(recipe='signals = ["neighbours"]')


def test_a_classifier_that_the_recipe_leaves_out_changes_nothing(build, home):
    recipe = 'signals = ["definitions", "occupations"]'
    build(skills=SKILLS, recipe=recipe)
    before = skillsearch.open("own")
    (folder := home / "indexes" / "own" / MODEL_FOLDER).mkdir()
    ids = [skill.id for skill in before.index.skills]
    card = Card(settings=Training(), reads="titles", skills=ids, vocabulary=None, seen=[])
    Files(folder).write_json("card", card)
    build(recipe=recipe)
    assert skillsearch.open("own").build == before.build


def test_copies_of_one_posting_are_too_few_to_learn_from(build, tmp_path):
    copies = [{"title": "welder", "description": "You weld.", "skills": SKILLS[:2]}] * 110
    printed = build("--postings", write_postings(tmp_path / "copies.jsonl", copies))
    assert "Too few different postings (1;" in printed
    assert skillsearch.open("own").query("welder").skills


def test_a_faiss_index_that_cannot_be_filled_is_refused(cli, tmp_path):
    (tmp_path / "recipe.toml").write_text('encoder = "static"\n[neighbours]\nfaiss = "IDMap,Flat"')
    postings = write_postings(tmp_path / "one.jsonl", [{"title": "welder", "skills": SKILLS}])
    result = cli("build", "own", "--postings", postings, "--recipe", tmp_path / "recipe.toml")
    assert result.exit_code == 1
    assert "FAISS cannot make 'IDMap,Flat'" in result.stderr
