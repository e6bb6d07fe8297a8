"""Runs an index on a benchmark, whole and with parts left out."""

from collections import Counter
from collections.abc import Iterator
from itertools import tee
from pathlib import Path

from msgspec import Struct

from skillsearch.engine import Engine
from skillsearch.evaluation.benchmark import Benchmark, Case
from skillsearch.evaluation.bootstrap import Estimates, estimate, resample
from skillsearch.evaluation.metrics import Ranking
from skillsearch.evaluation.titles import write_run
from skillsearch.progress import log, progress
from skillsearch.results import Result

_ENGINE_NOTICES_SHOWN = 3


class Row(Struct, frozen=True):
    name: str
    metrics: Estimates


class Evaluation(Struct, frozen=True):
    """The object that `skillsearch eval --format json` prints."""

    index: str
    build: str
    data: str
    cases: int
    threshold: float
    warnings: list[str]
    rows: list[Row]


def evaluate(
    engine: Engine,
    benchmark: Benchmark,
    *,
    ablate: bool = False,
    device: str = "auto",
    run: Path | None = None,
) -> Evaluation:
    """The first row is the whole index; each other row gives its change from that one."""
    manifest = engine.index.manifest
    warnings = list(benchmark.warnings)
    for warning in warnings:
        log.warning("%s", warning)

    def rank(name: str, engine: Engine, tell: bool = True) -> list[Ranking]:
        rankings, notices = _rank(name, engine, benchmark, tell)
        for notice in notices:
            if notice not in warnings:
                warnings.append(notice)
                log.warning("%s", notice)
        return rankings

    passes = {"all signals": rank("all signals", engine)}
    if run:
        write_run(run, benchmark.cases, passes["all signals"])
    if any(case.given for case in benchmark.cases):
        passes["without given skills"] = rank("without given skills", engine, tell=False)
    for signal in manifest.signals if ablate and len(manifest.signals) > 1 else ():
        name = f"without {signal}"
        passes[name] = rank(name, Engine(engine.index, device=device, without=[signal]))
    return Evaluation(
        index=engine.name,
        build=engine.build,
        data=benchmark.data,
        cases=len(benchmark.cases),
        threshold=manifest.threshold,
        warnings=warnings,
        rows=list(_rows(passes, benchmark)),
    )


def _rank(
    name: str, engine: Engine, benchmark: Benchmark, tell: bool
) -> tuple[list[Ranking], list[str]]:
    """The rankings, and the engine's commonest errors and warnings."""
    rankings, notices = [], Counter[str]()
    cases, threshold = benchmark.cases, engine.index.manifest.threshold
    results = _results(engine, benchmark, tell)
    if benchmark.kind == "stated" and benchmark.min_score == 0:
        # That ranking is by evidence alone, so it does not hold the default selection.
        defaults = engine.annotate((case.posting for case in cases), kind="stated")
    else:
        results, defaults = tee(results)
    with progress(f"Ranking: {name}", len(cases)) as advance:
        for case, result, default in zip(cases, results, defaults, strict=True):
            selected = {skill.id for skill in default.skills if skill.score >= threshold}
            skills = _ranked(case, result, benchmark)
            rankings.append(Ranking(skills, case.gold, case.explicit, selected - case.given))
            notices.update(result.warnings)
            if result.status != "ok":
                notices[f"Scored as finding nothing: {result.error or 'there is no text.'}"] += 1
            advance(1)
    return rankings, [
        f"{notice} ({count:,} of {len(rankings):,} {benchmark.data})"
        for notice, count in notices.most_common(_ENGINE_NOTICES_SHOWN)
    ]


def _results(engine: Engine, benchmark: Benchmark, tell: bool) -> Iterator[Result]:
    """`tell` passes on the given skills."""
    cases, depth = benchmark.cases, benchmark.depth
    most_given = max(len(case.given) for case in cases)
    if tell and most_given:
        return (
            engine.query(
                case.posting.title,
                case.posting.description,
                top=depth,
                min_score=0,
                with_=sorted(case.given),
            )
            for case in cases
        )
    return engine.annotate(
        (case.posting for case in cases),
        top=depth + most_given,  # still `depth` deep once the given skills are struck out
        min_score=benchmark.min_score,
        kind=benchmark.kind,
        only=list(benchmark.candidates) or None,
    )


def _ranked(case: Case, result: Result, benchmark: Benchmark) -> list[tuple[str, float]]:
    skills = [
        (id_, skill.score)
        for skill in result.skills
        if skill.id not in case.given
        for id_ in benchmark.candidates.get(skill.id, [skill.id])
    ]
    return skills[: benchmark.depth or None]


def _rows(passes: dict[str, list[Ranking]], benchmark: Benchmark) -> Iterator[Row]:
    first = None
    for name, rankings in passes.items():
        figures = resample(rankings, benchmark.metrics)
        yield Row(name, {m: estimate(figures[m], first[m] if first else None) for m in figures})
        first = first or figures
