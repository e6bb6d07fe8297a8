"""The names by which skills are looked for: more than a list gives, and fewer."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from skillsearch.index.draft import Draft
from skillsearch.stated.ambiguity import is_common, write_senses
from skillsearch.stated.lexicon import Name, has_habitual_capitals, names_of, with_words
from skillsearch.taxonomy import name_key
from skillsearch.text.words import Word

Worded = list[tuple[Name, list[Word]]]

_VAGUE = 25  # skills with a word in their names, from which that word alone names none of them
_SAME_SKILL = 0.7  # the cosine from which a catalogue skill with a name in common is the same


def searched_names(draft: Draft) -> Worded:
    """Also writes the senses of those that are ordinary words."""
    language = draft.taxonomy.language
    names = with_words(_with_borrowed(draft, list(names_of(draft.skills))), language)
    names += with_words(write_senses(draft, names), language)
    owners = defaultdict(set)
    for name, words in names:
        for word in words:
            owners[word.form].add(name.skill)
    uses = Counter({form: len(skills) for form, skills in owners.items()})
    if not has_habitual_capitals(draft.skills):
        names += with_words(list(_without_maker(draft, names, uses)), language)
    return [(name, words) for name, words in names if not _is_vague(name, words, uses)]


def _with_borrowed(draft: Draft, names: list[Name]) -> list[Name]:
    """Add the starter catalogue's aliases, which are what employers write: "team player"."""
    lenders = draft.catalogue.skills if draft.recipe.definitions.borrow else ()
    if not lenders or lenders == draft.taxonomy.skills:
        return names
    by_key = defaultdict(list)
    for name in names:
        by_key[name_key(name.text)].append(name)
    borrowed, overruled = [], set()
    for lender, vector in zip(lenders, draft.catalogue_vectors, strict=True):
        namesakes = [name for text in lender.names for name in by_key.get(name_key(text), ())]
        fits = {name.skill: float(draft.skill_vectors[name.skill] @ vector) for name in namesakes}
        if not fits or max(fits.values()) < _SAME_SKILL:
            continue
        skill = max(fits, key=fits.__getitem__)
        for text in lender.names:
            rivals = by_key.get(name_key(text), [])
            # To an employer ML is machine learning, and not "ML (computer programming)".
            is_label = any(rival.text == draft.skills[rival.skill].label for rival in rivals)
            is_acronym = text.isupper() and not is_label
            if not rivals or (is_acronym and all(rival.skill != skill for rival in rivals)):
                borrowed.append(Name(skill, text, False))
                overruled.update(rivals)
    return [name for name in names if name not in overruled] + borrowed


def _without_maker(draft: Draft, names: Worded, uses: Counter[str]) -> Iterator[Name]:
    """Photoshop for Adobe Photoshop, if that word is rare and no other skill has it."""
    for name, words in names:
        is_product = name.is_label and len(words) == 2 and all(w.text[0].isupper() for w in words)
        if is_product and uses[words[1].form] == 1 and not is_common(draft, words[1].text):
            yield Name(name.skill, words[1].text, False)


def _is_vague(name: Name, words: list[Word], uses: Counter[str]) -> bool:
    """As ESCO's alias "data" is for statistics."""
    is_loose = not (name.is_label or name.is_chosen) and name.text.islower()
    return is_loose and len(words) == 1 and uses[words[0].form] >= _VAGUE
