"""The files that `define` reads: titles, and definitions to import."""

import pytest

from skillsearch.definitions.exchange import read_definitions, to_line
from skillsearch.definitions.title_files import read_titles
from skillsearch.errors import SkillsearchError
from skillsearch.taxonomy import Definition, Skill

find_skill = {"7": Skill("7", "SQL"), "SQL": Skill("7", "SQL")}.get


def file_of(tmp_path, text, name="definitions.jsonl", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("titles.txt", "Manager, Sales\r\n\r\nCafé chef \r\ncafé  CHEF\r\n"),
        ("titles.txt", "Job title\nCafé chef\nManager, Sales\n"),
        ("queries", "q_id\tjobtitle\nq1\tCafé chef\nq2\tManager, Sales\n"),
        ("jobs.csv", "id;Job Title\n1;Manager, Sales\n2;Café chef\n3;\n4;Café chef\n"),
        ("jobs.jsonl", '{"title": "<b>Caf&eacute; chef</b>"}\n{"title": "Manager, Sales"}\n'),
    ],
)
def test_titles_come_from_a_list_or_a_table_the_most_frequent_first(tmp_path, name, text, encoding):
    titles = read_titles(file_of(tmp_path, text, name, encoding))
    assert list(titles.items()) == [
        ("café chef", "Café chef"),
        ("manager, sales", "Manager, Sales"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("jobs.csv", "ref,body\n1,text\n", r"no title column \(found: ref, body\)"),
        ("titles.txt", "\n", "has no titles"),
    ],
)
def test_a_file_without_titles_is_refused(tmp_path, name, text, message):
    with pytest.raises(SkillsearchError, match=message):
        read_titles(file_of(tmp_path, text, name))


def test_exported_definitions_are_imported_unchanged(tmp_path):
    definitions = [
        Definition("skill", "7", "Two\nlines, \u2028 \x9b and é.", "org/model:Q4_0", "styled", 0),
        Definition("title", "staff nurse", "Cares for patients."),
    ]
    text = "\n".join(map(to_line, definitions))
    assert text.isascii()
    assert read_definitions(file_of(tmp_path, text), find_skill) == definitions


def test_skills_are_found_by_id_or_label_and_the_rest_are_reported(tmp_path, caplog):
    text = """{"skill": 7, "definition": "By id.", "model": "/home/me/tiny.gguf", "note": "x"}

        {"skill": "SQL", "definition": "By label.", "model": null}
        {"skill": "COBOL", "definition": "Unknown."}
        {"title": "chef", "definition": " "}"""
    assert read_definitions(file_of(tmp_path, text), find_skill) == [
        Definition("skill", "7", "By id.", "tiny"),
        Definition("skill", "7", "By label."),
    ]
    assert "a skill that the index lacks (1, from line 4)" in caplog.text
    assert "no definition (1, from line 5)" in caplog.text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"title": "chef", "definition": "Cut of', "line 2, cannot be read"),
        ('{"title": "chef", "text": "Cooks."}', "line 2, .*`definition`"),
        ('{"definition": "Cooks."}', "line 2, needs one title or one skill"),
        ('{"title": "chef", "skill": "7", "definition": "Cooks."}', "line 2, needs one"),
        ('{"skill": "COBOL", "definition": "Old."}', "no definition for this index"),
    ],
)
def test_a_bad_import_names_its_line(tmp_path, line, message):
    with pytest.raises(SkillsearchError, match=message):
        read_definitions(file_of(tmp_path, f"\n{line}\n"), find_skill)
