"""An index of labelled postings, before any training."""

import json

import pytest

import skillsearch
from skillsearch.holdout import held_out
from skillsearch.taxonomy import LabelledPosting, Taxonomy
from tests.postings import labelled_postings, write_postings


@pytest.fixture(scope="module")
def index(tagged_home):
    return skillsearch.open(tagged_home / "indexes" / "tagged")


def figures(cli, *arguments):
    result = cli("eval", *arguments, "-i", "tagged", "--format", "json")
    rows = json.loads(result.stdout)["rows"]
    return {r["name"]: {m: e and e["value"] for m, e in r["metrics"].items()} for r in rows}


def test_scores_are_the_share_of_skills_that_are_tags(index):
    postings = labelled_postings(200, seed=2)
    pairs = [
        (skill.score, skill.label in posting["skills"])
        for posting, result in zip(postings, index.annotate(postings, min_score=0.1), strict=True)
        for skill in result.skills
    ]
    for low, high in ((0.1, 0.5), (0.5, 1)):
        scores, tags = zip(*(pair for pair in pairs if low <= pair[0] <= high), strict=True)
        assert sum(tags) / len(tags) == pytest.approx(sum(scores) / len(scores), abs=0.1)


def test_a_title_or_a_description_alone_finds_its_trade(index):
    posting = labelled_postings(1, seed=3)[0]
    trade = {tag for p in labelled_postings(480)[::13] for tag in p["skills"]}
    for field in ("title", "description"):
        skills = index.query(**{field: posting[field]}, min_score=0, top=5).skills
        assert {skill.label for skill in skills} <= trade


def test_every_signal_can_be_left_out(cli, tagged):
    rows = figures(cli, tagged, "--ablate")
    assert {"without neighbours", "without mentions", "without cooccurrence"} < rows.keys()
    assert rows["all signals"]["MRR"] > 0.85
    assert min(row["MRR"] for row in rows.values()) > 0.4


def test_known_skills_bring_in_their_trade_and_are_not_returned(index):
    tags = labelled_postings(1, seed=4)[0]["skills"]
    trade = {tag for p in labelled_postings(480)[::13] for tag in p["skills"]}
    skills = index.query(with_=tags, min_score=0, top=5).skills
    assert not {skill.label for skill in skills} & set(tags)
    assert len({skill.label for skill in skills} & trade) >= 4


def test_explain_gives_each_signal_its_part_and_changes_no_score(index):
    posting = {key: labelled_postings(1)[0][key] for key in ("title", "description")}
    plain, explained = (index.query(**posting, min_score=0, explain=e) for e in (False, True))
    assert [s.score for s in plain.skills] == [s.score for s in explained.skills]
    assert {"neighbours", "mentions", "cooccurrence"} <= explained.skills[0].signals.keys()
    assert all(skill.reason for skill in plain.skills if skill.kind == "inferred")


def test_a_posting_scores_the_same_alone_and_in_a_batch(index):
    postings = labelled_postings(70, seed=5)
    for posting, result in list(zip(postings, index.annotate(postings), strict=True))[::9]:
        alone = index.query(posting["title"], posting["description"], top=0)
        expected = {skill.id: skill.score for skill in alone.skills}
        assert {s.id: s.score for s in result.skills} == pytest.approx(expected, abs=1e-3)


def test_a_few_postings_serve_as_neighbours_and_say_so(cli, tmp_path):
    postings = labelled_postings(10)
    built = cli("build", "few", "--postings", write_postings(tmp_path / "few.jsonl", postings))
    assert "Too few different postings (10" in built.stderr
    result = skillsearch.open("few").query(postings[0]["title"], min_score=0, top=3)
    assert {skill.label for skill in result.skills} <= set(postings[0]["skills"])


def test_a_recipe_can_search_neighbours_approximately(cli, tagged, tmp_path):
    exact = figures(cli, tagged, "--title-only")["all signals"]["Recall@30"]
    (tmp_path / "ivf.toml").write_text('[neighbours]\nfaiss = "IVF8,SQ8"\nprobes = 2\n')
    assert cli("build", "tagged", "--recipe", tmp_path / "ivf.toml").exit_code == 0
    assert figures(cli, tagged, "--title-only")["all signals"]["Recall@30"] > exact - 0.05


def test_the_fold_avoids_what_a_classifier_has_seen():
    postings = tuple(LabelledPosting(f"job {n}", f"text {n}", ("a",)) for n in range(200))
    fold = held_out(Taxonomy((), postings=postings))
    seen = {posting.key for posting in postings} - {posting.key for posting in fold}
    assert len(fold) == 40
    assert set(held_out(Taxonomy((), postings=postings[::-1]), seen)) == set(fold)
