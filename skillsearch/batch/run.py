"""One run of `annotate`, from its inputs to its output."""

import hashlib
import tempfile
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import skillsearch
from skillsearch.batch.annotation import Annotation, Options
from skillsearch.batch.inputs import Inputs
from skillsearch.batch.outputs import Output
from skillsearch.batch.spool import Spool, open_spool
from skillsearch.batch.summary import Summary
from skillsearch.batch.workers import annotate_here
from skillsearch.batch.writers import write_json_lines
from skillsearch.engine import BATCH_SIZE
from skillsearch.errors import SkillsearchError
from skillsearch.progress import log, progress
from skillsearch.sources.columns import PostingColumns


@dataclass(frozen=True, kw_only=True)
class Job:
    inputs: Sequence[str]
    columns: PostingColumns
    sheet: str | None
    index: str | None
    selection: Options
    device: str
    ray: bool


def run_to_output(job: Job, output: Output, name: str) -> None:
    """Annotate what the spool lacks, then convert the spool."""
    with open_spool(output.prepare(job.inputs)) as spool:
        run = _Run(job, spool.scratch)
        spool.begin(run.depends_on())
        if spool.rows:
            log.info("Resuming after row %s.", f"{spool.rows:,}")
            run.summary.add(spool)
        try:
            run.annotate(spool.append, done=spool.rows)
            output.finish(spool)
        except (OSError, SkillsearchError) as error:
            if not spool.rows:
                raise
            cause = str(error).rstrip(".")
            raise SkillsearchError(f"{name} is not finished: {cause}. {_kept(spool)}") from error
        except KeyboardInterrupt:
            if spool.rows:
                log.warning("%s", _kept(spool))
            raise
    run.summary.report(run.engine.name, name)


def run_to_stream(job: Job, stream: BinaryIO, long: bool) -> None:
    """Write JSON Lines as they come. What a pipe has taken cannot be resumed."""

    def write(annotations: Sequence[Annotation]) -> None:
        write_json_lines(annotations, stream, long)
        stream.flush()

    with tempfile.TemporaryDirectory(prefix="skillsearch-") as scratch:
        run = _Run(job, Path(scratch))
        run.annotate(write)
    run.summary.report(run.engine.name, "stdout")


class _Run:
    def __init__(self, job: Job, scratch: Path) -> None:
        self.summary = Summary()
        self._job = job
        self._inputs = Inputs(job.inputs, job.columns, job.sheet, scratch)
        # Under Ray this engine only checks the options, so it leaves the GPU to the actors.
        self.engine = skillsearch.open(job.index, device="cpu" if job.ray else job.device)
        self.engine.annotate([], **job.selection)

    def depends_on(self) -> dict[str, str]:
        """All that must be the same for the rest of a run to match its beginning."""
        options = repr((self._job.columns, self._job.sheet, sorted(self._job.selection.items())))
        return {
            "input": self._inputs.digest,
            "index": f"{self.engine.name} {self.engine.build}",
            "options": hashlib.sha256(options.encode()).hexdigest(),
            "version of skillsearch": version("skillsearch"),
        }

    def annotate(self, write: Callable[[Sequence[Annotation]], None], done: int = 0) -> None:
        with (
            closing(self._batches(done)) as batches,
            progress("Annotating", self._inputs.count, done) as advance,
        ):
            for annotations in batches:
                write(annotations)
                self.summary.add(annotations)
                advance(len(annotations))

    def _batches(self, done: int) -> Generator[list[Annotation], None, None]:
        """`done` is a whole number of batches, so a resumed run forms the same ones."""
        job, entries = self._job, islice(self._inputs.entries(), done, None)
        batches = iter(lambda: list(islice(entries, BATCH_SIZE)), [])
        if not job.ray:
            yield from annotate_here(self.engine, batches, job.selection, self._inputs.count - done)
        elif done < self._inputs.count:
            from skillsearch.batch.cluster import annotate_on_ray

            yield from annotate_on_ray(self.engine.index.folder, batches, job.selection, job.device)


def _kept(spool: Spool) -> str:
    return f"{spool.rows:,} rows are kept in {spool.folder}; the same command resumes."
