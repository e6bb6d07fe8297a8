"""Finding, when an index is built, the names that are also ordinary words."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from skillsearch.arrays import unit
from skillsearch.index.draft import Draft
from skillsearch.learned import learned_weights
from skillsearch.stated.lexicon import Name, has_habitual_capitals, names_of
from skillsearch.stated.senses import Sense
from skillsearch.taxonomy import Skill, name_key
from skillsearch.text.words import Word

_SAME_MEANING = 0.3  # the cosine from which two texts are taken to be about one thing


def write_senses(draft: Draft, names: Sequence[tuple[Name, Sequence[Word]]]) -> list[Name]:
    """Write what `Senses` reads, and return the short names that skills gain.

    The catalogue knows that Excel is a spreadsheet, so "Microsoft Office Excel" gains "Excel".
    """
    own, known = _proper_names(draft, draft.skills), _proper_names(draft, draft.catalogue.skills)
    everyday = {name_key(n) for s in draft.catalogue.skills for n in s.names if n.islower()}
    job_titles = {name_key(name) for job in draft.catalogue.occupations for name in job.names}
    habitual = has_habitual_capitals(draft.skills)
    proper = known | {key: entry for key, entry in own.items() if entry[1] or key not in known}
    words = draft.embed([name for name, _ in proper.values()], "names")
    meanings = draft.embed([meaning or name for name, meaning in proper.values()], "meanings")
    lent = draft.embed([known.get(key, ("", ""))[1] for key in proper], "meanings")

    users = defaultdict(list)  # the names with a word: whether it ends them, and their length
    for name, name_words in names:
        for word in name_words:
            if word.text.casefold() in proper:
                users[word.text.casefold()].append((name, word is name_words[-1], len(name_words)))

    senses, gained = {}, []
    for row, (key, (spelling, meaning)) in enumerate(proper.items()):
        if key in known and meanings[row] @ lent[row] >= _SAME_MEANING:
            meanings[row] = unit(meanings[row] + lent[row])
        usual = float(words[row] @ meanings[row])
        is_plain_word = not spelling.isupper() and (key in everyday or usual >= _SAME_MEANING)
        if not users[key] or not meaning or (habitual and key not in known and is_plain_word):
            continue
        fit = {n.skill: draft.skill_vectors[n.skill] @ meanings[row] for n, _, _ in users[key]}
        exact = {name.skill for name, _, length in users[key] if length == 1 and key in own}
        named = exact | {skill for skill, cosine in fit.items() if cosine >= _SAME_MEANING}
        endings = {n.skill for n, last, _ in users[key] if last and n.text.endswith(f" {spelling}")}
        if endings & named and not exact:
            best = max(sorted(endings & named), key=fit.__getitem__)
            gained.append(Name(best, spelling, False, is_chosen=True))
        # A skill is only tied to the name if it has the name as it is spelled.
        spelled = {n.skill for n, _, _ in users[key] if spelling in n.text.split()}
        tied = exact | (named & spelled)
        senses[key] = Sense(
            spelling, row, usual, key in job_titles, sorted(tied), sorted(fit.keys() - named)
        )

    draft.write_json("senses", senses)
    draft.write_arrays("meanings", {"vectors": np.stack([meanings, words], axis=1)})
    draft.write_json("sense-weights", learned_weights("senses", draft.recipe.encoder))
    return gained


def is_common(draft: Draft, word: str) -> bool:
    """A word that the encoder keeps in one piece is a common one. "PostgreSQL" is not."""
    return len(draft.encoder.tokenizer.encode(word.lower(), add_special_tokens=False).ids) == 1


def _proper_names(draft: Draft, skills: Sequence[Skill]) -> dict[str, tuple[str, str]]:
    """For each doubtful name, its spelling and its skill's definition with the name taken out."""
    doubtful = (
        name
        for name in sorted(names_of(skills), key=lambda name: name.is_label)
        if name.text.isalpha() and name.text[0].isupper() and is_common(draft, name.text)
    )
    return {
        name.text.casefold(): (
            name.text,
            re.sub(rf"(?i)\b{name.text}\b", "", skills[name.skill].definition),
        )
        for name in doubtful
    }
