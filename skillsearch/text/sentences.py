"""Plain text to sentences, each with its offsets and the heading of its section."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from skillsearch.text.lines import is_heading, names_section, split_lines

WINDOW_WORDS = 60
WINDOW_CHARACTERS = 400
OVERLAP_WORDS = 5
OVERLAP_CHARACTERS = 40

# The last alternative is a stop whose space a scraper lost: "...the team.You will".
_STOP = re.compile(
    r"[.!?…。！？।؟](?:(?<=[。！？])[。！？」』”）]*+|[\"'”’)\]]{0,3}(?=\s++(\S))"
    r"|(?<=[a-z)]{3}[.!?])(?=[A-Z][a-z]++ )(?!Net|Js|Com))"
)
_ABBREVIATION = re.compile(
    r"(?<![\w.+#&/'’-])(?:(?:[A-Za-z]{1,2}\.){1,4}(?:[A-Za-z]{1,2}|Eng|Tech|Com|Phil|Arch)"
    r"|[BM](?:Sc|Eng)|[ABD-QS-Z]|\d{1,2}(?<!\s\d)(?<!\s\d\d)|(?i:approx|assoc|asst|ca|cf|co|dept"
    r"|dr|eg|esp|excl|ie|incl|jr|max|min|mr|mrs|ms|prof|pte|pvt|sr|st|viz|vs|e \. g |i \. e ))\Z"
)
_SHORT_WORD = re.compile(r"\b(?:\w{1,4}|years?)\Z")
_INLINE_LEAD = re.compile(r"([^\W\d_][^\s:：,.]*+(?: [^\s:：,.]++){0,4}) ?(?::\s|：)")
_WORD = re.compile(r"\S+")
_ALPHANUMERIC = re.compile(r"[^\W_]")


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is the source's `[start:end]`. `heading` has no colon, and is "" where none is."""

    start: int
    end: int
    text: str
    heading: str = ""
    is_heading: bool = False


def split_sentences(text: str) -> list[Sentence]:
    """Every word of `text` but its list markers, in order. Only windows of one sentence overlap."""
    sentences = []
    section = ""
    lines = split_lines(text)
    follows_heading = False
    for number, line in enumerate(lines):
        follows_heading = is_heading(lines, number, follows_heading=follows_heading)
        if follows_heading:
            section = line.text.rstrip(":： \t\xa0")
            sentences.append(
                Sentence(line.start, line.start + len(section), section, section, True)
            )
            continue
        for start, end in _between_stops(line.text):
            heading = section
            lead = _INLINE_LEAD.match(line.text, start, end)
            # "- Training: we pay for courses" is an item of its section, not a section of its own.
            if lead and (not line.marker or not section or names_section(lead[1])):
                heading = lead[1]
            for first, last in _windows(line.text, start, end):
                words = line.text[first:last]
                if _ALPHANUMERIC.search(words):
                    sentences.append(
                        Sentence(line.start + first, line.start + last, words, heading)
                    )
    return sentences


def _between_stops(line: str) -> Iterator[tuple[int, int]]:
    start = 0
    for stop in _STOP.finditer(line):
        if stop[0] == "." and _continues(line[max(start, stop.start() - 16) : stop.start()], stop):
            continue
        yield start, stop.end()
        start = stop.start(1) if stop[1] else stop.end()
    yield start, len(line)


def _continues(before: str, stop: re.Match[str]) -> bool:
    """Whether a full stop only closes an abbreviation."""
    following = stop[1] or ""
    if following and not following.isupper() and _SHORT_WORD.search(before):
        return True
    return bool(_ABBREVIATION.search(before))


def _windows(line: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The whole span, or overlapping parts of one too long for the encoder to read well."""
    if end - start <= WINDOW_CHARACTERS and line.count(" ", start, end) < WINDOW_WORDS:
        yield start, end
        return
    step = WINDOW_CHARACTERS - OVERLAP_CHARACTERS
    words = [
        (first, min(first + WINDOW_CHARACTERS, word.end()))
        for word in _WORD.finditer(line, start, end)
        for first in range(
            word.start(), max(word.end() - OVERLAP_CHARACTERS, word.start() + 1), step
        )
    ]
    first = 0
    while first < len(words):
        last = first
        for candidate in range(first + 1, min(first + WINDOW_WORDS, len(words))):
            # Spaced text may run longer: a word there is about one token, not one a character.
            if words[candidate][1] - words[first][0] > WINDOW_CHARACTERS + 4 * (candidate - first):
                break
            last = candidate
        yield words[first][0], words[last][1]
        if last == len(words) - 1:
            return
        first = last + 1 - min(OVERLAP_WORDS, (last - first) // 4)
