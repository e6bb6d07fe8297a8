"""Requirements that a sentence denies.

What is only softened ("a plus but not required") is still wanted. So is whatever a "not" of any
other kind stands near, which is why denials are listed rather than read off the word "not".
"""

import re
from collections.abc import Iterator

_NOT = r"(?:\bnot|\s?n['’]t|\bnever|\bno longer|\bneither|\b(?:do|does|wo|is|are)nt)"
_ADVERB = (
    r"(?:(?:actually|absolutely|always|at all|currently|even|ever|necessarily|really|strictly) )?"
)
_NEEDED = (
    r"(?:required|needed|necessary|essential|expected|mandatory|compulsory|assumed|involved"
    r"|(?:an? )?(?:\w+ )?(?:requirements?|pre-?requisites?|necessity)|a must|a condition)\b"
)
_KNOWLEDGE = r"(?:experiences?|knowledge|background|skills?|expertise|exposure|familiarity)\b"
# "Not required to write X" denies what follows, "X is not required to apply" what precedes.
_TO_DO = r"to (?!apply|start|succeed|join|do th|work here|be success)"
_OF = r" (?:in|with|of|as|using)\b"
# A scope ends at a purpose ("no Java to write SQL"), at a new verb, and at a comma that is not
# one of a list such as "Java, C or Go".
_WITHIN = (
    r"(?:(?!(?<!how)(?<!able)(?<!exposure) to | and (?:\S{1,20} ){0,2}(?:is|are|have|will)\b)[^,])"
)
_LIST = (
    rf"(?: ?to )?{_WITHIN}*+"
    rf"(?:(?:,[^,]{{1,30}}){{0,6}}?,(?: [^,]{{1,30}})?"
    rf" (?:n?or|and) (?![^,]{{0,30}} (?:is|are) ){_WITHIN}*+)?"
)
_NO = (
    r"\b(?:no|neither|none of|zero(?= prior| previous| experience)) "
    r"(?!less|more|fewer|later|matter|doubt|one\b|two\b|longer|stranger|fear|problem|issue|worr"
    r"|hesita|object|job\b|task|limit|other|code\b|sql (?:d|s)(?:at|tor)|\d|(?:\w+ )?supervision)"
)
_GAP = r"(?:(?!\b(?:when|where|if|as|that|while|experience,(?! \w+ or) ?)\b).){0,120}?"

_HINT = re.compile(
    r"n(?:(?<!\wn)(?:o|ot|ever|either|one)|['’]t|(?<=[os]n)t|(?<=aren)t|necessary)\b"
    r"|zero|without|irrelevant"
)
_CLAUSE_END = re.compile(
    r"[;!?]|(?: [-–] |—)(?! ?not )|\.$"
    r"|\b(?:but|however|(?:al)?though|whereas|while|whilst|because|since|yet|unless|except|instead"
    r"|as long as|provided that|other than|apart from|beyond)\b"
    r"|(?:[,:]|\b(?:and|as|so)\b)(?= (?:you|your|we|it|they|there|this|just|only|must|should|will"
    r"|all you|(?<=[,:] )no|(?:full )?training (?:is|will|provided|given))\b)"
)
_DENIES_WHAT_FOLLOWS = re.compile(
    "|".join(
        [
            rf"\bno (?:need|requirement|expectation|obligation) (?:for|to|of|that)\b{_LIST}",
            rf"{_NO}{_GAP}\b{_NEEDED}(?:{_OF}{_LIST})?",
            rf"(?:{_NO}|\bwithout (?!(?:\w+ )?supervision))"
            rf"(?:[^\s,]++ ){{0,4}}?{_KNOWLEDGE}(?:{_OF}{_LIST})?",
            rf"(?:^\W*|\(|\b(?:there is|there['’]s|there are|there will be|involves?"
            rf"|requires?|needs?|absolutely) ){_NO}[^,()]*",
            rf"\bwithout (?:needing|having to|(?:the|any) need|knowing)\b{_LIST}",
            rf"{_NOT} {_ADVERB}(?:need|have to|require|expect|involve|entail|ask for|ask you|demand"
            rf"|include(?! your)|looking for|responsible for|be responsible for"
            rf"|be (?:doing|using|writing|making|working (?:with|on|in)))\b{_LIST}",
            rf"(?:\bneed not|\bneedn['’]t) {_LIST}",
            rf"\b(?:we|you|team|stack) ?(?:do|does|will|wo)? ?{_NOT} {_ADVERB}"
            rf"(?:use|do|write|work with|code in)\b{_LIST}",
            rf"{_NOT} (?:be )?{_ADVERB}(?:{_NEEDED}|asked) (?:{_TO_DO}|that ){_LIST}",
            rf"\b(?:this|it)(?: is|['’]s) ?{_NOT} an? [^,]{{1,60}}? (?:role|job|position)\b",
            r"(?:^|,) not (?!only|just|least|limited|merely|simply|afraid|\w+ing\b)[^\s,]+\W*$",
        ]
    )
)
_DENIES_A_LIST = re.compile(rf"not {_NEEDED} ?:[^;]*")
_DENIES_WHAT_PRECEDES = re.compile(
    rf"(?:{_NOT} (?:be )?{_ADVERB}(?:{_NEEDED}|used\b(?! to)|relevant|important"
    r"|part of th\w+ (?:role|job)|something (?:we|you) (?:need|require|use|expect))"
    rf"|\b(?:is|are) (?:unnecessary|irrelevant)|\b(?:is|are) ?{_NOT}\W*$)(?! {_TO_DO})"
)
_DENIES_IF_REASSURED = re.compile(
    rf"(?:{_NOT} {_ADVERB}(?:have|know|used|worked|familiar)|\bnever \w+ed)\b{_LIST}"
)
_REASSURES = re.compile(
    r"n['’o]t (?:worry|matter)|no (?:problem|worries)|we(?:['’]ll| will| can) (?:teach|train)"
    r"|(?:['’]s|is) (?:ok|okay|fine)\b"
)
_REJECTS = re.compile(
    rf"{_NOT} (?:be )?(?:apply|consider|accept|eligible|shortlist|suitable|succeed|qualify|hire"
    r"|for you|the (?:right )?(?:role|job) for)"
    r"|\b(?:cannot|can['’]t|unable|rejected|disqualified|ineligible|impossible)\b"
)
_WISH = (
    r"(?:plus|bonus|advantage\w*|asset|prefer\w+|desir\w+|beneficial|benefit|helpful|helps?|useful"
    r"|welcomed?|nice|good to have|valued|appreciated|ideal|recommended|encouraged|great)\b"
)
_WISHES = re.compile(rf"\b{_WISH}")
# A wish with no subject of its own is about the thing just denied: "..., but it would be a plus".
_WISHES_IT = re.compile(
    r"\W*+(?:(?:but|however|(?:al)?though|yet|just|it|this|that|they|some|having|experience|is|s|are"
    r"|would|will|can|be|a|an|as|very|highly|strongly|definitely|certainly|still|always|considered"
    rf"|seen|big|strong|added|definite|of course)\W++){{0,8}}{_WISH}"
)
_VERB = re.compile(r"\b(?:is|are|must|needs?|requires?|should|will|have|has|required|essential)\b")
_SUBORDINATE = re.compile(r"\b(?:that|which|who|when|where|if)\b[^,]*$")
_EXPERT = re.compile(r"\b(?:expert|guru|wizard|master of|perfect)\b")
_AUXILIARY = re.compile(r"(?:\W|\b(?:it|this|they|is|are|will|wo|would|you|we|re|s|and)\b)*+")
_SUBJECT_CHARACTERS = 200


def negated_spans(sentence: str) -> list[tuple[int, int]]:
    """Ordered, disjoint spans, each holding a denial and the thing that it denies."""
    # "İ" is the one letter that grows in lower case, which would shift the offsets.
    text = sentence.replace("İ", "I").lower()
    if not _HINT.search(text):
        return []
    text = re.sub(r"\s", " ", text)
    if _REJECTS.search(text):  # "Candidates without X will not be considered" asks for X.
        return []
    spans: list[tuple[int, int]] = []
    for start, end in sorted(_denials(text)):
        if _EXPERT.search(text, start, end) or _WISHES_IT.match(text, end):
            continue
        if spans and start <= spans[-1][1]:
            start, earlier_end = spans.pop()
            end = max(end, earlier_end)
        spans.append((start, end))
    return spans


def _denials(text: str) -> Iterator[tuple[int, int]]:
    forward = [_DENIES_WHAT_FOLLOWS, *([_DENIES_IF_REASSURED] if _REASSURES.search(text) else [])]
    if denial := _DENIES_A_LIST.match(text):
        yield denial.span()
    for offset, clause in _clauses(text):
        for pattern in forward:
            for denial in pattern.finditer(clause):
                yield offset + denial.start(), offset + denial.end()
        for denial in _DENIES_WHAT_PRECEDES.finditer(clause):
            reach = max(0, denial.start() - _SUBJECT_CHARACTERS)
            if subject := _subject(clause[reach : denial.start()]):
                yield offset + denial.start() - len(subject), offset + denial.end()


def _clauses(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for boundary in _CLAUSE_END.finditer(text):
        yield start, text[start : boundary.start()]
        start = boundary.end()
    yield start, text[start:]


def _subject(before: str) -> str:
    """The end of `before` that "... not required" is said of, or "" if that is still wanted."""
    if _SUBORDINATE.search(before):  # "Remove parts that are not needed."
        return ""
    head, bracket, inside = before.rpartition("(")
    if bracket and ")" not in inside:
        if _AUXILIARY.fullmatch(inside):  # "SQL, Java (not required)"
            item = re.split(r",| and ", head)[-1]
            return "" if _WISHES.search(head) else item + bracket + inside
        before = inside
    head, _, tail = before.rpartition(",")
    if _VERB.search(head) or not re.search(r" (?:and|n?or) ", tail):
        before = tail
    head, _, tail = before.rpartition(" and ")
    if _VERB.search(head):  # "SQL is a must and Java is not required."
        before = tail
    return "" if _AUXILIARY.fullmatch(before) or _WISHES.search(before) else before
