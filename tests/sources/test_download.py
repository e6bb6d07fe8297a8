import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from skillsearch.sources import download
from skillsearch.sources.download import Publication, publication
from tests.sources.esco_release import files, write_zip

FILE = "ESCO dataset - en.zip"


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        moved = self.path == "/ESCO%20dataset%20-%20en.zip"
        self.send_response(302 if moved else self.server.status)
        self.send_header("Location", "/mirror")
        self.send_header("Content-Length", 0 if moved else self.server.length)
        self.end_headers()
        self.wfile.write(b"" if moved else self.server.content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A loopback server, which stands in for every publisher."""
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.content = write_zip(tmp_path / "esco.zip", files("1.2")).read_bytes()
        server.requests, server.status, server.length = [], 200, len(server.content)
        folder = f"http://127.0.0.1:{server.server_port}/"
        sha256 = hashlib.sha256(server.content).hexdigest()
        source = Publication(folder, FILE, "--from", "the publisher's page", sha256)
        monkeypatch.setattr(download, "publication", lambda name: source)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_first_build_downloads_and_later_ones_do_not(publisher, cli):
    assert "3 skills, 2 occupations" in cli("build", "esco").stdout
    assert len(publisher.requests) == 2  # with the redirection
    assert cli("remove", "esco", "--yes").exit_code == 0
    assert "3 skills, 2 occupations" in cli("build", "esco").stdout
    assert len(publisher.requests) == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"status": 404}, "the server answered 404"),
        ({"content": b"Log in", "length": 6}, "expected checksum"),
        ({"content": b"PK"}, "complete"),
    ],
)
def test_a_failed_download_says_what_to_do_and_leaves_nothing(publisher, cli, home, change, cause):
    vars(publisher).update(change)
    result = cli("-q", "build", "esco")
    [line] = result.stderr.splitlines()
    assert (result.exit_code, cause in line) == (1, True), line
    assert line.endswith("publisher's page and run: skillsearch build esco --from PATH")
    assert not list((home / "downloads").iterdir())


def test_only_esco_and_mcf_have_a_publisher():
    assert (publication("esco").option, len(publication("esco").sha256)) == ("--from", 64)
    assert publication("mcf").option == "--postings"
    assert publication("own") is None
