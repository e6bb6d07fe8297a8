"""The engine: postings in, ranked skills out."""

import functools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal

import numpy as np

from skillsearch.cores import in_order, single_threaded
from skillsearch.devices import choose_device
from skillsearch.index.folder import Index
from skillsearch.postings import Unusable, plain_posting
from skillsearch.ranking.answers import Answerer
from skillsearch.ranking.ranker import Ranker
from skillsearch.ranking.selection import Selection
from skillsearch.results import Posting, Result
from skillsearch.signals.scorer import Scorer
from skillsearch.starter import open_index
from skillsearch.stated.statement import NEGLIGIBLE, Statement

BATCH_SIZE = 64

Kinds = Literal["all", "stated", "inferred"]


def open(index: str | Path | None = None, *, device: str = "auto") -> "Engine":
    """Open an index by name or path. `device` is "auto", "cpu" or "cuda".

    The default index is SKILLSEARCH_INDEX, else `esco` once it is built, else `starter`.
    """
    choose_device(device)  # Fail before `starter` builds itself.
    return Engine(open_index(index), device=device)


class Engine:
    """Ranks the skills of one index. Get one from `skillsearch.open`. Thread-safe."""

    def __init__(
        self, index: Index, *, device: str = "auto", without: Collection[str] = ()
    ) -> None:
        """`without` names signals to leave out, to measure what they add."""
        self.index = index
        self.name: str = index.manifest.name
        self.build: str = index.manifest.build
        self.device = choose_device(device)
        signals = set(index.manifest.signals) - set(without)
        self._scorer = Scorer(index, self.device, signals)
        self._ranker = Ranker(index, signals)
        cosines = self._scorer.reader.matcher.cosines
        self._answerer = Answerer(index, self._ranker.cooccurrence, cosines)

    def query(
        self,
        title: str | None = "",
        description: str | None = "",
        *,
        top: int = 20,
        min_score: float | None = None,
        kind: Kinds = "all",
        only: Iterable[str] | None = None,
        define: bool = False,
        with_: Iterable[str] = (),
        explain: bool = False,
    ) -> Result:
        """Rank skills for one posting.

        `only` (ids or labels) and `kind` filter first, then `min_score` (by default the index's
        threshold), then `top` (0 is no limit). `define` has an LLM define the title. `with_`
        names skills that are known already, and ranks what is missing. `explain` adds what
        each signal gave each skill.
        """
        selection = Selection.of(self.index, top, min_score, kind, only, with_)
        posting = {"title": title, "description": description}
        return self._answer([posting], selection, define, explain)[0]

    def annotate(
        self,
        postings: Iterable[Posting | Mapping[str, Any] | str],
        *,
        top: int = 0,
        min_score: float | None = None,
        kind: Kinds = "all",
        only: Iterable[str] | None = None,
        define: bool = False,
    ) -> Iterator[Result]:
        """One result for each posting, in order, as the input is read. Options are `query`'s.

        A posting is a `Posting`, a mapping with "title" or "description", or a description.
        """
        selection = Selection.of(self.index, top, min_score, kind, only)
        remaining = iter([postings] if isinstance(postings, Posting | Mapping | str) else postings)
        batches = iter(lambda: list(islice(remaining, BATCH_SIZE)), [])
        answer = functools.partial(self._answer, selection=selection, define=define)
        # While one batch is in the encoder, which frees the interpreter, the next is prepared.
        return chain.from_iterable(in_order(ThreadPoolExecutor(2), answer, batches, ahead=1))

    def _answer(
        self, postings: Sequence[object], selection: Selection, define: bool, explain: bool = False
    ) -> list[Result]:
        has_given = bool(selection.given.any())
        checked = [plain_posting(posting, may_be_empty=has_given) for posting in postings]
        usable = [posting for posting in checked if isinstance(posting, Posting)]
        with single_threaded():
            ranked = iter(list(self._rank(usable, selection, define, explain)) if usable else [])
        return [
            Result(status=posting.status, error=posting.error, index=self.name, build=self.build)
            if isinstance(posting, Unusable)
            else next(ranked)
            for posting in checked
        ]

    def _rank(
        self, postings: Sequence[Posting], selection: Selection, define: bool, explain: bool
    ) -> Iterator[Result]:
        given = np.tile(selection.given, (len(postings), 1))
        thorough = selection.kind == "stated" and selection.min_score <= NEGLIGIBLE
        batch = self._scorer.prepare(postings, given, thorough=thorough, define=define)
        ranking = self._ranker.rank(batch, self._scorer.score(batch), explain)
        nearest = ranking.signals.get("occupations")
        found = nearest.occupations if nearest else ()
        for row, statement in enumerate(batch.statements):
            if selection.kind == "stated" and selection.min_score == 0:
                skills = self._answerer.by_evidence(statement, selection, explain)
            else:
                skills = self._answerer.ranked(ranking, row, selection, explain)
            yield Result(
                status="ok",
                index=self.name,
                build=self.build,
                warnings=selection.warnings + self._language_warning(statement),
                skills=tuple(skills),
                occupations=found[row] if found else (),
            )

    def _language_warning(self, statement: Statement) -> tuple[str, ...]:
        manifest = self.index.manifest
        if not statement.is_foreign or manifest.recipe.multilingual:
            return ()
        return (
            f"The description does not seem to be in the index's language ({manifest.language}), "
            "so skills will be missed. Build an index with --recipe multilingual.",
        )
