"""What a request must pass before its body is parsed."""

import hmac
import ipaddress
from dataclasses import dataclass

from fastapi import HTTPException, Request, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from skillsearch.server.answers import failure

MAX_BODY_BYTES = 10_000_000

_TOO_LARGE = f"The body is over {MAX_BODY_BYTES // 10**6} MB. Send fewer postings at a time."


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Gate:
    """ASGI middleware. `local` admits only requests that are addressed to a loopback name."""

    app: ASGIApp
    token: str | None
    local: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, _limited(receive), send)

    def _refusal(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        # Else a web site could point its own name at 127.0.0.1 and read from a visitor's server.
        host = headers.get("host", "localhost")
        if self.local and not (is_loopback(host) or is_loopback(host.rpartition(":")[0])):
            message = "Address this server as localhost, or start it with SKILLSEARCH_TOKEN set."
            return failure(403, message)
        if path.startswith("/v1/") and path != "/v1/health" and not self._is_authorised(request):
            message = "Send this server's token in the header 'Authorization: Bearer TOKEN'."
            return failure(401, message, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return failure(413, _TOO_LARGE)
        media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
        if request.method == "POST" and media_type != "application/json":
            return failure(415, "Send JSON, with the header 'Content-Type: application/json'.")
        return None

    def _is_authorised(self, request: Request) -> bool:
        if self.token is None:
            return True
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        same = hmac.compare_digest(given.strip().encode("latin-1"), self.token.encode())
        return same and scheme.lower() == "bearer"


def _limited(receive: Receive) -> Receive:
    """A chunked body declares no length, so it is counted as it comes."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counted
