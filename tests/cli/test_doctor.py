import pytest

from skillsearch.devices import choose_device
from tests import launch


def test_a_sound_installation_is_described_without_secrets(cli, home, monkeypatch):
    monkeypatch.setenv("SKILLSEARCH_DB", "sqlite:///secret.db")
    result = cli("doctor")
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert (result.exit_code, lines[-1]) == (0, "No problems found.")
    for start in (f"Home {home}", f"Device {choose_device('auto')}", "FAISS faiss-", "Extra llm"):
        assert any(line.startswith(start) for line in lines), start
    assert "secret" not in result.stdout


def test_both_faiss_packages_together_are_spotted(cli, tmp_path, monkeypatch):
    for name in ("faiss_cpu", "faiss_gpu"):
        (folder := tmp_path / f"{name}-1.0.dist-info").mkdir()
        (folder / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    result = cli("doctor")
    assert (result.exit_code, "both installed" in result.stderr) == (1, True)
    assert "pip uninstall -y faiss-cpu faiss-gpu" in result.stderr


@pytest.fixture
def break_faiss(home, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return (tmp_path / "faiss.py").write_text


@pytest.mark.parametrize(
    ("module", "cause"),
    [
        ("raise ImportError('no libcublas')", "ImportError: no libcublas"),
        ("import os; os._exit(139)", "exit status 139"),
        ("", "no attribute 'get_num_gpus'"),  # what uninstalling one of the two leaves
    ],
)
def test_it_runs_when_faiss_does_not(break_faiss, module, cause):
    break_faiss(module)
    result = launch.run("doctor")
    [line] = result.stderr.splitlines()
    assert (result.returncode, cause in line, "Device" in result.stdout) == (1, True, True)


def test_other_commands_point_to_it(break_faiss):
    break_faiss("raise ImportError('no libcublas')")
    result = launch.run("query", "cook")
    [line] = result.stderr.splitlines()
    assert (result.returncode, line.endswith("Run: skillsearch doctor")) == (1, True)
