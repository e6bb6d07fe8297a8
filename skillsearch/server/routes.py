"""The routes under /v1. None computes on the event loop, which stays free for /v1/health."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException, Query, Response

from skillsearch.results import MAX_DESCRIPTION_CHARACTERS, Result
from skillsearch.server import schemas
from skillsearch.server.answers import answer, batch_answer
from skillsearch.server.engines import Engines
from skillsearch.text.markup import plain_text

# One query already uses every core; a second fills its gaps, and more would only add memory.
_QUERIES_AT_ONCE = 2
_BATCHES_AT_ONCE = 1

_Ids = Annotated[
    list[str], Query(alias="id", max_length=100, description="An id, a label or an alias.")
]
_Found = TypeVar("_Found")


def ranking_routes(engines: Engines, *, allow_define: bool) -> APIRouter:
    router = APIRouter()
    # Two queues, so that a recruiter who is typing does not wait behind a batch.
    queries, batches = CapacityLimiter(_QUERIES_AT_ONCE), CapacityLimiter(_BATCHES_AT_ONCE)

    def options(request: schemas.QueryRequest | schemas.AnnotateRequest) -> dict[str, Any]:
        if request.define and not allow_define:
            raise HTTPException(403, "define runs an LLM. Start the server with --allow-define.")
        return request.model_dump(exclude={"index", "postings"})

    @router.post("/query", response_model=Result)
    async def query(request: schemas.QueryRequest) -> Response:
        """Rank skills for one posting, as `skillsearch query --format json` does."""
        keywords = options(request)
        engine = (await to_thread.run_sync(engines.get, request.index)).engine
        result = await to_thread.run_sync(
            lambda: engine.query(**keywords), limiter=batches if request.define else queries
        )
        return answer(result.to_dict(), 413 if result.status == "error" else 200)

    @router.post("/annotate", response_model=schemas.Results)
    async def annotate(request: schemas.AnnotateRequest) -> Response:
        """Rank skills for many postings. A bad one gets the status `error`; the rest go on."""
        keywords = options(request)
        postings = [posting.model_dump() for posting in request.postings]
        return await to_thread.run_sync(
            lambda: batch_answer(engines.get(request.index).engine.annotate(postings, **keywords)),
            limiter=batches,
        )

    @router.post("/plain-text", response_model=schemas.PlainText)
    def strip_markup(posting: schemas.PostingText) -> Response:
        """The text in which evidence offsets count code points."""
        texts = {field: text or "" for field, text in posting}
        if max(map(len, texts.values())) > MAX_DESCRIPTION_CHARACTERS:
            raise HTTPException(413, "This text is longer than any that can be ranked.")
        return answer({field: plain_text(text) for field, text in texts.items()})

    return router


def lookup_routes(engines: Engines) -> APIRouter:
    router = APIRouter()

    @router.get("/skills")
    def skills(ids: _Ids, index: str | None = None) -> schemas.Skills:
        """Look up skills, in the order asked."""
        found = _find(engines.get(index).find_skill, ids, "skill")
        return schemas.Skills.model_validate({"skills": found})

    @router.get("/occupations")
    def occupations(ids: _Ids, index: str | None = None) -> schemas.Occupations:
        """Look up occupations, in the order asked."""
        found = _find(engines.get(index).engine.index.find_occupation, ids, "occupation")
        return schemas.Occupations.model_validate({"occupations": found})

    @router.get("/labels")
    def labels(
        q: Annotated[str, Query(max_length=200, description="What has been typed so far.")],
        of: Literal["skills", "occupations"] = "skills",
        top: Annotated[int, Query(ge=1, le=100)] = 10,
        index: str | None = None,
    ) -> schemas.Labels:
        """Complete a label or an alias."""
        served = engines.get(index)
        matches = (served.skills if of == "skills" else served.occupations).complete(q, top)
        return schemas.Labels(
            labels=[schemas.Label(id=c.id, label=c.label, match=name) for c, name in matches]
        )

    @router.get("/indexes")
    def indexes() -> schemas.Indexes:
        """List the indexes that a request may name."""
        return schemas.Indexes(
            indexes=[
                schemas.IndexEntry(name=name, default=name == engines.default)
                for name in engines.names()
            ]
        )

    return router


def _find(find: Callable[[str], _Found | None], names: list[str], noun: str) -> list[_Found]:
    found = []
    for name in names:
        if (concept := find(name)) is None:
            raise HTTPException(404, f"There is no {noun} '{name[:200]}'. Try /v1/labels.")
        found.append(concept)
    return found
