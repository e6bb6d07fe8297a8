"""`skillsearch doctor`. It imports none of what it examines, since any of that may be broken."""

import os
import platform
import subprocess
import sys
from importlib import metadata

import click

from skillsearch.cli.terminal import printable
from skillsearch.devices import describe_auto
from skillsearch.errors import SkillsearchError
from skillsearch.paths import home

_EXTRAS = {
    "train": ("torch", "sentence-transformers", "transformers", "onnx"),
    "llm": ("llama-cpp-python",),
    "serve": ("fastapi", "uvicorn"),
    "ray": ("ray",),
    "postgres": ("psycopg",),
}
_FAISS = ("faiss-cpu", "faiss-gpu")


@click.command("doctor")
def command() -> None:
    """Show the devices and back ends, and check the installation."""
    problems = []
    faiss_packages = _installed(_FAISS)
    gpus, faiss_error = _evaluate("faiss", "faiss.get_num_gpus()")
    if len(faiss_packages) > 1:
        problems.append("faiss-cpu and faiss-gpu are both installed, over each other's files.")
    elif faiss_error:
        problems.append(f"FAISS cannot be imported ({faiss_error}).")
    if problems:
        problems.append(
            "Run `make gpu`, or `pip uninstall -y faiss-cpu faiss-gpu && pip install faiss-cpu`."
        )
    version, onnx_error = _evaluate("onnxruntime", "onnxruntime.__version__")
    if onnx_error:
        problems.append(
            f"ONNX Runtime cannot be imported ({onnx_error}). "
            "Run `pip install --force-reinstall --no-deps onnxruntime`."
        )

    faiss_state = "broken" if faiss_error else "sees no GPU" if gpus == "0" else "sees a GPU"
    lines = {
        "skillsearch": metadata.version("skillsearch"),
        "Python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
        "Home": str(home()),
        "Store": _store(),
        "Device": describe_auto(),
        "FAISS": f"{' and '.join(faiss_packages) or 'no pip package'}, {faiss_state}",
        "ONNX Runtime": version or "broken",
    }
    for extra, packages in _EXTRAS.items():
        found = _installed(packages)
        missing = f'not installed: pip install ".[{extra}]"'
        lines[f"Extra {extra}"] = ", ".join(found) if len(found) == len(packages) else missing
    for name, value in lines.items():
        click.echo(f"{name:<16}{printable(value)}")
    if problems:
        raise SkillsearchError(" ".join(problems))
    click.echo("No problems found.")


def _installed(packages: tuple[str, ...]) -> list[str]:
    found = ((name, next(iter(metadata.distributions(name=name)), None)) for name in packages)
    return [f"{name} {package.version}" for name, package in found if package]


def _evaluate(module: str, expression: str) -> tuple[str, str]:
    """The value, or else the error. In another process: mismatched libraries can crash."""
    command = [sys.executable, "-P", "-c", f"import {module}; print({expression})"]
    quiet = {"ORT_DISABLE_TELEMETRY": "1", **os.environ}
    done = subprocess.run(command, env=quiet, capture_output=True, text=True, errors="replace")
    if done.returncode == 0:
        return done.stdout.strip(), ""
    return "", done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"


def _store() -> str:
    # The URL may hold a password, and this output gets pasted into bug reports.
    return "the URL in SKILLSEARCH_DB" if os.environ.get("SKILLSEARCH_DB") else "SQLite, in Home"
