"""From a model's reply to a definition: the whole sentences of its first real paragraph."""

import re
from typing import Literal, NamedTuple

from skillsearch.definitions.prompts import EXAMPLE, EXAMPLE_NAME
from skillsearch.taxonomy import name_key

Verdict = Literal["sound", "cleaned", "empty", "cut off", "chatty"]

_MIN_CHARACTERS = 15  # beside the name itself

_THINKING = re.compile(r"^.*</think>|<think>.*", re.DOTALL)
_NOISE = re.compile(
    r"\*\*|`|<\|\w+\|>|<end_of_turn>|[\x00-\x08\x0e-\x1f\x7f-\x9f]|^\s*#+ .*|^\s*> "
    r"|\((?:about |word count: )?\d+ words\)\.?|\(word count: \d+\)",
    re.IGNORECASE | re.MULTILINE,
)
_EMPHASIS = re.compile(r"(?<!\w)\*(\w[^*\n]*)\*")
_LIST_ITEM = re.compile(r"^\s*(?:[-*•]|\d+[.)]) +(.*)", re.MULTILINE)
_LEAD_IN = re.compile(r"^(?:.*?\bhere(?:['’]s| is| are) [^:]*|definition|answer): *", re.IGNORECASE)
_QUOTED = re.compile(r'^["“]([^"“”]*)["”]?\.?$')
_SENTENCE_GAP = re.compile(r'(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) (?=[A-Z"“])')
_ENDED = re.compile(r"""[.!?。]["”')]?$""")
_CHAT = re.compile(
    r"(?:sure|okay|ok|certainly|of course|absolutely|sorry|unfortunately)[,.!]"
    r"|(?:here['’]s|here is|here are|i|i['’]\w+|as an ai|let me|let['’]s|please|hope this)[ ,]"
    r"|.*\?$",
    re.IGNORECASE,
)


class Cleaned(NamedTuple):
    text: str  # empty if the reply is rejected
    verdict: Verdict


def clean(reply: str, name: str, *, cut_off: bool) -> Cleaned:
    lines = _lines(reply)
    for number, line in enumerate(lines, 1):
        # The stop sequence swallows the last full stop.
        if number == len(lines) and not cut_off and not _ENDED.search(line) and line[-1] != ":":
            line += "."
        sentences = dict.fromkeys(_SENTENCE_GAP.split(line))
        text = " ".join(each for each in sentences if _ENDED.search(each) and not _CHAT.match(each))
        if _defines(text, name):
            untouched = text.removesuffix(".") == reply.strip().removesuffix(".")
            return Cleaned(text, "sound" if untouched else "cleaned")
    return Cleaned("", "cut off" if cut_off else "chatty" if reply.strip() else "empty")


def _lines(reply: str) -> list[str]:
    text = _EMPHASIS.sub(r"\1", _NOISE.sub("", _THINKING.sub("", reply)))
    # One bullet is a definition with a dash before it. One of several is only a part.
    text = _LIST_ITEM.sub(r"\1" if len(_LIST_ITEM.findall(text)) == 1 else "", text)
    lines = (_LEAD_IN.sub("", " ".join(line.split())) for line in text.splitlines())
    return [line for line in (_QUOTED.sub(r"\1", line).strip() for line in lines) if line]


def _defines(text: str, name: str) -> bool:
    if text.startswith(EXAMPLE.partition(".")[0]) and name_key(name) != EXAMPLE_NAME:
        return False
    return len(name_key(text).replace(name_key(name), "", 1)) >= _MIN_CHARACTERS
