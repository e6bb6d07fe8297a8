"""A cheap check that a description is in the language of the index."""

import re

_SAMPLE_CHARACTERS = 1_200
_MIN_FUNCTION_WORDS = 5
_MIN_FOREIGN_LETTERS = 30

# Each set leaves out what is also a word on the other side: "in", "die", "per", "do", "as", "for".
FUNCTION_WORDS = frozenset(
    """and the with you your our will are that this from have has be or who what which their they
    should must about within into by it its to of""".split()  # noqa: SIM905
)
_OTHER = frozenset(
    word
    for words in {
        "cs": "pro se je nebo jako že jsou",
        "da no sv": "og och att til för är er på av af som med ikke vi har du ett",
        "de": "und der das für mit von zu sie wir ein eine einen im ist oder bei auf den deine",
        "es": "de el los las en y que con para una del por como",
        "fi et": "ja että sekä tai olet sinulla kanssa myös ning või",
        "fr": "le la les des et un une pour vous nous dans avec sur au aux est à votre",
        "hu": "és az hogy vagy egy",
        "id ms": "dan yang untuk dengan dalam dari atau di ke",
        "it": "il di che della delle dei nel e è gli alla",
        "nl": "het een van voor met je zijn wij bij naar te ons",
        "pl hr": "i w z na się oraz dla lub jest od za u",
        "pt": "em um uma com não da dos ou ao",
        "ro": "și şi si în cu pentru sau",
        "tr": "ve bir ile için olarak veya olan",
        "vi": "và của các có với trong cho được",
    }.values()
    for word in words.split()
)
# Greek onwards, less Vietnamese letters, punctuation, symbols, and the styled letters of adverts.
_NON_LATIN = re.compile("[\u0370-\u1cff\u1f00-\u1fff\u3040-\ud7ff]+")


def seems_foreign(text: str, language: str) -> bool:
    """Whether `text` is clearly not in `language` (ISO 639-1). In doubt, it is not.

    Only English is told from the rest, so French passes for German.
    """
    sample = _sample(text)
    # Case is kept: "LA", "DE" and "Los" are names in English text.
    words = sample.split()
    english = [word for word in words if word in FUNCTION_WORDS]
    other = [word for word in words if word in _OTHER]
    non_latin = 0 if sample.isascii() else sum(map(len, _NON_LATIN.findall(sample)))
    if language != "en":
        return _outweighs(english, other, len(words)) and non_latin < _MIN_FOREIGN_LETTERS
    # A third is enough: such postings name their tools in Latin letters.
    if non_latin >= max(_MIN_FOREIGN_LETTERS, len(sample) / 3):
        return True
    return _outweighs(other, english, len(words))


def _sample(text: str) -> str:
    """Stretches from all over the text, since a posting often opens or ends in another language."""
    if len(text) <= _SAMPLE_CHARACTERS:
        return text
    starts = (len(text) * quarter // 4 for quarter in range(4))
    return " ".join(text[start : start + _SAMPLE_CHARACTERS // 4] for start in starts)


def _outweighs(found: list[str], rivals: list[str], words: int) -> bool:
    return len(set(found)) >= 3 and len(found) >= max(
        _MIN_FUNCTION_WORDS, words / 20, 2 * len(rivals)
    )
