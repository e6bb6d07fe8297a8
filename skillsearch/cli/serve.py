"""`skillsearch serve`"""

import os
import socket
from contextlib import suppress

import click

from skillsearch.cli.options import device_option, index_option
from skillsearch.errors import SkillsearchError, needs_extra
from skillsearch.progress import log


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The port to listen on; 0 takes a free one.",
)
@index_option
@device_option
@click.option("--allow-define", is_flag=True, help="Let requests have an LLM define their titles.")
def command(host: str, port: int, index: str | None, device: str, allow_define: bool) -> None:
    """Serve the HTTP API and a page to try it on.

    Requests may name any built index; -i sets the default. If SKILLSEARCH_TOKEN is set, they
    must send it as a bearer token.
    """
    with needs_extra("serve", "Serving"):
        import uvicorn

        from skillsearch.server.app import create_app
        from skillsearch.server.engines import Engines
        from skillsearch.server.gate import is_loopback

    token = os.environ.get("SKILLSEARCH_TOKEN", "").strip() or None
    engines = Engines(index, device)
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        local = is_loopback(address)
        if not local and token is None:
            log.warning("Anyone who can reach this port can use it. Set SKILLSEARCH_TOKEN.")
        app = create_app(engines, token=token, local=local, allow_define=allow_define)
        shown = f"[{address}]" if ":" in address else address
        log.info("Serving %s at http://%s:%d (Ctrl+C stops it).", engines.default, shown, port)
        with suppress(KeyboardInterrupt):  # It is how a server ends, and no failure.
            uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SkillsearchError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Change --port or --host."
        ) from error
    # asyncio sets this only on sockets that it makes. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
