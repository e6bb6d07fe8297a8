"""The list items and coordinated parts of a sentence."""

import re

_JOINING_WORD = (
    r"and ?/ ?or|and|n?or|but(?: also| not limited to)?|as well as|such as|including|incl\."
    r"|(?:not )?limited to|for example|for instance|e\.?g\.?|i\.?e\.|etc|along with"
    r"|especially|preferably|ideally|particularly"
)
_SEPARATOR = re.compile(
    rf"""
    (?=\W|\b[abefhilnopsABEFILNOPS])  # Rules out most places at once.
    (?: (?P<address>https?://\S+)
      | [;()\[\]{{}}|，、；：（）—] | \s[-–+](?=\s)
      | [,:](?!(?<=\d.)\d)  # Not in 1,000 or 9:30.
      | &(?<!\w&) | &(?<=\w{{3}}&)(?=\w{{3}})  # Not in R&D.
      | /(?: (?<=\w{{4}}/) | (?<=\w{{3}}/)(?=\w{{3}}) | (?<=\.\w{{3}}/)  # Not in CI/CD or TCP/IP,
           | (?<!\w/)(?<!\b[A-Z]{{2}}\ /) | (?=\.?\w{{4}}|\w[+\#])(?<!\b\w{{2}}/) )  # but in C/C++.
      | (?<![\w-])(?i-x:{_JOINING_WORD})(?![\w-])
    )""",
    re.X,
)
_DEGREE = (
    r"(?:an?|the|some|any|very|good|great|strong|solid|excellent|proven|demonstrated|demonstrable"
    r"|deep|sound|basic|advanced|extensive|prior|previous|relevant|practical|professional|working"
    r"|work|in-depth|hands[- ]on|thorough|at least|minimum|min\.?|of|years?['’]?|[\d+–-]{1,6})"
)
_LEAD_IN = re.compile(
    rf"(?:(?:{_DEGREE}\s+){{0,8}}(?:experienced?|knowledge(?:able)?|understanding|proficien(?:cy|t)"
    r"|familiar(?:ity)?|expertise|background|exposure|skill(?:s|ed)|command|fluen(?:cy|t)|grasp"
    r"|track record|competen(?:ce|t)|comfortable|well[- ]versed)"
    r"\s+(?:working\s+with|with|in|of|on|using|to)"
    rf"|(?:{_DEGREE}\s+){{0,3}}(?:ability|able|willing(?:ness)?)\s+to|responsible\s+for|capable\s+of"
    r"|(?:you|we|(?:ideal\s+|successful\s+)?candidates?)"
    r"(?:\s*['’](?:ll|re|ve)|\s+(?:will|must|should|are|have|need|can|bring|use))"
    r"|(?:must|should|will|also|be|have|possess|to|a|an|the|both|either|other|not only)"
    r"|(?:strong|excellent|good|solid|proven)(?!\s+\w+\s+practice)"
    r")\s+(?=\S)",
    re.I,
)
_TRAILER = re.compile(
    r" (?:(?:is|are|(?:would|will) be) (?:an? )?(?:\w+ )?(?:plus|must|advantage(?:ous)?|bonus"
    r"|asset|required|preferred|essential|desirable|needed)|required|preferred|a plus)\Z",
    re.I,
)
# ".NET" keeps its dot, "C++" and "C#" their signs, and accents their letters.
_CORE = re.compile(
    r"(?:(?<![\w.])\.(?=[^\W\d_]))?[^\W_](?:.*[^\W_])?[\u0300-\u036f]*[+#]{0,2}", re.S
)
_LINK = r"(?:and|or|an?|the|of|to|in|into|for|with|by|on|at|as|that|when|are|is)"
_LINKS_BEFORE = re.compile(rf"(?:{_LINK} )+(?=\w)")
_LINKS_AFTER = re.compile(rf"(?<=\S)(?:,? {_LINK})+\Z")


def split_phrases(sentence: str) -> list[tuple[int, int]]:
    """Ordered, disjoint spans: at least one, if the sentence has a letter or a digit."""
    spans = []
    start = 0
    for separator in _SEPARATOR.finditer(sentence):
        if separator["address"] is None:
            spans.append(_trim(sentence, start, separator.start()))
            start = separator.end()
    spans.append(_trim(sentence, start, len(sentence)))
    found = [span for span in spans if span]
    if not found and (whole := _CORE.search(sentence)):
        return [whole.span()]
    return found


def trimmed(sentence: str, start: int, end: int) -> tuple[int, int]:
    """The span without punctuation and linking words at its ends, if that leaves anything."""
    core = _CORE.search(sentence, start, end)
    if not core:
        return start, end
    start, end = core.span()
    if opening := _LINKS_BEFORE.match(sentence, start, end):
        start = opening.end()
    closing = _LINKS_AFTER.search(sentence, start, end)
    return start, closing.start() if closing else end


def _trim(sentence: str, start: int, end: int) -> tuple[int, int] | None:
    core = _CORE.search(sentence, start, end)
    if not core:
        return None
    start, end = untrimmed = core.span()
    while lead_in := _LEAD_IN.match(sentence, start, end):
        start = lead_in.end()
    if trailer := _TRAILER.search(sentence, max(start, end - 40), end):
        end = trailer.start()
    if (start, end) == untrimmed:
        return untrimmed
    core = _CORE.search(sentence, start, end)
    return core.span() if core else None
