"""Hub references, against a hub on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

REPOSITORIES = {
    "one": ["README.md", "mmproj-f16.gguf", "tiny-Q4_0.gguf"],
    "many": ["m-F16.gguf", "m-BF16.gguf", "m-Q8-00001-of-00002.gguf", "m-Q8-00002-of-00002.gguf"],
    "none": ["model.safetensors"],
    "gated": ["tiny.gguf"],
}
# huggingface-hub reads its address when it is imported, hence a process of its own.
RESOLVE = """
import sys, time
time.sleep = lambda seconds: None  # It retries a hub that is down for 23 s.
from skillsearch.errors import SkillsearchError
from skillsearch.definitions.hub import gguf_file
for reference in sys.argv[1:]:
    try:
        print(gguf_file(reference).read_text())
    except SkillsearchError as error:
        print(error)
"""


class Hub(BaseHTTPRequestHandler):
    """Each file holds its own name."""

    def do_GET(self):
        _, repository, action, _, *file = self.path.removeprefix("/api/models")[1:].split("/")
        if repository not in REPOSITORIES:
            self.answer(404, {"X-Error-Code": "RepoNotFound"})
        elif action == "tree":
            files = REPOSITORIES[repository]
            entries = [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in files]
            self.answer(200, {}, json.dumps(entries))
        elif repository == "gated":
            self.answer(403, {"X-Error-Code": "GatedRepo"})
        else:
            etag = hashlib.sha1(file[0].encode()).hexdigest()
            self.answer(200, {"ETag": etag, "X-Repo-Commit": "a" * 40}, file[0])

    do_HEAD = do_GET

    def answer(self, status, headers, text=""):
        self.send_response(status)
        for header in {**headers, "Content-Length": len(text)}.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def resolved(tmp_path_factory):
    """What each reference gave while the hub was up, and after it went down."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    environment["HF_HOME"] = str(tmp_path_factory.mktemp("hub"))

    def resolve(*names):
        command = [sys.executable, "-c", RESOLVE, *(f"org/{name}" for name in names)]
        output = subprocess.check_output(command, env=environment, text=True)
        return dict(zip(names, output.splitlines(), strict=True))

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        environment["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.server_port}"
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        online = resolve("one", "many", "many:f16", "many:Q8", "none", "gated", "missing")
        hub.shutdown()
    return online, resolve("one", "many:Q8", "many:BF16")


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("one", "tiny-Q4_0.gguf"),
        ("many:f16", "m-F16.gguf"),
        ("many:Q8", "m-Q8-00001-of-00002.gguf"),
        ("many", "as in org/many:BF16. It has: m-BF16, m-F16, m-Q8."),
        ("none", "has no GGUF file"),
        ("gated", "is gated. Accept its terms"),
        ("missing", "Check the name"),
    ],
)
def test_a_reference_gives_its_file_or_says_what_to_do(resolved, reference, expected):
    assert expected in resolved[0][reference]


def test_only_a_model_that_is_not_cached_needs_the_hub(resolved):
    online, offline = resolved
    assert (offline["one"], offline["many:Q8"]) == (online["one"], online["many:Q8"])
    assert "Check the network" in offline["many:BF16"]
