"""Asking a model for many definitions."""

from collections.abc import Generator, Mapping
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

from skillsearch.definitions.chat import Model, Request
from skillsearch.definitions.cleaning import Verdict, clean
from skillsearch.definitions.configurations import Configuration
from skillsearch.definitions.prompts import Kind, conversation
from skillsearch.errors import SkillsearchError
from skillsearch.taxonomy import Definition

# One stop list for each attempt. Only the first paragraph is kept, so the first attempt ends with
# it. That may be a preamble, so later attempts read on.
_STOPS = ([".\n"], None, None)


class Written(NamedTuple):
    definition: Definition  # with no text if every reply was rejected
    verdicts: list[Verdict]  # one for each reply


def write_all(
    model: Model, configuration: Configuration, kind: Kind, names: Mapping[str, str]
) -> Generator[Written, None, None]:
    """Define `names`, which are by subject, and yield each as it is finished.

    After a failure no more are begun, and those under way are yielded before it is raised.
    """
    if model.concurrency == 1 or len(names) == 1:
        yield from (_write(model, configuration, kind, *item) for item in names.items())
        return
    failures: list[SkillsearchError] = []

    def work(item: tuple[str, str]) -> Written | None:
        try:
            return None if failures else _write(model, configuration, kind, *item)
        except SkillsearchError as error:
            failures.append(error)
            return None

    # Unlike an executor's, these threads do not hold up Ctrl-C until their requests time out.
    with ThreadPool(model.concurrency) as pool:
        yield from filter(None, pool.imap_unordered(work, names.items()))
    if failures:
        raise failures[0]


def _write(
    model: Model, configuration: Configuration, kind: Kind, subject: str, name: str
) -> Written:
    definer = configuration.definer
    verdicts = []
    for seed, stop in enumerate(_STOPS, definer.seed):
        request = Request(
            messages=conversation(configuration.prompt, kind, name),
            temperature=definer.temperature,
            seed=seed,
            max_tokens=definer.max_tokens,
            stop=stop,
        )
        completion = model.complete(request)
        text, verdict = clean(completion.text, name, cut_off=completion.cut_off)
        verdicts.append(verdict)
        if text:
            break
    return Written(Definition(kind, subject, text, *configuration.key, seed), verdicts)
