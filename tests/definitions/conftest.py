import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from skillsearch.definitions import server
from skillsearch.store import Store
from skillsearch.taxonomy import Skill, Taxonomy


class ScriptedServer(ThreadingHTTPServer):
    """Answers chat completions with `script(name, body)`.

    That gives a reply's text, or (status, body, headers), or None to hang up.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), ChatHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.spec = f"{self.url}#tiny"
        self.script = self.define
        self.names, self.bodies, self.headers = [], [], []
        self.closing = threading.Event()

    @staticmethod
    def define(name, body=None):
        return f"The everyday work that is known as {name}."


class ChatHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        name = re.search('"(.*)"', body["messages"][-1]["content"])[1]
        self.server.names.append(name)
        self.server.bodies.append(body)
        self.server.headers.append(self.headers)
        answer = self.server.script(name, body)
        if self.path != "/v1/chat/completions":
            answer = 404, "no such page", {}
        if isinstance(answer, str):
            choice = {"message": {"content": answer}, "finish_reason": "stop"}
            answer = 200, json.dumps({"choices": [choice]}), {}
        if answer:
            status, text, headers = answer
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def llm(monkeypatch):
    monkeypatch.setattr(server, "PAUSES", (0, 0, 0))
    monkeypatch.delenv("SKILLSEARCH_API_KEY", raising=False)
    with ScriptedServer() as scripted:
        threading.Thread(target=scripted.serve_forever, args=[0.01]).start()
        yield scripted
        scripted.closing.set()
        scripted.shutdown()


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSEARCH_HOME", str(tmp_path / "empty-home"))
    monkeypatch.delenv("SKILLSEARCH_DB", raising=False)
    return tmp_path / "empty-home"


@pytest.fixture
def store(empty_home):
    """Holds the taxonomy `own`."""
    with Store() as store:
        store.save("own", Taxonomy((Skill("s0", "skill 0", definition="Official."),)), "")
        yield store


@pytest.fixture
def kitchen(cli, tmp_path):
    """Builds the index `kitchen`, whose postings use "plating" most and "baking" least."""
    skills, postings = tmp_path / "skills.csv", tmp_path / "postings.csv"
    skills.write_text("id,label\nk1,baking\nk2,food hygiene\nk3,plating\n")
    postings.write_text(
        "title,description,skills\n"
        "Chef,Runs the pass.,plating|food hygiene\n"
        "Commis,Dresses starters.,plating\n"
    )
    built = cli("build", "kitchen", "--from", str(skills), "--postings", str(postings))
    assert built.exit_code == 0, built.stderr
