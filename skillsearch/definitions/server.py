"""A model behind an OpenAI-compatible server, such as llama-server, Ollama or vLLM."""

import os
import random
import time

import httpx
import msgspec

from skillsearch.definitions.chat import Completion, Request
from skillsearch.definitions.specs import API_KEY
from skillsearch.errors import SkillsearchError
from skillsearch.progress import log

TIMEOUT_SECONDS = 120.0  # includes the wait in the server's queue, and Ollama's loading of a model
PAUSES = (1.0, 4.0, 15.0)  # seconds before each further attempt

_CONNECT_SECONDS = 10.0
_LONGEST_RETRY_AFTER = 60.0
_CHECK_THE_URL = "Check the server's log, and that the URL is that of its OpenAI-compatible API"


class _Setback(Exception):
    """A failure that may pass."""

    def __init__(self, cause: str, advice: str, retry_after: float = 0) -> None:
        self.cause, self.advice, self.retry_after = cause, advice, retry_after


class ServerModel:
    def __init__(self, url: str, name: str, concurrency: int) -> None:
        self.concurrency = concurrency
        self._name = name
        self._url = url.rstrip("/").removesuffix("/chat/completions")
        if self._url.count("/") == 2:
            self._url += "/v1"
        self._key = os.environ.get(API_KEY, "").strip()
        # Otherwise the HTTP library refuses the header, and quotes it in its error.
        if not (self._key.isascii() and self._key.isprintable()):
            raise SkillsearchError(f"{API_KEY} holds characters that no key has. Set it again.")
        self._has_answered = False
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(TIMEOUT_SECONDS, connect=_CONNECT_SECONDS),
            limits=httpx.Limits(max_connections=concurrency),
        )

    def complete(self, request: Request) -> Completion:
        pauses = iter(PAUSES)
        while True:
            try:
                return self._read(self._post(request))
            except _Setback as setback:
                pause = next(pauses, None)
                if pause is None:
                    cause = f"{setback.cause}, on the last of {len(PAUSES) + 1} attempts"
                    raise self._error(cause, setback.advice) from None
                # Jitter keeps concurrent requests from all coming back at once.
                pause = max(pause, setback.retry_after) * random.uniform(1, 1.25)
                log.info("%s %s; trying again in %.0f s", self._url, setback.cause, pause)
                time.sleep(pause)

    def close(self) -> None:
        self._client.close()

    def _post(self, request: Request) -> httpx.Response:
        body = {"model": self._name, **request}
        try:
            return self._client.post(f"{self._url}/chat/completions", json=body)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.InvalidURL) as error:
            cause = f"cannot be reached ({self._quote(str(error))})"
            advice = "Start the server, or correct the URL"
            if self._has_answered:  # It may be restarting.
                raise _Setback(cause, advice) from None
            raise self._error(cause, advice) from None
        except httpx.TimeoutException:
            cause = f"gave no answer in {TIMEOUT_SECONDS:g} s"
            raise _Setback(cause, "Check the server, or lower --concurrency") from None
        except httpx.HTTPError as error:
            raise _Setback(f"broke off ({self._quote(str(error))})", _CHECK_THE_URL) from None

    def _read(self, response: httpx.Response) -> Completion:
        self._has_answered = True
        status = response.status_code
        if status in (401, 403):  # The body is left out, because it may show part of the key.
            raise self._error(f"answered {status}", f"Set {API_KEY} to a key that it accepts")
        if response.is_success:
            try:
                return msgspec.json.decode(self._hide_key(response.text), type=Completion)
            except msgspec.DecodeError:
                cause = f"answered with no chat completion ({self._quote(response.text)})"
                raise _Setback(cause, _CHECK_THE_URL) from None
        cause = f"answered {status} ({self._quote(response.text)})"
        if status == 429:
            raise _Setback(cause, "Lower --concurrency, or wait", _retry_after(response))
        if status == 408 or response.is_server_error:
            raise _Setback(cause, "Check the server's log", _retry_after(response))
        raise self._error(cause, f"Check the URL, and that the server has a model '{self._name}'")

    def _error(self, cause: str, advice: str) -> SkillsearchError:
        return SkillsearchError(f"{self._url} {cause}. {advice}.")

    def _quote(self, text: str) -> str:
        return " ".join(self._hide_key(text).split())[:200] or "empty"

    def _hide_key(self, text: str) -> str:
        # Servers that check no key are given a word, such as "ollama", which may be in any text.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _retry_after(response: httpx.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return min(float(seconds), _LONGEST_RETRY_AFTER) if seconds.isdecimal() else 0
