"""`build`, and what it leaves when it fails."""

import json
import shutil
import signal

import pytest

import skillsearch
from skillsearch.encoders.onnx import OnnxEncoder
from skillsearch.index.folder import locate
from skillsearch.index.generations import locked
from skillsearch.sources import catalogue
from skillsearch.store import Store
from tests import launch
from tests.sources.esco_release import BAKE, BAKER, files, write_release, write_zip

OLD = ["plumbing", "welding"]
NEW = ["baking", "welding"]


@pytest.fixture
def table(tmp_path):
    def write(labels):
        path = tmp_path / f"{labels[0]}.csv"
        path.write_text("\n".join(["label", *labels]))
        return path

    return write


@pytest.fixture
def own(cli, table, home):
    """The folder of the index `own`, which has the skills OLD."""
    result = cli("build", "own", "--from", table(OLD))
    assert result.exit_code == 0, result.stderr
    return home / "indexes" / "own"


def answering(index="own"):
    result = skillsearch.open(index).query("welder", min_score=0)
    return sorted(skill.label for skill in result.skills)


def stored():
    with Store() as store:
        return [skill.label for skill in store.taxonomy("own").skills]


def assert_refused(result, cause, status=1):
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in line


def test_esco_builds_answers_and_becomes_the_default(cli, tmp_path):
    built = cli("build", "esco", "--from", write_release(tmp_path))
    assert "3 skills, 2 occupations, 3 links" in built.stdout
    assert built.stderr.count("Left out 2 links") == 1
    result = skillsearch.open().query("bread maker")
    assert (result.index, result.skills[0].id) == ("esco", BAKE)
    assert (result.occupations[0].id, result.occupations[0].isco) == (BAKER, "7512")


def test_a_rebuild_embeds_only_what_changed(cli, own, table, monkeypatch):
    seen, encode = [], OnnxEncoder.encode

    def watched(self, texts):
        seen.extend(texts)
        return encode(self, texts)

    monkeypatch.setattr(OnnxEncoder, "encode", watched)
    assert cli("build", "own").exit_code == 0
    assert seen == []
    assert cli("build", "own", "--from", table([*OLD, "quoit carving"])).exit_code == 0
    assert seen
    assert all("quoit" in text for text in seen)


def test_the_build_id_follows_the_contents(cli, own, table):
    first = skillsearch.open("own").build
    cli("build", "own")
    assert skillsearch.open("own").build == first
    cli("build", "own", "--from", table(NEW))
    assert skillsearch.open("own").build != first
    assert answering() == stored() == NEW


def test_a_rebuild_keeps_the_recipe(cli, own):
    assert cli("build", "own", "--recipe", "baseline").exit_code == 0
    assert cli("build", "own").exit_code == 0
    assert skillsearch.open("own").index.manifest.signals == ("definitions",)


def test_split_postings_stay_out_of_the_index(cli, tmp_path):
    rows = "".join(f"Cook {number},Makes dish {number}.,cooking|menus\n" for number in range(10))
    (tmp_path / "jobs.csv").write_text(f"title,description,skills\n{rows}")
    built = cli("build", "jobs", "--postings", tmp_path / "jobs.csv", "--split", "60:20:20")
    assert "2 skills, 6 postings" in built.stdout


def test_an_open_engine_outlives_its_files(cli, tmp_path):
    cli("build", "esco", "--from", write_release(tmp_path))
    posting = {"title": "baker", "description": "You will knead dough and write SQL."}
    expected = skillsearch.open("esco").query(**posting, only=["SQL", "bake bread"])
    engine = skillsearch.open("esco")
    cli("remove", "esco", "--yes")
    assert engine.query(**posting, only=["SQL", "bake bread"]) == expected


KILL = """
import os, signal, sys
def hook(event, arguments):
    if event == {event!r} and str(arguments[0]).endswith({suffix!r}):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
"""


@pytest.mark.parametrize(("event", "suffix"), [("open", ".faiss"), ("os.rename", "current")])
def test_a_killed_build_leaves_the_old_index(cli, own, table, event, suffix):
    kill = KILL.format(event=event, suffix=suffix)
    killed = launch.run("build", "own", "--from", table(NEW), before=kill)
    assert killed.returncode == -signal.SIGKILL
    assert answering() == OLD
    assert cli("build", "own", "--from", table(NEW)).exit_code == 0
    assert answering() == NEW
    assert len(list(own.glob("generation-*"))) == 2  # the new one and the one before


def test_a_full_disk_leaves_the_old_index(own, table):
    # A limit on the size of files makes writes fail as a full disk does, and needs no mount.
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    failed = launch.run("-q", "build", "own", "--from", table(NEW), before=limit)
    assert (failed.returncode, len(failed.stderr.splitlines())) == (1, 1), failed.stderr
    assert answering() == stored() == OLD
    assert len(list(own.glob("generation-*"))) == 1


def test_two_builds_at_once_take_turns(own, table):
    choices = [NEW, ["roofing", "tiling"]]
    with locked("own"):
        builds = [launch.start("build", "own", "--from", table(labels)) for labels in choices]
        for build in builds:
            assert any("Waiting for another process" in line for line in build.stderr)
        assert answering() == OLD
    for build in builds:
        errors = build.communicate()[1]
        assert build.returncode == 0, errors
    assert answering() == stored()
    assert stored() in choices


NO_NETWORK = """
import os, sys
def hook(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(99)
sys.addaudithook(hook)
"""


def test_nothing_touches_the_network_once_the_model_is_cached(home, table):
    built = launch.run("build", "own", "--from", table(["quoit carving"]), before=NO_NETWORK)
    asked = launch.run("query", "-d", "Quoit carving is a must.", "-i", "own", before=NO_NETWORK)
    assert (built.returncode, asked.returncode) == (0, 0)
    assert "quoit carving" in asked.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("own --from cut.zip", "cut.zip is damaged or incomplete"),
        ("own --from photos.zip", "photos.zip holds none of ESCO's CSV files"),
        ("own --from missing.zip", "missing.zip does not exist"),
        ("own --from empty", "holds neither ESCO's files nor any table"),
        ("own --from empty.csv", "empty.csv"),
        ("own --from picture.png", "picture.png is not text"),
        ("own --postings cut.tar.gz", "cut.tar.gz is damaged or incomplete"),
        ("own --recipe missing", "There is no recipe 'missing'"),
        ("own --recipe typo.toml", "unknown field `encodr`"),
        ("other", "nothing to build 'other' from"),
        ("../own --from empty.csv", "cannot name an index"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(
    cli, own, tmp_path, monkeypatch, arguments, cause
):
    whole = write_zip(tmp_path / "whole.zip", files()).read_bytes()
    write_zip(tmp_path / "photos.zip", {"cat.jpg": "cat"})
    (tmp_path / "empty").mkdir()
    for name, content in {
        "cut.zip": whole[: len(whole) // 2],
        "cut.tar.gz": b"\x1f\x8b\x08",
        "empty.csv": b"",
        "picture.png": b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
        "typo.toml": b'encodr = "static"',
    }.items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    before = locate("own")
    assert_refused(cli("build", *arguments.split()), cause)
    assert (locate("own"), stored()) == (before, OLD)


def test_a_copied_index_answers_with_no_store(own, tmp_path, monkeypatch):
    expected = skillsearch.open("own").query("welder")
    whole = shutil.copytree(own, tmp_path / "whole")
    shutil.copytree(locate("own"), tmp_path / "elsewhere" / "indexes" / "generation")
    shutil.rmtree(own)
    monkeypatch.setenv("SKILLSEARCH_HOME", str(tmp_path / "elsewhere"))
    for copy in (whole, str(whole), "generation"):
        assert skillsearch.open(copy).query("welder") == expected
    assert [path.name for path in (tmp_path / "elsewhere").iterdir()] == ["indexes"]


def test_a_newer_index_is_refused(cli, own):
    (locate("own") / "manifest.json").write_text(json.dumps({"format": 99, "novelty": True}))
    assert_refused(cli("query", "welder", "-i", "own"), "built by a newer skillsearch")


@pytest.mark.parametrize("kept", [None, 0, 0.5], ids=["missing", "empty", "cut"])
def test_damage_to_any_file_is_reported_or_harmless(cli, tmp_path, kept):
    cli("build", "esco", "--from", write_release(tmp_path))
    question = "query", "baker", "-d", "You will knead dough and write SQL.", "--format", "json"
    sound, reported = cli(*question).stdout, set()
    for path in [path for path in locate("esco").rglob("*") if path.is_file()]:
        content = path.read_bytes()
        path.unlink()
        if kept is not None:
            path.write_bytes(content[: int(len(content) * kept)])
        result = cli(*question)
        if result.stdout != sound:
            assert_refused(result, f"{path.name} is missing or damaged")
            reported.add(path.name)
        path.unlink(missing_ok=True)
        path.write_bytes(content)
    assert reported >= {"manifest.json", "skills.json", "skills.faiss"}


def test_a_build_mends_a_damaged_pointer(cli, own):
    (own / "current").write_bytes(b"\x00\xff" * 8)
    assert_refused(cli("query", "welder", "-i", "own"), "missing or damaged")
    assert cli("build", "own").exit_code == 0
    assert answering() == OLD


def test_starter_is_built_again_only_when_its_catalogue_changes(home, tmp_path, monkeypatch):
    before = locate("starter")
    assert skillsearch.open().index.folder == before
    folder = tmp_path / "starter" / "catalogue"
    folder.mkdir(parents=True)
    shutil.copy(catalogue.shipped("indexes") / "starter" / "catalogue" / "care.toml", folder)
    (folder / "new.toml").write_text('skills.quoits = { aliases = [], definition = "Rings." }')
    monkeypatch.setattr(catalogue, "shipped", lambda name: tmp_path)
    assert skillsearch.open().index.find_skill("quoits")
