"""The part of OpenAI's chat completion format that both back ends speak."""

from typing import Annotated, Protocol, TypedDict

from msgspec import Meta, Struct

from skillsearch.definitions.prompts import Message


class Request(TypedDict):
    messages: list[Message]
    temperature: float
    seed: int
    max_tokens: int
    stop: list[str] | None


class _Answer(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Answer
    finish_reason: str | None = None


class Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]

    @property
    def text(self) -> str:
        return self.choices[0].message.content or ""

    @property
    def cut_off(self) -> bool:
        return self.choices[0].finish_reason in ("length", "content_filter")


class Model(Protocol):
    concurrency: int  # how many threads may call `complete` at once

    def complete(self, request: Request) -> Completion: ...

    def close(self) -> None: ...
