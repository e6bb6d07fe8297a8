"""The kinds of mistake that skill extractors are known for. The cases are model-labelled."""

import json

import pytest

import skillsearch
from skillsearch.encoders.onnx import OnnxEncoder
from skillsearch.stated import reader

EXCEL, GO, SWIFT, R = "Microsoft Excel", "Go programming", "Swift programming", "R programming"

# The kind, the description, what it states, and what must not be returned.
CASES = [
    ("symbols", "We build desktop tools in C#/.NET and some C++17.", ["C#", ".NET", "C++"], []),
    ("symbols", "Tech: PHP, MySQL, CSS & JavaScript.", ["PHP", "CSS", "JavaScript"], ["Java"]),
    ("symbols", "experience in c# and node.js", ["C#", "Node.js"], ["C++", "C programming"]),
    ("short names", "The statistical analysis is done in R.", [R], []),
    ("short names", "You will advise our R&D department.", [], [R]),
    ("short names", "You hold a category C driving licence.", [], ["C programming", "C++"]),
    ("word sense", "You write backend services in Go and Rust.", [GO, "Rust programming"], []),
    ("word sense", "You go above and beyond to serve guests.", [], [GO]),
    ("word sense", "You excel in a busy kitchen.", [], [EXCEL]),
    ("word sense", "Good knowledge of excel and word.", [EXCEL], []),
    ("word sense", "Ensure swift resolution of complaints.", [], [SWIFT]),
    ("word sense", "Build iPhone apps in Swift.", [SWIFT], []),
    ("word sense", "Polish cutlery and glassware before service.", [], ["Polish language"]),
    ("word sense", "You speak fluent Polish.", ["Polish language"], []),
    ("word sense", "Treat rust on car bodies before painting.", [], ["Rust programming"]),
    ("products", "Schedule data jobs with Airflow.", ["Apache Airflow"], []),
    ("negation", "Knowledge of Python is not required.", [], ["Python"]),
    ("negation", "You don't need German, but SQL is essential.", ["SQL"], ["German"]),
    ("negation", "You know not only SQL but also Python.", ["SQL", "Python"], []),
    ("inflection", "You have managed budgets for years.", ["budgeting"], []),
    ("inflection", "Operating forklifts in the warehouse.", ["forklift operation"], []),
    ("odd tokens", "24/7 on-call, 3+ yrs w/ PostgreSQL (v12+) 🚀", ["PostgreSQL"], []),
    ("markup", "**Need:** `PHP`, [SQL](https://example.com/java)", ["PHP", "SQL"], ["Java"]),
    ("markup", "&lt;li&gt;Kubernetes&lt;/li&gt;&lt;li&gt;PHP&lt;/li&gt;", ["Kubernetes"], []),
    ("long text", "we sit near the river in an old mill " * 150 + "you must know SQL", ["SQL"], []),
    ("sections", "Duties\n- Give first aid\nPerks\n- German classes", ["first aid"], ["German"]),
]
NO_SKILL = [
    "Enjoy 25 days of holiday, private medical cover and free fruit.",
    "We are an equal opportunity employer and do not discriminate by race or religion.",
    "Send your CV and cover letter before 30 June.",
    "Please read our privacy policy to learn how we handle your data.",
    "Competitive salary and stock options.",
    "You hit the ground running.",
]


def stated(engine, description, title=""):
    return {s.label: s for s in engine.query(title, description, top=0, kind="stated").skills}


def check(engine, description, present, absent, title=""):
    assert set(present) <= stated(engine, description, title).keys()
    assert not {skill.label for skill in engine.query(title, description).skills} & set(absent)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]}: {case[1][:30]}")
def test_kind(engine, case):
    check(engine, *case[1:])


@pytest.mark.parametrize("description", NO_SKILL)
def test_boilerplate_and_idioms_state_nothing(engine, description):
    assert not stated(engine, description)


def test_each_item_of_a_list_has_its_own_span(engine):
    found = stated(engine, "Python, SQL and stakeholder management")
    assert {label: skill.evidence[0].text for label, skill in found.items()} == {
        label: label for label in ("Python", "SQL", "stakeholder management")
    }


def test_a_list_of_bare_names_settles_senses_too(cli, tmp_path):
    names = ["Go", "Excel", "Swift", "Customer Service", "Food Hygiene", "Project Management"]
    (tmp_path / "own.txt").write_text("\n".join(names))
    cli("build", "own", "--from", tmp_path / "own.txt")
    own = skillsearch.open("own")
    check(own, "You go the extra mile and excel at swift customer service.", names[3:4], names[:3])
    check(own, "You write microservices in Go and keep reports in Excel.", names[:2], names[2:5])


def test_a_repeated_sentence_is_encoded_once_while_it_is_cached(engine, monkeypatch):
    fresh, encode, encoded = skillsearch.open(engine.index.folder), OnnxEncoder.encode, []
    monkeypatch.setattr(OnnxEncoder, "encode", lambda e, t: encoded.extend(t) or encode(e, t))
    monkeypatch.setattr(reader, "_CACHED_SENTENCES", 2)
    first, *others = [f"You know {name}." for name in ("SQL", "PHP", "CSS")]
    list(fresh.annotate([first, first]))
    fresh.query("", first)
    assert encoded == [first]
    fresh.query("", " ".join(others))
    fresh.query("", first)
    assert encoded.count(first) == 2


@pytest.mark.integration
def test_the_cases_beside_the_data_hold_on_esco(cli, data):
    cli("build", "esco", "--from", data / "esco")
    esco = skillsearch.open("esco")
    for line in (data.parent / "cases" / "esco-descriptions.jsonl").read_text().splitlines():
        case = json.loads(line)
        text, title = case["description"], case.get("title", "")
        check(esco, text, case.get("stated", []), case.get("absent", []), title)
        assert not (case.get("nothing_stated") and stated(esco, text, title))
