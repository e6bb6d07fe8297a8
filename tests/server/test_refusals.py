import json

import pytest

from skillsearch.server.gate import MAX_BODY_BYTES
from skillsearch.server.schemas import MAX_POSTINGS

JSON = {"Content-Type": "application/json"}


def test_a_bad_request_gets_one_line_that_names_the_cause(client):
    cases = [
        ("query", '{"title": ', 422, "not valid JSON"),
        ("query", "[]", 422, "must be a JSON object"),
        ("query", "", 422, "must be a JSON object"),
        ("query", '{"titel": "cook"}', 422, "titel: There is no such field"),
        ("query", '{"top": -1}', 422, "top: "),
        ("query", '{"min_score": NaN}', 422, "min_score: "),
        ("query", '{"only": "skills.txt"}', 422, "only: Input should be a valid list"),
        ("query", '{"title": "cook", "only": ["no such skill"]}', 422, "no such skill"),
        ("query", '{"index": "esco"}', 404, "Name one of: starter"),
        ("query", '{"title": "cook", "define": true}', 403, "--allow-define"),
        ("query", json.dumps({"description": "a" * 200_001}), 413, "200,000"),
        ("annotate", '{"postings": [], "define": true}', 403, "--allow-define"),
        ("annotate", '{"postings": [{"title": 7}]}', 422, "postings.0.title: "),
        ("annotate", '{"postings": ["cook"]}', 422, "postings.0: Send a JSON object"),
        ("annotate", json.dumps({"postings": [{}] * (MAX_POSTINGS + 1)}), 422, "at most 1,000"),
        ("annotate", " " * (MAX_BODY_BYTES + 1), 413, "over 10 MB"),
        ("annotate", iter([b" " * MAX_BODY_BYTES, b"{}"]), 413, "over 10 MB"),
        ("nothing", "{}", 404, "Not Found"),
    ]
    for route, body, status, cause in cases:
        response = client.post(f"/v1/{route}", content=body, headers=JSON)
        assert (response.status_code, response.json()["status"]) == (status, "error"), cause
        assert cause in response.json()["error"]


def test_a_body_must_be_declared_json(client):
    response = client.post("/v1/query", content='{"title": "cook"}')
    assert response.status_code == 415
    assert "Content-Type: application/json" in response.json()["error"]


def test_a_token_guards_all_of_the_api_but_health(make_client):
    client = make_client(token="open-sesame")
    spec = client.get("/openapi.json").json()
    for path, methods in spec["paths"].items():
        for method, operation in methods.items():
            guarded = client.request(method, path).status_code == 401
            assert guarded == (path != "/v1/health") == ("security" in operation)
    statuses = {"Bearer open-sesame": 200, "Bearer open": 401, "Basic open-sesame": 401}
    for header, status in statuses.items():
        assert client.get("/v1/indexes", headers={"Authorization": header}).status_code == status
    assert client.get("/").status_code == 200


@pytest.mark.parametrize(("options", "status"), [({}, 403), ({"local": False}, 200)])
def test_an_open_server_on_loopback_answers_only_to_loopback_names(make_client, options, status):
    client = make_client(**options)
    for host in "localhost:8000", "127.0.0.1:8000", "[::1]:8000", "[::1]":
        assert client.get("/v1/indexes", headers={"Host": host}).status_code == 200
    assert client.get("/v1/indexes", headers={"Host": "jobs.example"}).status_code == status
