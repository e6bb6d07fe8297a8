import json
import tarfile

import pytest

from skillsearch import SkillsearchError
from skillsearch.sources.columns import PostingColumns
from skillsearch.sources.labelled import read_labelled_postings
from skillsearch.taxonomy import LabelledPosting


@pytest.fixture
def archive(tmp_path):
    """In the layout of Bhola et al.'s: ids repeat, and requirements may be empty."""
    keys = "job_id", "job_title", "requirements_and_role", "job_requirements", "skills_required"
    jobs = [
        ("J1", "Cook", "prepare meals", "hygiene certificate", ["Cooking", "Food Safety"]),
        ("J1", "Porter", "carry bags", "", ["Lifting"]),
    ]
    (tmp_path / "data").mkdir()
    document = {"jobs": [dict(zip(keys, job, strict=True)) for job in jobs]}
    (tmp_path / "data" / "mycareersfuture.json").write_text(json.dumps(document))
    (tmp_path / "data" / "._mycareersfuture.json").write_text("junk")
    with tarfile.open(tmp_path / "mycareersfuture.tar.gz", "w:gz") as packed:
        packed.add(tmp_path / "data", "data")
    return tmp_path / "mycareersfuture.tar.gz"


def test_bholas_archive_is_read(archive):
    assert read_labelled_postings(archive) == [
        LabelledPosting(
            "Cook", "prepare meals\n\nhygiene certificate", ("Cooking", "Food Safety"), "J1"
        ),
        LabelledPosting("Porter", "carry bags", ("Lifting",), "J1"),
    ]


def test_half_an_archive_is_refused(archive):
    archive.write_bytes(archive.read_bytes()[:200])
    with pytest.raises(SkillsearchError, match="damaged or incomplete"):
        read_labelled_postings(archive)


def test_the_portals_json_is_read(tmp_path):
    skills = [{"skill": "Cooking", "uuid": "a", "isKeySkill": False}, {"skill": "Menus"}]
    job = {"uuid": "u1", "skills": skills, "title": "Cook", "description": "<p>Cook.</p>"}
    (tmp_path / "api.json").write_text(json.dumps({"results": [job], "total": 1}))
    assert read_labelled_postings(tmp_path / "api.json") == [
        LabelledPosting("Cook", "<p>Cook.</p>", ("Cooking", "Menus"), "u1")
    ]


@pytest.mark.parametrize(
    "cell",
    ["SQL|Food, Drink", "SQL; Food, Drink", "['SQL', 'Food, Drink']", 'SQL, ""Food, Drink""'],
)
def test_tags_are_split_on_what_the_column_uses(tmp_path, cell):
    (tmp_path / "jobs.csv").write_text(f'title,tags\nCook,"{cell}"\n')
    assert read_labelled_postings(tmp_path / "jobs.csv")[0].skills == ("SQL", "Food, Drink")


def test_postings_without_text_or_tags_are_counted(tmp_path, caplog):
    (tmp_path / "jobs.csv").write_text("title,skills\nCook,Cooking\nPorter,\n,Lifting\n")
    assert [p.title for p in read_labelled_postings(tmp_path / "jobs.csv")] == ["Cook"]
    assert "Left out 2 postings" in caplog.text


def test_other_columns_must_be_named(tmp_path):
    (path := tmp_path / "jobs.csv").write_text("advert,needs,empty\nCook meals.,Cooking,\n")
    columns = PostingColumns(text=("advert",))
    with pytest.raises(SkillsearchError, match="--skills-column"):
        read_labelled_postings(path, columns)
    with pytest.raises(SkillsearchError, match="No posting"):
        read_labelled_postings(path, columns, "empty")
    assert read_labelled_postings(path, columns, "needs") == [
        LabelledPosting("", "Cook meals.", ("Cooking",))
    ]
