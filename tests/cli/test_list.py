import json
import re
import shutil

from skillsearch.index.folder import locate


def listed(cli):
    return {entry["name"]: entry for entry in json.loads(cli("list", "--format", "json").stdout)}


def test_indexes_are_listed_with_counts_and_the_default(cli, esco):
    assert re.search(r"^\* esco +3 +2 +0 +2 ", cli("list").stdout, re.MULTILINE)
    entries = listed(cli)
    assert {name: e["default"] for name, e in entries.items()} == {"esco": True, "starter": False}
    assert entries["esco"]["counts"]["skills"] == 3


def test_listing_a_new_home_builds_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSEARCH_HOME", str(tmp_path))
    assert re.search(r"\* starter +not built", cli("list").stdout)
    assert not list(tmp_path.iterdir())


def test_a_damaged_copy_hides_no_other_index(cli, home):
    copy = shutil.copytree(locate("starter"), home / "indexes" / "copy")
    assert listed(cli)["copy"]["status"] == "ok"
    (copy / "manifest.json").write_text("{")
    assert [entry["status"] for entry in listed(cli).values()] == ["unreadable", "ok"]
    result = cli("list")
    assert (result.exit_code, "missing or damaged" in result.stderr) == (0, True)
