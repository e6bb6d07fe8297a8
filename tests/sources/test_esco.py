import gzip

import pytest

from skillsearch import SkillsearchError
from skillsearch.sources.esco import esco_files, read_esco
from skillsearch.taxonomy import Group, Occupation, Skill
from tests.sources import esco_release as release
from tests.sources.esco_release import ANALYST, BAKE, BAKER, CRAFTS, FOOD, HANDS, KNEAD, SQL


def read(path):
    return read_esco(esco_files(path))


@pytest.mark.parametrize("version", ["1.1", "1.2"])
def test_a_release_is_read_whole(tmp_path, version):
    taxonomy = read(release.write_release(tmp_path, version))
    assert taxonomy.skills == (
        Skill(BAKE, "bake bread", ("make loaves", "bread baking"),
              'Turns dough, hot, into "loaves".', "skill/competence", "sector-specific", (FOOD,)),
        Skill(KNEAD, "knead dough", (), "Works dough by hand.",
              "skill/competence", "sector-specific", (BAKE,), ("green",)),
        Skill(SQL, "SQL", ("sequel",), "Asks databases.",
              "knowledge", "cross-sector", (), ("digital", "green")),
    )  # fmt: skip
    assert taxonomy.occupations == (
        Occupation(ANALYST, "data analyst", (), "Studies data.", "0210", (), (SQL,)),
        Occupation(BAKER, "baker", ("bread maker",), "Makes bread.", "7512",
                   (CRAFTS,), (BAKE,), (KNEAD,)),
    )  # fmt: skip
    assert taxonomy.groups == (
        Group(FOOD, "making food", "S6.1", broader=(HANDS,)),
        Group(HANDS, "handling", "S6"),
        Group(CRAFTS, "Food crafts", "7512"),
    )


def test_dangling_links_are_reported_once(tmp_path, caplog):
    read(release.write_release(tmp_path))
    assert caplog.text.count("Left out") == caplog.text.count("Left out 2 links") == 1


def test_unpacked_gzipped_and_repacked_files_read_as_the_zips_do(tmp_path):
    expected = read(release.write_release(tmp_path / "zips", "1.2"))
    texts = release.files("1.2")
    (tmp_path / "plain").mkdir()
    for name, text in texts.items():
        if "Relations" in name:
            (tmp_path / "plain" / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
        else:
            (tmp_path / "plain" / name).write_bytes(text.encode("utf-8-sig"))
    nested = {f"ESCO/{name}": text for name, text in texts.items()}
    release.write_zip(tmp_path / "mac.zip", nested | {"__MACOSX/ESCO/._skills_en.csv": "junk"})
    assert read(tmp_path / "plain") == read(tmp_path / "mac.zip") == expected


@pytest.mark.parametrize("version", ["1.1", "1.2"])
def test_the_language_is_that_of_the_file_names(tmp_path, version):
    assert read(release.write_release(tmp_path, version, "de")).language == "de"
    with pytest.raises(SkillsearchError, match=r"mix languages \(de, fr\)"):
        read(release.write_release(tmp_path, version, "fr"))


def test_each_zip_of_two_says_that_the_other_is_missing(tmp_path, caplog):
    release.write_release(tmp_path)
    assert len(read(tmp_path / "classification-en.zip").skills) == 3
    assert "second zip" in caplog.text
    with pytest.raises(SkillsearchError, match="Found no ESCO skills"):
        read(tmp_path / "relations.zip")


def test_a_users_own_skills_csv_is_not_taken_for_esco(tmp_path):
    (tmp_path / "skills.csv").write_text("label\nwelding\n")
    assert esco_files(tmp_path) == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: text.index("Turns")],
        lambda text: text[: text.index("knead dough")],
        lambda text: text.replace("preferredLabel", "label"),
        lambda text: text.encode("utf-16"),
    ],
    ids=["cut in quotes", "cut between cells", "a column missing", "not UTF-8"],
)
def test_a_damaged_table_is_refused(tmp_path, damage):
    text = damage(release.files()["skills_en.csv"])
    with pytest.raises(SkillsearchError, match=r"esco\.zip is damaged or incomplete"):
        read(release.write_zip(tmp_path / "esco.zip", {"skills_en.csv": text}))


def test_the_real_release_has_its_published_counts(data, caplog):
    taxonomy = read(data / "esco")
    assert (len(taxonomy.skills), len(taxonomy.occupations)) == (13_896, 3_007)
    assert "Left out 67 links" in caplog.text
