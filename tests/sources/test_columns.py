import pytest

from skillsearch.errors import SkillsearchError
from skillsearch.results import Posting
from skillsearch.sources.columns import PostingColumns, cell_text
from skillsearch.sources.rows import Table


def choose(*columns, **named):
    return PostingColumns(**named).choose(Table("jobs.csv", columns, iter(())))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (["Job ID", "jobTitle", "JOB-DESCRIPTION"], ("Job ID", "jobTitle", ("JOB-DESCRIPTION",))),
        (["Title", "Job Title"], (None, "Job Title", ())),
        (["description", "description_html", "text"], (None, None, ("description",))),
        (["content", "Requirements", "skills"], (None, None, ("content", "Requirements"))),
        (
            ["job_title", "requirements_and_role", "job_requirements", "job_id"],
            ("job_id", "job_title", ("requirements_and_role", "job_requirements")),
        ),
    ],
)
def test_usual_names_are_recognised(columns, expected):
    assert choose(*columns) == PostingColumns(*expected)


def test_options_win_over_usual_names():
    chosen = choose("id", "Ref", "text", "Body", id="ref", title="text", text=["body"])
    assert chosen == PostingColumns("Ref", "text", ("Body",))


def test_a_file_without_usual_names_gets_a_list_of_its_columns():
    with pytest.raises(SkillsearchError) as raised:
        choose("ref", "body")
    assert str(raised.value) == (
        "jobs.csv has no title or description column (found: ref, body). "
        "Name one with --text-column."
    )


def test_an_empty_file_is_not_asked_for_a_column():
    with pytest.raises(SkillsearchError, match="no header and no readable row"):
        choose()


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(SkillsearchError, match=r"no column 'bdy' \(found: title, body\)"):
        choose("title", "body", text=["bdy"])


def test_two_columns_of_one_name_are_ambiguous():
    with pytest.raises(SkillsearchError, match=r"title, title \(2\).*--title-column"):
        choose("title", "title (2)")
    assert choose("title", "title (2)", title="title (2)").title == "title (2)"


def test_text_columns_are_joined_by_a_blank_line():
    row = {"t": "Chef", "a": "Cook.", "b": None, "c": ["Bake.", "Plan."]}
    posting = PostingColumns(title="t", text=("a", "b", "c")).posting(row)
    assert posting == Posting(title="Chef", description="Cook.\n\nBake.\nPlan.")


@pytest.mark.parametrize(
    ("cell", "text"),
    [("007", "007"), (7.0, "7"), (float("nan"), ""), ({"name": "Acme", "value": 12}, "12")],
)
def test_cells_as_text(cell, text):
    assert cell_text(cell) == text
