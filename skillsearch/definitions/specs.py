"""A SPEC says where a model is. Its `name` says which model it is, on any machine."""

import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Literal
from urllib.parse import urlsplit

from skillsearch.definitions.chat import Model
from skillsearch.errors import SkillsearchError

API_KEY = "SKILLSEARCH_API_KEY"
DEFAULT_CONCURRENCY = 4

_HUB_REFERENCE = re.compile(r"\w[\w.-]*/[\w.-]+(?<!\.gguf)(:[\w./-]+)?", re.IGNORECASE)
_PATH = re.compile(r"[/\\~.].*|[a-z]:[/\\].*|.*\.gguf", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Spec:
    kind: Literal["file", "hub", "server"]
    text: str  # as typed, but with a file's path made absolute
    name: str

    def open(self, device: str = "auto", concurrency: int = DEFAULT_CONCURRENCY) -> Model:
        if self.kind == "server":
            from skillsearch.definitions.server import ServerModel

            url, _, served_name = self.text.partition("#")
            return ServerModel(url, served_name, concurrency)
        from skillsearch.definitions.local import LocalModel

        return LocalModel(self.text if self.kind == "hub" else Path(self.text), device)


def parse_spec(text: str) -> Spec:
    """Looks at neither disk nor network. Errors do not repeat `text`, which may hold a key."""
    text = text.strip()
    if "://" in text:
        return Spec("server", text, portable_name(_served_name(text)))
    if _HUB_REFERENCE.fullmatch(text):
        return Spec("hub", text, text)
    if text.lower().endswith(".gguf"):
        return Spec("file", str(Path(text).expanduser().absolute()), portable_name(text))
    raise SkillsearchError(
        "A model is a file (model.gguf), a Hugging Face repository (owner/name or "
        "owner/name:Q4_0), or a server and a model's name (http://localhost:11434/v1#gemma3:4b)."
    )


def portable_name(model: str) -> str:
    """`model` without the folder and suffix that it has if it is a file."""
    if _HUB_REFERENCE.fullmatch(model) or not _PATH.fullmatch(model):
        return model
    return re.sub(r"(?i)(-00001-of-\d+)?\.gguf$", "", PureWindowsPath(model).name)


def _served_name(url: str) -> str:
    try:
        parts = urlsplit(url)
        if "@" in url.partition("#")[0] or parts.query:
            raise SkillsearchError(
                f"A server's URL may hold no password or query. Put the key in {API_KEY}."
            )
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not parts.fragment or not url.isprintable():
        raise SkillsearchError(
            "Give a server as its URL, then # and the model's name, "
            "such as http://localhost:11434/v1#gemma3:4b."
        )
    return parts.fragment
