"""The `skillsearch` command. Each subcommand is the `command` of the module with its name."""

import importlib
import logging
import os
import sys
from typing import Any

import click

from skillsearch.cli.terminal import LogHandler, printable
from skillsearch.errors import SkillsearchError
from skillsearch.progress import log

_COMMANDS = [
    "query", "annotate", "build", "define", "train", "eval", "serve",
    "report", "list", "show", "export", "remove", "doctor",
]  # fmt: skip


class _Commands(click.Group):
    """Imports only the subcommand that runs, and turns failures into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except SkillsearchError as error:
            raise click.ClickException(printable(str(error))) from error
        except ImportError as error:
            cause = f"A package is missing or broken ({error}). Run: skillsearch doctor"
            raise click.ClickException(printable(cause)) from error
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{where}{error.strerror or error}")) from error


@click.group(
    cls=_Commands, name="skillsearch", context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="skillsearch")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress, only warnings and errors.")
def main(quiet: bool) -> None:
    """Rank skills for job titles and job descriptions."""
    log.handlers = [LogHandler()]
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    if quiet or not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
