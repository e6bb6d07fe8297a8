import csv
import json

import pytest

from skillsearch.evaluation.postings import posting_benchmark
from skillsearch.results import MAX_TITLE_CHARACTERS
from skillsearch.taxonomy import LabelledPosting

TITLES = {"q1": "data engineer", "q2": "registered nurse", "q3": "accountant"}
TRADES = {
    "Welder": (
        "Join steel pipes by welding in our yard.",
        ["Welding", "Steel", "Safety", "Cranes"],
    ),
    "Baker": ("Start early, baking bread and cakes.", ["Baking", "Bread", "Hygiene", "Ovens"]),
    "Analyst": ("Write SQL for weekly reports.", ["SQL", "Reports", "Excel", "Statistics"]),
}


@pytest.fixture
def measure(cli):
    def run(*arguments):
        result = cli("eval", *arguments, "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run


def values(evaluation, row=0):
    metrics = evaluation["rows"][row]["metrics"]
    return {name: figure and figure["value"] for name, figure in metrics.items()}


def write_csv(path, rows, delimiter=","):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def talentclef(tmp_path, engine):
    """Every tenth starter skill as a candidate, and one that no index has."""
    folder = tmp_path / "talentclef"
    folder.mkdir()
    uris = [skill.id for skill in engine.index.skills[::10]] + ["http://example.org/unknown"]
    corpus = [(f"c{number}", uri, "['a', 'b']") for number, uri in enumerate(uris)]
    write_csv(folder / "queries", [("q_id", "jobtitle"), *TITLES.items()], "\t")
    write_csv(folder / "corpus_elements", [("c_id", "esco_uri", "skill_aliases"), *corpus], "\t")
    qrels = [
        (q_id, 0, c_id, 1) for step, q_id in enumerate(TITLES, 3) for c_id, _, _ in corpus[::-step]
    ]
    write_csv(folder / "qrels.tsv", qrels, "\t")
    return folder


def test_ranx_scores_the_run_file_as_eval_does(measure, talentclef, tmp_path, ranx):
    evaluation = measure(talentclef, "--run", tmp_path / "run.trec")
    names = {"MAP": "map", "MRR": "mrr", "nDCG": "ndcg", "P@10": "precision@10"}
    expected = ranx.evaluate(
        ranx.Qrels.from_file(str(talentclef / "qrels.tsv"), kind="trec"),
        ranx.Run.from_file(str(tmp_path / "run.trec"), kind="trec"),
        list(names.values()),
    )
    assert {theirs: values(evaluation)[ours] for ours, theirs in names.items()} == pytest.approx(
        expected
    )
    assert "lacks 1 of the" in evaluation["warnings"][0]


def test_a_set_without_qrels_gives_a_run_of_every_candidate(cli, engine, talentclef, tmp_path):
    (talentclef / "qrels.tsv").unlink()
    assert "no qrels.tsv" in cli("eval", talentclef).stderr
    assert cli("eval", talentclef, "--run", tmp_path / "run").exit_code == 0
    lines = [line.split() for line in (tmp_path / "run").read_text().splitlines()]
    ids = [skill.id for skill in engine.index.skills[::10]]
    ranked = engine.query(TITLES["q1"], only=ids, min_score=0, top=0).skills
    assert len(lines) == len(TITLES) * len(ids)
    assert [line[2] for line in lines[:5]] == [f"c{ids.index(skill.id)}" for skill in ranked[:5]]
    assert len({line[4] for line in lines}) == len(ids)


def test_ablation_has_a_row_for_each_signal(cli, measure, engine, talentclef):
    evaluation = measure(talentclef, "--ablate")
    names = ["all signals", *(f"without {signal}" for signal in engine.index.manifest.signals)]
    assert [row["name"] for row in evaluation["rows"]] == names
    changes = [row["metrics"]["MAP"]["change"]["value"] for row in evaluation["rows"][1:]]
    assert any(changes)
    assert changes[0] == pytest.approx(values(evaluation, 1)["MAP"] - values(evaluation)["MAP"])
    table = cli("eval", talentclef, "--ablate").stdout
    assert all(text in table for text in [*names, f"{values(evaluation)['MAP']:.4f}"])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("qrels.tsv", "q1 c1\n", "q_id 0 c_id relevance"),
        ("qrels.tsv", "q9 0 c1 1\n", "'q9', which is not in queries"),
        ("qrels.tsv", "q1 0 c1 0\n", "no skill as relevant"),
        ("queries", "q_id\tjobtitle\nq1\tcook\nq1\tchef\n", "repeated"),
        ("queries", "q_id\tname\nq1\tcook\n", "no column 'jobtitle'"),
        ("corpus_elements", "c_id\tesco_uri\nc1\thttp://example.org/x\n", "none of the skills"),
    ],
)
def test_a_faulty_talentclef_file_is_named(cli, talentclef, name, text, message):
    (talentclef / name).write_text(text)
    result = cli("eval", talentclef)
    assert result.exit_code == 1
    assert message in result.stderr


def test_the_run_file_never_replaces_the_data(cli, talentclef):
    qrels = (talentclef / "qrels.tsv").read_text()
    assert cli("eval", talentclef, "--run", talentclef / "qrels.tsv").exit_code == 2
    assert (talentclef / "qrels.tsv").read_text() == qrels


def test_both_layouts_of_sentences_follow_the_protocol(measure, engine, tmp_path):
    sentence, other = "You write SQL and use Docker every day.", "We have a garden."
    rows = [(sentence, "SQL"), (other, "LABEL NOT PRESENT"), (sentence, "UNDERSPECIFIED")]
    rows += [(sentence, "no such skill"), (sentence, "sql")]
    tech = measure(write_csv(tmp_path / "tech.csv", [("sentence", "label"), *rows]))
    rows = [(0, sentence, "['SQL', 'UNK', 'no such skill']"), (1, other, "['UNK']")]
    skape = measure(write_csv(tmp_path / "skape.csv", [("", "sentence", "skills"), *rows]))
    stated = engine.query(description=sentence, kind="stated", top=0).skills
    assert tech == skape
    assert (tech["data"], tech["cases"]) == ("sentences", 1)
    assert values(tech)["RP@5"] == 0.5
    assert values(tech)["F1"] == pytest.approx(2 / (len(stated) + 2))
    assert "1 of the 2 labels" in tech["warnings"][0]


def test_false_alarms_count_distinct_long_sentences_without_a_span(measure, tmp_path):
    def row(text, tag="O"):
        tags = ["O"] * len(text.split())
        return {"tokens": text.split(), "tags_skill": tags, "tags_knowledge": [tag, *tags[1:]]}

    alarm = row("You must have strong experience with SQL and Docker .")
    quiet = row("The closing date for applications is next Friday at noon .")
    spanned = row("Python is what you will write on most days .", "B")
    rows = [alarm, alarm, quiet, spanned, row("SQL is a must .")]
    evaluation = measure(write_jsonl(tmp_path / "skillspan.jsonl", rows))
    assert (evaluation["cases"], values(evaluation)) == (2, {"False alarms": 0.5})


@pytest.fixture
def trades(cli, tmp_path):
    """The file of postings from which the index `trades` is built, with a fifth kept out."""
    rows = [
        {"title": title, "description": f"{text} Shift {number}.", "skills": tags}
        for number in range(20)
        for title, (text, tags) in TRADES.items()
    ]
    path = write_jsonl(tmp_path / "trades.jsonl", rows)
    result = cli("build", "trades", "--postings", path, "--split", "80:0:20")
    assert result.exit_code == 0, result.stderr
    return path


def test_a_kept_out_part_is_scored_and_held_postings_are_warned_of(cli, measure, trades):
    kept_out, whole = measure("test", "-i", "trades"), measure(trades, "-i", "trades")
    assert kept_out["warnings"] == []
    assert values(kept_out)["Recall@5"] > 0.9
    assert f"holds {60 - kept_out['cases']} of these 60 postings" in whole["warnings"][0]
    assert "no valid part" in cli("eval", "valid", "-i", "trades").stderr


def test_unseen_tags_are_misses_and_untagged_postings_are_left_out(measure, trades, tmp_path):
    rows = [
        {"title": "Baker", "description": "Bread.", "skills": [" BAKING", "baking", "Juggling"]},
        {"title": "Clerk", "description": "Filing.", "skills": []},
    ]
    evaluation = measure(write_jsonl(tmp_path / "new.jsonl", rows), "-i", "trades")
    assert (evaluation["cases"], values(evaluation)["Recall@100"]) == (1, 0.5)


def test_a_skill_is_explicit_when_its_label_is_a_substring_of_the_plain_text(engine):
    posting = LabelledPosting(
        "NoSQL  lead", "<p>Fire <b>juggling</b></p>", ("Fire Juggling", "Zorbing")
    )
    [case] = posting_benchmark([posting], engine.index, title_only=False, given_half=False).cases
    text = "nosql lead\nfire juggling"
    named = {skill.id for skill in engine.index.skills if skill.label.casefold() in text}
    assert engine.index.find_skill("SQL").id in named
    assert case.explicit == named | {"fire juggling"}


def test_title_only_scores_as_if_there_were_no_descriptions(measure, trades, tmp_path):
    row = {"title": "Baker", "description": TRADES["Analyst"][0], "skills": ["SQL", "Bread"]}
    full = write_jsonl(tmp_path / "full.jsonl", [row])
    bare = write_jsonl(tmp_path / "bare.jsonl", [row | {"description": ""}])
    title_only = measure(full, "-i", "trades", "--title-only")
    assert title_only == measure(bare, "-i", "trades") != measure(full, "-i", "trades")


def test_given_half_scores_the_other_half_with_and_without_telling(measure, trades, tmp_path):
    rows = [
        {"title": f"Worker {number}", "description": "Join us.", "skills": tags}
        for number, (_, tags) in enumerate([*TRADES.values(), ("", ["SQL", "Juggling"])])
    ]
    evaluation = measure(
        write_jsonl(tmp_path / "vague.jsonl", rows), "-i", "trades", "--given-half"
    )
    told, untold = values(evaluation), values(evaluation, 1)
    assert evaluation["cases"] == 3
    assert evaluation["rows"][1]["name"] == "without given skills"
    assert told["P@100"] == untold["P@100"] == pytest.approx(2 / 100)
    assert told["MAP@100"] > untold["MAP@100"]


def test_a_posting_that_the_engine_refuses_scores_zero(measure, tmp_path):
    too_long = "x" * (MAX_TITLE_CHARACTERS + 1)
    rows = [{"title": title, "skills": ["SQL"]} for title in ("SQL developer", too_long)]
    evaluation = measure(write_jsonl(tmp_path / "jobs.jsonl", rows))
    assert values(evaluation)["Recall@100"] == 0.5
    assert "Scored as finding nothing" in evaluation["warnings"][0]


def test_a_wrong_path_or_option_is_explained(cli, talentclef, tmp_path):
    assert "no file or folder" in cli("eval", tmp_path / "missing").stderr
    assert "has no file 'queries'" in cli("eval", tmp_path).stderr
    unlabelled = write_csv(tmp_path / "jobs.csv", [("title",), ("cook",)])
    assert "no labelled postings or sentences (found: title)" in cli("eval", unlabelled).stderr
    assert "for labelled postings" in cli("eval", talentclef, "--title-only").stderr
