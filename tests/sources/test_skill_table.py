import pytest

from skillsearch import SkillsearchError
from skillsearch.sources.skill_table import read_skill_table
from skillsearch.taxonomy import Skill


@pytest.fixture
def read(tmp_path):
    def read(name, text, label_column=None):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_skill_table(tmp_path / name, label_column, None)

    return read


def test_a_table_gives_ids_aliases_and_definitions(read):
    text = "id,label,aliases,definition\n007,arc  welding,MMA| ARC welding |,Joins.\n,CAD,,\n,,,"
    assert read("own.csv", text) == [
        Skill("007", "arc welding", ("MMA",), "Joins."),
        Skill("cad", "CAD"),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("own.csv", "Our framework\n\nCode;Competency Name;Synonyms\n7;Go;Golang|Go lang\n"),
        ("own.jsonl", '{"id": 7, "skill": "Go", "aliases": ["Golang", "Go lang"]}\n'),
        ("own.tsv", "id\tskill_aliases\n7\t['Go', 'Golang', 'Go lang']\n"),
    ],
)
def test_usual_column_names_are_found(read, name, text):
    assert read(name, text) == [Skill("7", "Go", ("Golang", "Go lang"))]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("own.txt", "welding\n\nhealth, safety and environment\n C# \n"),
        ("own.csv", 'welding\n"health, safety and environment"\nC#\n'),
        ("own.txt", "skill\nwelding\nhealth, safety and environment\nC#\n"),
    ],
)
def test_a_list_of_names_loses_none(read, name, text):
    labels = [skill.label for skill in read(name, text)]
    assert labels == ["welding", "health, safety and environment", "C#"]


def test_another_label_column_must_be_named(read):
    text = "Fähigkeit,Stufe\nSchweißen,2\n"
    with pytest.raises(SkillsearchError, match=r"found: Fähigkeit, Stufe.*--label-column"):
        read("own.csv", text)
    assert read("own.csv", text, "Fähigkeit") == [Skill("schweissen", "Schweißen")]


def test_an_id_with_two_labels_is_warned_of(read, caplog):
    read("own.csv", "id,label\n1,welding\n1,Welding\n2,brazing\n2,knitting\n")
    assert caplog.messages[-1].endswith("one id to several labels, which become one skill: 2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("label\n", "holds no skills"),
        ("id,label\n7,\n", "a row with no label: 7"),
        ("id,label\n1,welding\n2,health, safety\n", "line 3, has 3 cells"),
    ],
)
def test_a_bad_table_is_refused(read, text, cause):
    with pytest.raises(SkillsearchError, match=cause):
        read("own.csv", text)
