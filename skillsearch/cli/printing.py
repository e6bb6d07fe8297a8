"""One result on stdout: as a table, as JSON or as CSV."""

import csv
import json
import sys
from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from skillsearch.cli.terminal import console, printable
from skillsearch.progress import log
from skillsearch.results import RankedSkill, Result

_SECTIONS = {"stated": ("Stated", "Evidence", "green"), "inferred": ("Inferred", "Why", "cyan")}
_BAR_CELLS = 5
_LONGEST_QUOTE = 70


def print_table(result: Result) -> None:
    _warn(result)
    out = console()
    width = max((len(printable(skill.label)) for skill in result.skills), default=0)
    for kind, (heading, support, colour) in _SECTIONS.items():
        if skills := [skill for skill in result.skills if skill.kind == kind]:
            table = Table(box=None, pad_edge=False, header_style=f"bold {colour}")
            table.add_column(heading, width=max(min(width, out.width // 2 - 6), 8), overflow="fold")
            table.add_column("Score", no_wrap=True)
            table.add_column(support, style="dim", overflow="fold")
            for skill in skills:
                table.add_row(
                    Text(printable(skill.label)), _bar(skill.score, colour), _support(skill)
                )
            out.print(table)
            out.print()
    if not result.skills:
        out.print("No skill is likely enough. See the closest with --min-score 0.\n")
    if result.occupations:
        nearest = ", ".join(f"{printable(o.label)} {o.score:.2f}" for o in result.occupations[:3])
        out.print(Text.assemble(("Occupations  ", "bold"), nearest))
    out.print(Text(f"Index {printable(result.index)}, build {result.build}", "dim"))


def print_json(result: Result) -> None:
    print(json.dumps(result.to_dict(), indent=2))


def print_csv(result: Result) -> None:
    from skillsearch.batch.writers import inert

    _warn(result)
    signals = list(result.skills[0].signals or ()) if result.skills else []
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["id", "label", "score", "kind", "evidence", "reason", "index", *signals])
    for skill in result.skills:
        quotes = " | ".join(printable(evidence.text) for evidence in skill.evidence)
        texts = skill.id, skill.label, skill.kind, quotes, skill.reason or "", result.index
        id_, label, *rest = (inert(printable(text)) for text in texts)
        writer.writerow([id_, label, skill.score, *rest, *(skill.signals or {}).values()])


PRINTERS = {"table": print_table, "json": print_json, "csv": print_csv}


def _warn(result: Result) -> None:
    for warning in result.warnings:
        log.warning("%s", warning)


def _bar(score: float, colour: str) -> Text:
    filled = round(score * _BAR_CELLS)
    return Text.assemble(f"{score:.2f} ", ("━" * filled, colour), " " * (_BAR_CELLS - filled))


def _support(skill: RankedSkill) -> Text:
    lines = [printable(skill.reason) if skill.reason else _quotes([e.text for e in skill.evidence])]
    if skill.signals:
        lines.append(", ".join(f"{name} {value:.2f}" for name, value in skill.signals.items()))
    return Text("\n".join(lines))


def _quotes(texts: Sequence[str]) -> str:
    distinct = list({text.casefold(): printable(text) for text in texts}.values())[:2]
    cut = (
        text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
        for text in distinct
    )
    return ", ".join(f"“{text}”" for text in cut)
