import signal

import filelock
import pytest

# Kills the process at the nth time that it is about to do something to a file of some name.
KILL = """
import os, signal, sys
seen = 0
def hook(event, arguments):
    global seen
    if event == {event!r} and str(arguments[0]).endswith({name!r}):
        seen += 1
        if seen == {nth}:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
"""


@pytest.fixture
def kill(start, jobs):
    def kill(output, event="os.rename", name="checkpoint.new", nth=2):
        process = start(jobs, "-o", output, before=KILL.format(event=event, name=name, nth=nth))
        _, errors = process.communicate()
        assert process.returncode == -signal.SIGKILL, errors
        assert not output.exists()

    return kill


@pytest.fixture
def resume(cli, jobs):
    """Run the command again, check its output against an unbroken run's, and return its log."""

    def resume(output):
        unbroken = output.with_stem("unbroken")
        assert cli("annotate", str(jobs), "-o", str(unbroken)).exit_code == 0
        result = cli("annotate", str(jobs), "-o", str(output))
        assert result.exit_code == 0, result.stderr
        assert output.read_bytes() == unbroken.read_bytes()
        assert list(output.parent.glob("*.partial")) == []
        assert "148 ok, 1 empty, 1 error" in result.stderr
        return result.stderr

    return resume


@pytest.mark.parametrize(
    ("suffix", "point", "kept"),
    [
        (".jsonl", ("os.rename", "checkpoint.new", 1), None),
        (".csv", ("os.rename", "checkpoint.new", 3), 128),
        (".parquet", ("open", "output", 1), 150),
        (".xlsx", ("os.rename", "output", 1), 150),
    ],
    ids=["in the first batch", "in the last batch", "before converting", "after converting"],
)
def test_a_killed_run_resumes_to_the_same_bytes(kill, resume, tmp_path, suffix, point, kept):
    kill(tmp_path / f"out{suffix}", *point)
    log = resume(tmp_path / f"out{suffix}")
    assert f"Resuming after row {kept}." in log if kept else "Resuming" not in log


def test_a_run_that_ran_out_of_room_resumes(cli, start, resume, jobs, tmp_path):
    room = len(cli("annotate", str(jobs), "-o", "-").stdout) * 3 // 4
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    process = start(jobs, "-o", tmp_path / "out.jsonl", before=limit)
    _, errors = process.communicate()
    assert process.returncode == 1
    assert "the same command resumes" in errors
    assert not (tmp_path / "out.jsonl").exists()
    assert "Resuming after row 64." in resume(tmp_path / "out.jsonl")


def test_a_changed_run_is_not_resumed(cli, kill, resume, jobs, tmp_path):
    output = tmp_path / "out.jsonl"
    kill(output)
    (tmp_path / "skills.csv").write_text("label\nSQL\nCooking\n")
    assert cli("build", "other", "--from", str(tmp_path / "skills.csv")).exit_code == 0

    def refusal(*options):
        result = cli("annotate", str(jobs), "-o", str(output), *options)
        assert result.exit_code == 1
        return result.stderr

    assert "the index changed" in refusal("-i", "other")
    assert "the options changed" in refusal("-k", "3")
    original = jobs.read_bytes()
    jobs.write_bytes(original.replace(b"Nurse", b"Baker", 1))
    assert "the input changed" in refusal()
    jobs.write_bytes(original)
    assert "Resuming after row 64." in resume(output)


def test_two_runs_cannot_share_an_output(cli, jobs, tmp_path):
    (tmp_path / "out.csv.partial").mkdir()
    with filelock.FileLock(tmp_path / "out.csv.partial" / "lock"):
        result = cli("annotate", str(jobs), "-o", str(tmp_path / "out.csv"))
    assert "Another run" in result.stderr


def test_a_folder_that_is_not_a_spool_is_left_alone(cli, jobs, tmp_path):
    notes = tmp_path / "out.csv.partial" / "notes.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    assert cli("annotate", str(jobs), "-o", str(tmp_path / "out.csv")).exit_code == 1
    assert notes.read_text() == "mine"
