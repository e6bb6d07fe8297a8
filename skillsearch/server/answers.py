"""Results and failures as HTTP responses."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException as RoutingError

from skillsearch.errors import SkillsearchError
from skillsearch.results import Result

MAX_ANSWER_SKILLS = 200_000
REFUSALS = (RoutingError, RequestValidationError, SkillsearchError)

_JSON = "application/json"


def answer(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # ASCII, because a scraped text may hold half an emoji, which UTF-8 cannot carry.
    return Response(json.dumps(content), status, headers, _JSON)


def batch_answer(results: Iterable[Result]) -> Response:
    """Encoded a result at a time: one long call would keep the GIL from other requests."""
    parts, skills = [], 0
    for result in results:
        skills += len(result.skills)
        if skills > MAX_ANSWER_SKILLS:
            raise HTTPException(
                413,
                f"The answer would list over {MAX_ANSWER_SKILLS:,} skills. "
                "Set top, raise min_score or send fewer postings.",
            )
        parts.append(json.dumps(result.to_dict()))
    return Response(f'{{"results": [{", ".join(parts)}]}}', media_type=_JSON)


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return answer({"status": "error", "error": message}, status, headers)


async def explain(request: Request, error: Exception) -> Response:
    """Give every refusal, ours or the framework's, the same shape."""
    match error:
        case RoutingError():
            return failure(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return failure(422, " ".join(map(_problem, error.errors()[:3])))
    return failure(422, str(error))


def _problem(problem: Mapping[str, Any]) -> str:
    source, *path = problem["loc"]
    if problem["type"] == "json_invalid":
        return f"The body is not valid JSON: {problem['ctx']['error']}, at character {path[0]}."
    if not path:
        return f"The {source} must be a JSON object."
    where = ".".join(map(str, path))[:80]
    if problem["type"] == "extra_forbidden":
        return f"{where}: There is no such field; /openapi.json lists them."
    if problem["type"] == "model_attributes_type":
        return f"{where}: Send a JSON object."
    if problem["type"] == "too_long":
        return f"{where}: Send at most {problem['ctx']['max_length']:,} at a time."
    return f"{where}: {problem['msg']}."
