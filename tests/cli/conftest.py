import json

import pytest

from tests.sources.esco_release import write_release

HOSTILE = "[bold red]welding[/] \x1b]0;title\x07\x1b[2J :fire: \u202eend"


@pytest.fixture
def esco(cli, tmp_path):
    """Builds a small `esco`, with a written definition of a skill and one of a title."""
    lines = [
        {"skill": "bake bread", "definition": "Makes loaves.", "model": "tiny", "prompt": "plain"},
        {"title": "Baker", "definition": "Works at an oven."},
    ]
    (tmp_path / "written.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert cli("build", "esco", "--from", write_release(tmp_path / "esco")).exit_code == 0
    assert cli("define", "esco", "--import", tmp_path / "written.jsonl").exit_code == 0


@pytest.fixture
def hostile(cli, tmp_path):
    """Builds `own`, whose skill `s1` has markup and escape codes for a label."""
    skill = {"id": "s1", "label": HOSTILE, "aliases": ["brazing"], "definition": HOSTILE}
    (tmp_path / "own.json").write_text(json.dumps([skill, {"id": "s2", "label": "=1+1 sums"}]))
    assert cli("build", "own", "--from", tmp_path / "own.json").exit_code == 0
    return HOSTILE
