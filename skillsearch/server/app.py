"""The service: the API under /v1, its spec at /openapi.json, and the page at /."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Response
from fastapi.security import HTTPBearer

from skillsearch.server import schemas
from skillsearch.server.answers import REFUSALS, explain
from skillsearch.server.engines import Engines
from skillsearch.server.gate import Gate
from skillsearch.server.routes import lookup_routes, ranking_routes

_FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": schemas.Failure, "description": "The request was refused."},
    503: {"model": schemas.Failure, "description": "The index cannot be opened."},
}
# The types are spelled out because Windows' registry may call a script text/plain.
_PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/render.js": ("render.js", "text/javascript"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def create_app(
    engines: Engines, *, token: str | None = None, local: bool = True, allow_define: bool = False
) -> FastAPI:
    app = FastAPI(
        title="skillsearch",
        summary="Ranked skills for job titles and job descriptions.",
        version=version("skillsearch"),
        docs_url=None,  # Both of FastAPI's viewers load from a CDN.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(REFUSALS, explain),
    )
    app.add_middleware(Gate, token=token, local=local and token is None)
    # The gate checks the token; this only puts it in the spec.
    security = [Depends(HTTPBearer(auto_error=False))] if token else []
    for router in ranking_routes(engines, allow_define=allow_define), lookup_routes(engines):
        app.include_router(router, prefix="/v1", responses=_FAILURES, dependencies=security)

    @app.get("/v1/health")
    async def health() -> schemas.Health:
        """Answers once the default index is open, however busy the server is. Needs no token."""
        return schemas.Health(status="ok")

    for path, (name, media_type) in _PAGE_FILES.items():
        _add_file(app, path, Path(__file__).with_name("page") / name, media_type)
    return app


def _add_file(app: FastAPI, path: str, file: Path, media_type: str) -> None:
    content = file.read_bytes()
    app.add_route(path, lambda request: Response(content, 200, _PAGE_HEADERS, media_type))
