"""The command in a process of its own."""

import subprocess
import sys


def start(*arguments, before=""):
    """`before` is Python that runs first."""
    code = f"{before}\nfrom skillsearch.cli import main\nmain()"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def run(*arguments, before=""):
    with start(*arguments, before=before) as process:
        output = process.communicate()
    return subprocess.CompletedProcess(arguments, process.returncode, *output)
