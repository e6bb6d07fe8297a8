import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import skillsearch
from skillsearch.index.folder import locate
from skillsearch.server import answers

DESCRIPTION = "<p>🚀 You will write <b>SQL</b> and Python.</p><p>Experience of Apache Kafka.</p>"


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"top": 3, "min_score": 0, "explain": True}, ["-k", "3", "--min-score", "0", "--explain"]),
        ({"kind": "inferred", "with": ["Docker"]}, ["--kind", "inferred", "--with", "Docker"]),
    ],
)
def test_a_query_gets_the_json_of_the_cli(client, cli, options, flags):
    body = {"title": "data engineer", "description": DESCRIPTION} | options
    printed = cli("query", "data engineer", "-d", DESCRIPTION, "--format", "json", *flags)
    answer = client.post("/v1/query", json=body).json()
    assert answer["skills"]
    assert answer == json.loads(printed.stdout)


def test_only_is_a_list_of_names(client):
    answer = client.post("/v1/query", json={"description": DESCRIPTION, "only": ["sql"]}).json()
    assert [skill["label"] for skill in answer["skills"]] == ["SQL"]


def test_evidence_counts_code_points_in_the_plain_text(client):
    text = client.post("/v1/plain-text", json={"description": DESCRIPTION}).json()
    answer = client.post("/v1/query", json={"description": DESCRIPTION, "kind": "stated"}).json()
    spans = [span for skill in answer["skills"] for span in skill["evidence"]]
    assert spans
    assert all(text[s["field"]][s["start"] : s["end"]] == s["text"] for s in spans)


def test_half_an_emoji_is_no_failure(client):
    body = json.dumps({"title": "cook \ud83d", "description": "Write SQL \ud83d daily."})
    for path in "/v1/query", "/v1/plain-text":
        response = client.post(path, content=body, headers={"Content-Type": "application/json"})
        assert response.status_code == 200


def test_a_batch_answers_every_posting_in_order(client):
    postings = [{"title": "nurse"}, {}, {"title": "x" * 5000}, {"description": DESCRIPTION}]
    postings[0]["description"] = None
    results = client.post("/v1/annotate", json={"postings": postings}).json()["results"]
    assert [result["status"] for result in results] == ["ok", "empty", "error", "ok"]
    assert results == [result.to_dict() for result in skillsearch.open().annotate(postings)]


def test_an_answer_that_would_be_huge_is_refused(client, monkeypatch):
    monkeypatch.setattr(answers, "MAX_ANSWER_SKILLS", 100)
    response = client.post("/v1/annotate", json={"postings": [{"title": "cook"}], "min_score": 0})
    assert response.status_code == 413
    assert "Set top" in response.json()["error"]


def test_health_and_queries_are_answered_during_a_batch(client, monkeypatch):
    started, may_finish = threading.Event(), threading.Event()

    def held(results):
        started.set()
        assert may_finish.wait(60)
        return answers.batch_answer(results)

    monkeypatch.setattr("skillsearch.server.routes.batch_answer", held)
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(client.post, "/v1/annotate", json={"postings": [{"title": "cook"}]})
        assert started.wait(60)
        assert client.get("/v1/health").json() == {"status": "ok"}
        assert client.post("/v1/query", json={"title": "nurse"}).json()["skills"]
        may_finish.set()
        assert batch.result().status_code == 200


def test_skills_and_occupations_are_looked_up(client):
    skills = client.get("/v1/skills", params={"id": ["pyspark", "SQL"]}).json()["skills"]
    assert [skill["label"] for skill in skills] == ["Apache Spark", "SQL"]
    assert all(skill["definition"] for skill in skills)
    (found,) = client.get("/v1/labels?of=occupations&q=data+eng&top=1").json()["labels"]
    (job,) = client.get("/v1/occupations", params={"id": found["id"]}).json()["occupations"]
    assert job["label"] == "data engineer"
    assert skills[1]["id"] in job["essential"]
    assert client.get("/v1/skills?id=no+such+skill").status_code == 404


def test_a_skill_with_only_a_name_shows_its_written_definition(client, build_index, cli, tmp_path):
    build_index("label,definition\nzorbing,\nyodelling,Official.\n")
    lines = [{"skill": skill, "definition": "Written."} for skill in ("zorbing", "yodelling")]
    (tmp_path / "written.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert cli("define", "own", "--import", tmp_path / "written.jsonl").exit_code == 0
    skills = client.get("/v1/skills?index=own&id=zorbing&id=yodelling").json()["skills"]
    assert [skill["definition"] for skill in skills] == ["Written.", "Official."]


def test_new_rebuilt_and_removed_indexes_need_no_restart(client, build_index, cli):
    def ask():
        return client.post("/v1/query", json={"index": "own", "title": "welder", "min_score": 0})

    assert ask().status_code == 404
    build_index("label\nwelding\n")
    assert [skill["label"] for skill in ask().json()["skills"]] == ["welding"]
    assert client.get("/v1/indexes").json()["indexes"] == [
        {"name": "own", "default": False},
        {"name": "starter", "default": True},
    ]
    build_index("label\nbrazing\n")
    assert [skill["label"] for skill in ask().json()["skills"]] == ["brazing"]
    assert client.get("/v1/labels?index=own&q=br").json()["labels"][0]["label"] == "brazing"
    assert cli("remove", "own", "--yes").exit_code == 0
    assert ask().status_code == 404


def test_only_the_operator_can_give_a_path(make_client):
    folder = str(locate("starter"))
    client = make_client(folder)
    assert client.post("/v1/query", json={"title": "cook"}).json()["index"] == "starter"
    assert client.post("/v1/query", json={"title": "cook", "index": folder}).status_code == 404


def test_a_damaged_index_is_the_servers_fault_and_shows_no_path(client, build_index, home):
    build_index("label\nwelding\n")
    (locate("own") / "manifest.json").write_text("{")
    response = client.post("/v1/query", json={"index": "own", "title": "welder"})
    assert response.status_code == 503
    assert str(home) not in response.text
