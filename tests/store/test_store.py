import json

import pytest
from msgspec.structs import fields, replace
from sqlalchemy import func, select

from skillsearch.errors import SkillsearchError, UnknownIndexError
from skillsearch.store import annotations, schema
from skillsearch.taxonomy import (
    Definition,
    Group,
    LabelledPosting,
    Occupation,
    Skill,
    Source,
    Taxonomy,
)

# One id serves a skill, an occupation and a group, and no list is in alphabetical order.
FULL = Taxonomy(
    skills=(
        Skill("Z", "100% 'naïve' 😀"),
        Skill("a", "SQL", ("z", "y"), "Queries.", "knowledge", "transversal", ("g", "Z"), ("d",)),
    ),
    occupations=(Occupation("a", "cook", ("chef",), "Cooks.", "0110", ("h",), ("a", "Z"), ("Z",)),),
    groups=(Group("a", "computing", "S5", "Computers.", ("top",)),),
    postings=(
        LabelledPosting("Nurse", "<p>Care.\r\n</p>", ("a", "Z"), "007", "valid"),
        *(LabelledPosting("", f"Posting {number}", ("a",), "007") for number in range(11)),
    ),
    sources=(Source("z.csv", "ff"), Source("a.csv", "00")),
    language="de",
)
SMALL = Taxonomy((Skill("b", "baking"),))
DEFINITIONS = [
    Definition("skill", "a", "Asks databases.", "gemma", "plain", 2**40),
    Definition("skill", "a", "Asks for data.", "gemma", "styled", 0),
    Definition("title", "a", "Cooks meals."),
]


def count(store, table):
    with store.transaction() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_every_field_comes_back(store):
    examples = FULL.skills[1], FULL.occupations[0], FULL.groups[0], FULL.postings[0], DEFINITIONS[0]
    for example in (FULL, *examples):  # A new field fails here until the example sets it.
        assert all(getattr(example, field.name) != field.default for field in fields(example))
    store.save("mine", FULL, "# my recipe\n")
    store.add_definitions("mine", reversed(DEFINITIONS))
    assert store.taxonomy("mine") == FULL
    assert store.recipe_text("mine") == "# my recipe\n"
    assert store.definitions("mine") == DEFINITIONS


def test_new_sources_replace_the_old_and_keep_definitions(store):
    store.save("mine", FULL, "")
    store.add_definitions("mine", DEFINITIONS)
    store.save("mine", SMALL, "# new")
    assert (store.taxonomy("mine"), store.recipe_text("mine")) == (SMALL, "# new")
    assert store.definitions("mine") == DEFINITIONS


def test_a_definition_replaces_that_of_its_subject_and_configuration(store):
    store.save("mine", FULL, "")
    store.add_definitions("mine", DEFINITIONS)
    newer = [replace(DEFINITIONS[0], text=text, seed=None) for text in ("Newer.", "Newest.")]
    store.add_definitions("mine", newer)
    assert store.definitions("mine") == [newer[1], *DEFINITIONS[1:]]


def test_a_failed_save_changes_nothing(store):
    store.save("mine", FULL, "")
    with pytest.raises(SkillsearchError, match="Could not use the store"):
        store.save("mine", Taxonomy((Skill("b", None),)), "# new")
    assert (store.taxonomy("mine"), store.recipe_text("mine")) == (FULL, "")


def test_a_nul_in_scraped_text_is_replaced(store):
    store.save("mine", replace(SMALL, postings=(LabelledPosting("a\x00", "", ("b",)),)), "")
    store.add_definitions("mine", [Definition("title", "a\x00", "b\x00")])
    assert store.taxonomy("mine").postings[0].title == "a\ufffd"
    assert store.definitions("mine") == [Definition("title", "a\ufffd", "b\ufffd")]


def test_remove_takes_all_of_one_name_and_nothing_else(store):
    for name in ("mine", "other"):
        store.save(name, FULL, "")
        store.add_definitions(name, DEFINITIONS)
    store.remove("mine")
    assert store.names() == ["other"]
    assert (store.taxonomy("other"), store.definitions("other")) == (FULL, DEFINITIONS)
    store.remove("other")
    assert {count(store, table) for table in schema.metadata.sorted_tables} == {0}


def test_an_unknown_name_says_how_to_build_it(store):
    for use in (store.taxonomy, store.recipe, lambda name: store.add_definitions(name, [])):
        with pytest.raises(UnknownIndexError, match="skillsearch build typo"):
            use("typo")


def test_the_commands_use_the_database_at_skillsearch_db(cli, home, store, tmp_path, monkeypatch):
    def run(command):
        result = cli(*command.split())
        assert result.exit_code == 0, result.stderr
        return result.stdout

    monkeypatch.chdir(tmp_path)
    (home / "store.db").unlink()
    (tmp_path / "skills.csv").write_text("label\nSQL\nbaking\n")
    (tmp_path / "written.jsonl").write_text('{"skill": "SQL", "definition": "Asks databases."}\n')
    (tmp_path / "jobs.csv").write_text("id,description\n007,You write SQL every day.\n")
    run("build mine --from skills.csv")
    run("define mine --import written.jsonl")
    run("annotate jobs.csv -o store:march -i mine")
    (tmp_path / "skills.csv").unlink()
    run("build mine")

    assert json.loads(run("export mine"))["definition"] == "Asks databases."
    query = select(annotations.skills.c.label).filter_by(run="march", kind="stated")
    with store.transaction() as connection:
        assert connection.scalars(query).all() == ["SQL"]
    assert not (home / "store.db").exists()
