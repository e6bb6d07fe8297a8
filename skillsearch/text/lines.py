"""The layout of plain text: its lines, list items and headings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_HEADING_WORDS = 8
_HEADING_CHARACTERS = 80
_PARAGRAPH_CHARACTERS = 70
_WRAPPED_CHARACTERS = 35

# U+F0xx are the bullets of Word's symbol fonts.
_BULLETS = "•‣⁃∙※■-◿★☆♦✅✓✔❖➔-➾\uf000-\uf0ff"
_EMOJI = "←-⇿⌀-⏿①-⓿☀-➿⬀-⯿\U0001f000-\U0001faff\ufe0f\u20e3"
_INVISIBLE = "\u200b-\u200f\u2060\ufeff"
_LINE = re.compile(rf"[^\n\r\v\f\x85\u2028\u2029{_BULLETS}]++")
# One dash between spaces is punctuation. Dashes after a colon open a flattened list.
_FLAT_LIST = re.compile(r": +([-*]) ")
_MARKER = re.compile(
    rf"[\s{_INVISIBLE}]*+((?:(?:\d\ufe0f?\u20e3|[-–—*+·・>§Ø{_EMOJI}](?<!Ø)|[oØ](?=\s+[A-Z])"
    r"|\(?(?:\d{1,2}(?:\.\d{1,2})*+|[a-z]|[ivx]{2,4})[.)](?=\s|(?<![a-z]\.)[A-Z][a-z])"
    rf"|\(?[A-Z]\)|[ABD-H]\.(?=\s)|\d\.\d{{1,2}}(?=\s+[A-Z][a-z]))[\s{_INVISIBLE}]*+){{0,8}})"
)
_ALPHANUMERIC = re.compile(r"[^\W_]")
_OPEN_END = re.compile(r"\s(?:a|an|and|as|at|by|for|from|in|of|on|or|our|the|to|with|&)\Z")

# Lines made of these words alone, with one from the first set, are headings in any layout.
_SECTION_NOUNS = frozenset(
    """about accountabilities apply benefits bring compensation competencies description
    descriptions duties have haves highlights offer overview perks profile qualification
    qualifications requirement requirements responsibilities responsibility role scope skills
    summary we what who why""".split()  # noqa: SIM905
)
_SECTION_WORDS = _SECTION_NOUNS | frozenset(
    """additional and are basic be candidate company core desirable desired do doing education
    employee essential expect experience for get how in is it job join key ll looking main minimum
    must need nice of on our position preferred primary re required roles s salary team the this to
    us will with work you your""".split()  # noqa: SIM905
)
_LETTERS = re.compile(r"\w+")


@dataclass(slots=True)
class Line:
    """A line without its marker, or several hard-wrapped ones. `text` begins at `start`."""

    start: int
    text: str
    marker: str
    follows_gap: bool


def split_lines(text: str) -> list[Line]:
    """The lines and list items of `text` that hold a letter or a digit."""
    groups: list[list[Line]] = []
    for line in _physical_lines(text):
        if groups and _wraps(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    for first, *rest in groups:
        if rest:
            first.text = text[first.start : rest[-1].start + len(rest[-1].text)]
    return [group[0] for group in groups]


def _physical_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    previous_end = 0
    for match in _LINE.finditer(text):
        for start, end in _flat_items(text, *match.span()):
            marker = _MARKER.match(text, start, end)
            if not marker or not _ALPHANUMERIC.search(text, marker.end(), end):
                continue
            gap = text[previous_end : marker.end()]
            words = text[marker.end() : end].rstrip()
            symbols = gap.rpartition("\n")[2].strip()
            follows_gap = not lines or max(gap.count("\n"), gap.count("\r")) > 1
            lines.append(Line(marker.end(), words, symbols, follows_gap))
            previous_end = marker.end() + len(words)
    return lines


def _flat_items(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The items of a list that lost its line breaks: "Duties: - Cook - Clean"."""
    flat = _FLAT_LIST.search(text, start, end)
    separator = f" {flat[1]} " if flat else " · "
    cuts = [start]
    while (cut := text.find(separator, cuts[-1] + 1, end)) > 0:
        cuts.append(cut)
    return list(zip(cuts, [*cuts[1:], end], strict=True))


def _wraps(group: list[Line], line: Line) -> bool:
    """Whether `line` goes on with the sentence that the lines of `group` began."""
    above = group[-1].text
    if line.marker or line.follows_gap or len(above) < _WRAPPED_CHARACTERS or above[-1] in ".!?:;":
        return False
    if _OPEN_END.search(above[-6:]):
        return True
    is_full = len(above) >= 60
    if line.text[0].islower():
        return line.text[:2].islower() and (is_full or not group[0].text[0].islower())
    return is_full and above[-1] == ","


def is_heading(lines: Sequence[Line], number: int, *, follows_heading: bool) -> bool:
    """Whether `lines[number]` names the section below it."""
    line = lines[number]
    text = line.text
    if number + 1 == len(lines) or len(text) > _HEADING_CHARACTERS:
        return False
    below = lines[number + 1]
    has_colon = text[-1] in ":："
    if names_section(text):
        return has_colon or line.follows_gap or not line.marker or line.marker != below.marker
    if len(text.split()) > _HEADING_WORDS or ". " in text or ": " in text:
        return False
    if has_colon:
        # An emoji may deck a heading, but a numbered item or one of a list stays in its section.
        return not line.marker or not (line.marker == below.marker or line.marker[-1] in ".)")
    if line.marker or text[-1] in ".,;。" or text[0].islower():
        return False
    if below.marker:
        return True
    # What is left looks like one entry of a list with no bullets, unless it stands apart.
    above = lines[number - 1]
    if number and (follows_heading or not _closes(above, line)):
        return False
    if text.isupper() and " " in text and not below.text.isupper():
        return True
    if len(text.split()) > _HEADING_WORDS // 2 and not (line.follows_gap or text[-1] == "?"):
        return False
    is_prose = below.text[-1] in ".!?:" and len(below.text) > 2 * len(text)
    return "," not in text and (is_prose or len(below.text) >= _PARAGRAPH_CHARACTERS)


def _closes(above: Line, line: Line) -> bool:
    """Whether a paragraph or a list ends between two lines."""
    return (
        bool(above.marker)
        or above.text[-1] in ".!?"
        or (line.follows_gap and not above.follows_gap)
    )


def names_section(text: str) -> bool:
    """Whether `text` is a stock heading, such as "What we offer"."""
    words = _LETTERS.findall(text.lower())
    return _SECTION_WORDS.issuperset(words) and not _SECTION_NOUNS.isdisjoint(words)
