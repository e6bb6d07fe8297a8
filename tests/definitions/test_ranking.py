"""What definitions do to a query's answer."""

import json
import sys

import pytest

import skillsearch

BREAD, CAKES = "Bakes bread in a hot oven.", "Decorates wedding cakes with icing."


@pytest.fixture
def build(cli, tmp_path):
    """Builds the index `own` from names, and imports definitions into it."""

    def build(names, definitions, *options):
        (tmp_path / "names.txt").write_text("\n".join(names))
        (tmp_path / "lines.jsonl").write_text("\n".join(map(json.dumps, definitions)))
        assert cli("build", "own", "--from", tmp_path / "names.txt", *options).exit_code == 0
        if definitions:
            assert cli("define", "own", "--import", tmp_path / "lines.jsonl").exit_code == 0
        return skillsearch.open("own")

    return build


def test_definitions_are_compared_within_a_configuration_and_averaged(build):
    texts = {
        "both": (BREAD, CAKES),
        "first": (BREAD, BREAD),
        "second": (CAKES, CAKES),
        "crossed": (CAKES, BREAD),
    }
    subjects = [({"skill": name}, own) for name, own in texts.items()]
    definitions = [
        subject | {"definition": text, "model": model, "prompt": "plain"}
        for subject, own in [*subjects, ({"title": "worker"}, texts["both"])]
        for model, text in zip(("small", "large"), own, strict=True)
    ]
    engine = build(texts, definitions, "--recipe", "definitions-paper")
    score = {skill.label: skill.score for skill in engine.query("worker", min_score=0).skills}
    assert score["both"] == pytest.approx(1, abs=1e-3)
    assert score["crossed"] < 0.9
    middle = (score["both"] + score["crossed"]) / 2
    assert [score["first"], score["second"]] == pytest.approx([middle, middle], abs=1e-3)


def test_an_imported_title_definition_steers_the_ranking_with_no_llm(build, monkeypatch):
    monkeypatch.setitem(sys.modules, "llama_cpp", None)
    meanings = {"grade 7": "Bakes bread and rolls.", "grade 8": "Welds steel pipes."}
    definitions = [{"title": title, "definition": text} for title, text in meanings.items()]
    engine = build(["bread baking", "welding"], definitions)
    best = [engine.query(title, min_score=0, define=True).skills[0].label for title in meanings]
    assert best == ["bread baking", "welding"]


def test_a_bare_name_borrows_the_starter_catalogues_definition(build, engine):
    own = build(["kubernetes", "zorbing"], []).index
    assert own.find_skill("kubernetes").definition
    assert [s.definition for s in own.skills] == [
        engine.index.find_skill("Kubernetes").definition,
        "",
    ]


def test_annotate_defines_each_distinct_title_once(cli, kitchen, llm, tmp_path):
    assert cli("define", "kitchen", "--model", llm.spec, "--limit", "1").exit_code == 0
    (tmp_path / "jobs.csv").write_text("title\nchef\nbaker\nChef\n")
    llm.names.clear()
    options = "-i", "kitchen", "--define", "-o", tmp_path / "out.jsonl"
    assert cli("annotate", tmp_path / "jobs.csv", *options).exit_code == 0
    assert sorted(name.lower() for name in llm.names) == ["baker", "chef"]
