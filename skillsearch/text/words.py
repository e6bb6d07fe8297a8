"""Words, and the stems under which their inflections are one."""

import functools
import re
import threading
import unicodedata
import zlib
from typing import NamedTuple

import Stemmer

# A word may hold the symbols of C++, C#, .NET, node.js, R&D and 3.5.
_WORD = re.compile(
    r"(?:(?<![\w.])\.(?=(?i:net)\b))?"
    r"[^\W_][\w\u0300-\u036f]*"
    r"(?:&[^\W_]\b|(?<=\b\w)&\w+|\.(?:(?i:net|js|io)\b|\d+)|['’]s\b)*"
    r"(?:\+\+|[+#](?!\w))?|&"
)
_BRITISH = re.compile(r"(?<=\w{3}[iy])s(?=(?:e[sdr]?|ing|ations?|ational)$)")
# Left out when names are matched, so that "operate the till" is "operate a till".
FILLERS = frozenset(["a", "an", "the", "our", "your", "their", "its", "his", "her"])
_IRREGULAR = {
    "led": "lead", "built": "build", "wrote": "write", "written": "write", "taught": "teach",
    "sold": "sell", "drove": "drive", "driven": "drive", "ran": "run", "kept": "keep",
    "made": "make", "met": "meet", "took": "take", "gave": "give", "oversaw": "oversee",
    "spoke": "speak", "spoken": "speak", "dealt": "deal", "children": "child",
}  # fmt: skip

_LANGUAGES = {
    "ar": "arabic", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "es": "spanish", "fi": "finnish", "fr": "french", "ga": "irish", "hu": "hungarian",
    "it": "italian", "lt": "lithuanian", "nl": "dutch", "no": "norwegian", "pt": "portuguese",
    "ro": "romanian", "sv": "swedish",
}  # fmt: skip
_stemming = threading.Lock()  # A Snowball stemmer keeps state.


class Word(NamedTuple):
    text: str
    start: int
    end: int
    form: str  # case-folded, and singular in English
    stem: str


def split_words(text: str, language: str) -> list[Word]:
    """The words of `text`, without fillers."""
    return [
        Word(match[0], *match.span(), *forms)
        for match in _WORD.finditer(text)
        if (forms := _forms(match[0], language))
    ]


@functools.lru_cache(maxsize=1 << 16)
def _forms(word: str, language: str) -> tuple[str, str] | None:
    form = unicodedata.normalize("NFKC", word).casefold()
    if language != "en":
        return form, _stem(form, language)
    if form in FILLERS:
        return None
    form = "and" if form == "&" else _BRITISH.sub("z", re.sub("['’]s$", "", form))
    if form in _IRREGULAR:
        return form, _stem(_IRREGULAR[form], language)
    if not form.isalpha() or len(form) <= 3:
        return form, form
    singular = form[:-1] if form[-1] == "s" and form[-2] not in "sui" else form
    return singular, _stem(form, language)


def _stem(form: str, language: str) -> str:
    if language not in _LANGUAGES:
        return form
    with _stemming:
        return str(_stemmer(language).stemWord(form))


@functools.cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(_LANGUAGES[language], 0)


@functools.lru_cache(maxsize=1 << 16)
def stem_hash(stem: str) -> int:
    """The same in every process and release: indexes store it."""
    return zlib.crc32(stem.encode(errors="replace"))
