import hashlib
from collections import Counter

import pytest

from skillsearch import SkillsearchError
from skillsearch.sources.merge import Reading, read_sources
from skillsearch.taxonomy import Skill, Source
from tests.sources.esco_release import BAKE, KNEAD, SQL, write_release


@pytest.fixture
def esco(tmp_path):
    return write_release(tmp_path / "esco")


def write(path, text):
    path.write_text(text)
    return path


def test_own_skills_extend_escos_by_id_or_label_or_are_added(esco, tmp_path):
    own = write(
        tmp_path / "own.csv",
        f"id,label,aliases,definition\n{KNEAD},fold dough,,\n,sql,T-SQL,Ours.\nx1,bake bread,,\n",
    )
    taxonomy = read_sources([own, esco], [], Reading())
    skills = {skill.id: skill for skill in taxonomy.skills}
    assert list(skills) == [BAKE, KNEAD, SQL, "x1"]
    assert skills[KNEAD].names == ("knead dough", "fold dough")
    assert skills[KNEAD].definition == "Works dough by hand."
    assert (skills[SQL].names, skills[SQL].definition) == (("SQL", "sequel", "T-SQL"), "Ours.")
    assert taxonomy.sources[-1] == Source("own.csv", hashlib.sha256(own.read_bytes()).hexdigest())


def test_a_tag_joins_the_skill_of_its_name_or_becomes_one(esco, tmp_path):
    jobs = "title,skills\nA,make LOAVES|Bake Bread|ICING\nB,Icing|sql\nC,Icing\n"
    taxonomy = read_sources([esco], [write(tmp_path / "jobs.csv", jobs)], Reading())
    assert [p.skills for p in taxonomy.postings] == [(BAKE, "icing"), ("icing", SQL), ("icing",)]
    assert taxonomy.skills[3:] == (Skill("icing", "Icing"),)


def test_a_folder_is_all_its_tables(tmp_path):
    write(tmp_path / "a.csv", "label\nwelding\n")
    write(tmp_path / "b.jsonl", '{"label": "Brazing"}\n{"label": "WELDING"}\n')
    write(tmp_path / "README.md", "Not a table.")
    assert [s.label for s in read_sources([tmp_path], [], Reading()).skills] == [
        "Brazing",
        "welding",
    ]


@pytest.fixture
def split(tmp_path):
    """Splits 50 postings, each there twice and with a tag of its own."""
    rows = "".join(f"job {number},tag {number}\n" for number in range(50))
    path = write(tmp_path / "jobs.csv", "title,skills\n" + rows + rows.upper())
    return lambda seed: read_sources([], [path], Reading(split=(80, 10, 10), seed=seed))


def test_a_split_has_its_shares_and_keeps_copies_together(split):
    postings = split(0).postings
    assert Counter(p.part for p in postings) == {"train": 80, "valid": 10, "test": 10}
    assert [p.part for p in postings[:50]] == [p.part for p in postings[50:]]


def test_a_split_follows_its_seed(split):
    assert split(0) == split(0) != split(1)


def test_tags_of_held_out_postings_make_no_skills(split):
    taxonomy = split(0)
    trained = {p.skills[0] for p in taxonomy.postings if p.part == "train"}
    assert {skill.id for skill in taxonomy.skills} == trained
    assert all(posting.skills for posting in taxonomy.postings)


def test_a_split_needs_postings(esco):
    with pytest.raises(SkillsearchError, match="--postings"):
        read_sources([esco], [], Reading(split=(80, 10, 10)))
