from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skillsearch
from skillsearch import Posting, SkillsearchError

ADVERT = "You write Python and SQL, and manage stakeholders. We offer a pension and free lunch."
GERMAN = (
    "Wir suchen eine Fachkraft, die unsere Kunden berät und für die Buchhaltung zuständig ist. "
    "Sie sind auch mit dem Schweißen von Stahl vertraut und haben eine Ausbildung."
)


def labels(result, kind=None):
    return [skill.label for skill in result.skills if kind in (None, skill.kind)]


def test_a_title_gives_the_skills_of_its_occupation(engine):
    result = engine.query("registered nurse")
    assert result.occupations[0].label == "registered nurse"
    assert {"medication administration", "wound care"} <= set(labels(result, "inferred"))
    assert all(skill.reason and not skill.evidence for skill in result.skills)


def test_skills_are_unique_and_sorted_by_score_then_id(engine):
    skills = engine.query("data engineer", ADVERT, min_score=0, top=0).skills
    assert len({skill.id for skill in skills}) == len(skills) == len(engine.index.skills)
    assert list(skills) == sorted(skills, key=lambda skill: (-skill.score, skill.id))
    assert 0 <= skills[-1].score < skills[0].score <= 1


def test_only_and_kind_come_before_the_threshold_and_top(engine):
    options = {"only": ["SQL", "welding", "ETL"], "min_score": 0}
    assert labels(engine.query("data engineer", ADVERT, top=2, **options)) == ["SQL", "ETL"]
    assert labels(engine.query("data engineer", ADVERT, top=1, kind="inferred", **options)) == [
        "ETL"
    ]


def test_the_plain_stated_ranking_is_as_deep_as_asked(engine):
    skills = engine.query("", "We offer free lunch.", kind="stated", min_score=0, top=300).skills
    assert len(skills) == 300
    assert all(skill.evidence for skill in skills)


@pytest.mark.parametrize(
    "options", [{"top": -1}, {"min_score": 2}, {"kind": "any"}, {"only": ["no such skill"]}]
)
def test_bad_options_are_refused_before_anything_is_read(engine, options):
    with pytest.raises(SkillsearchError):
        engine.annotate(iter(pytest.fail, None), **options)


def test_annotate_gives_one_result_for_whatever_it_is_given(engine):
    postings = [
        Posting(title="baker"),
        {"description": ADVERT},
        ADVERT,
        " ",
        None,
        7,
        "x" * 200_001,
    ]
    statuses = [result.status for result in engine.annotate(postings)]
    assert statuses == ["ok", "ok", "ok", "empty", "empty", "error", "error"]


@pytest.mark.parametrize("posting", [Posting(title="baker"), {"title": "baker"}, ADVERT])
def test_annotate_takes_a_single_posting_too(engine, posting):
    assert [result.status for result in engine.annotate(posting)] == ["ok"]


def test_annotate_streams(engine):
    numbers = count()
    results = engine.annotate({"title": f"baker {number}"} for number in numbers)
    assert len(list(islice(results, 3))) == 3
    assert next(numbers) < 200


def test_threads_get_the_same_answers(engine):
    texts = [f"{ADVERT} You have {years} years of welding." for years in range(12)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda text: engine.query("", text), texts))
    fresh = skillsearch.open(engine.index.folder)
    assert [labels(result) for result in together] == [labels(fresh.query("", t)) for t in texts]


PIECES = ["Python", "C++", "first aid", "manage budgets", "Excel", "cafe\u0301", "İ", "ß", "看護"]
PIECES += ["🚀", "👩\u200d🔧", "\ud83d", "\r\n", "\n- ", ". ", ", ", " ", " and "]
PIECES += ["<b>", "&amp;", "**"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=14).map("".join)


@settings(max_examples=80)
@given(title=TEXTS, description=TEXTS)
def test_evidence_is_a_slice_of_the_plain_text(engine, title, description):
    fields = {"title": title, "description": description}
    for skill in engine.query(**fields, kind="stated", min_score=0).skills:
        assert skill.evidence
        for place in skill.evidence:
            assert (
                skillsearch.plain_text(fields[place.field])[place.start : place.end] == place.text
            )


def test_another_language_is_warned_of(engine):
    assert "--recipe multilingual" in engine.query("", GERMAN).warnings[0]
    assert not engine.query("", ADVERT).warnings


@pytest.mark.integration
def test_a_multilingual_encoder_reads_another_language(cli, tmp_path):
    (tmp_path / "skills.txt").write_text("bookkeeping\nwelding steel\nbaking bread\nwound care\n")
    built = cli("build", "own", "--from", tmp_path / "skills.txt", "--recipe", "multilingual")
    assert "goes without" in built.stderr
    result = skillsearch.open("own").query("", GERMAN)
    assert set(labels(result, "stated")) == {"bookkeeping", "welding steel"}
    assert not result.warnings


def test_the_fast_recipe_answers_like_the_default(cli, engine):
    assert cli("build", "starter", "--recipe", "fast").exit_code == 0
    fast = skillsearch.open("starter")
    assert {"Python", "SQL"} <= set(labels(fast.query("", ADVERT), "stated"))
    assert len(set(labels(fast.query("plumber"))) & set(labels(engine.query("plumber")))) >= 7
