"""Writing the part of an index that finds stated skills."""

import numpy as np

from skillsearch.arrays import Floats, unit
from skillsearch.index.draft import Draft
from skillsearch.index.files import Arrays
from skillsearch.index.vectors import EXACT, write_vectors
from skillsearch.learned import ADAPTED_ENCODERS, learned_arrays, learned_weights
from skillsearch.progress import log
from skillsearch.stated.lexicon import Lexicon, has_habitual_capitals, names_of, proper_labels
from skillsearch.stated.names import searched_names
from skillsearch.stated.overlap import overlap_tables
from skillsearch.stated.senses import Sense

_FEWEST_FOR_APPROXIMATING = 2000

# Texts with nothing in common. Their mean is the direction that an encoder gives every text.
_UNRELATED = (
    "nursing",
    "tax law",
    "welding",
    "Python",
    "baking bread",
    "we offer a pension",
    "drive a lorry",
    "teach music",
    "sales targets",
    "soil science",
    "the",
    "Monday",
)


def write_stated(draft: Draft) -> None:
    language, encoder = draft.taxonomy.language, draft.recipe.encoder
    habitual = has_habitual_capitals(draft.skills)
    names = searched_names(draft)
    products = draft.json("senses", dict[str, Sense])
    draft.write_json("lexicon", Lexicon.of(names, products, habitual_capitals=habitual))

    adapter = _adapter(draft)
    vectors = unit((draft.skill_vectors - adapter["centre"]) @ adapter["skill"])
    write_vectors(draft, "stated", vectors)
    if draft.recipe.stating.faiss != EXACT and len(vectors) >= _FEWEST_FOR_APPROXIMATING:
        write_vectors(draft, "candidates", vectors, draft.recipe.stating.faiss)
    tables = overlap_tables(names, len(draft.skills))
    tables |= {"centre": adapter["centre"], "adapter": adapter["sentence"]}
    draft.write_arrays("stated", tables | {"traits": _traits(draft)})
    draft.write_json("stated-weights", learned_weights("stated", encoder))
    if language == "en":
        draft.write_arrays("filter", learned_arrays("filter"))
        prefix, taggers = f"{encoder} ", learned_arrays("tagger")
        tagger = {k.removeprefix(prefix): a for k, a in taggers.items() if k.startswith(prefix)}
        if tagger:
            draft.write_arrays("tagger", tagger)


def _adapter(draft: Draft) -> Arrays:
    """Maps of sentences and of skills into one space: `(vector - centre) @ matrix`."""
    identity = np.eye(draft.encoder.dimensions, dtype=np.float32)
    if draft.recipe.encoder in ADAPTED_ENCODERS:
        return learned_arrays("adapter") | {"centre": 0 * identity[0]}
    log.info(
        "The shipped adapter and tagger are for %s, so this index goes without.",
        ADAPTED_ENCODERS[0],
    )
    # Some encoders give any two texts a cosine of 0.7. Centring puts all on one scale.
    centre = draft.embed(_UNRELATED, "a baseline").mean(axis=0)
    centre *= centre @ centre
    return {"centre": centre, "sentence": identity, "skill": identity}


def _traits(draft: Draft) -> Floats:
    """(skills, SKILL_FEATURES): zero for a typical skill, or where the list has no such data."""
    usage = np.log1p((draft.links > 0).sum(axis=0) + draft.tags.sum(axis=0))
    typical = usage.sum() / max(np.count_nonzero(usage), 1)
    labels = [name.text for name in names_of(draft.skills) if name.is_label]
    rows = [
        (
            np.log(len(label.split())),
            # A user's own skill beside ESCO's has no links, and is no less likely for that.
            used - typical if used else 0,
            skill.reuse == "transversal",
            skill.type == "knowledge",
            not skill.definition,
            np.log(max(len(labels), 200) / 10_000),
            proper,
            1,
        )
        for skill, label, used, proper in zip(
            draft.skills, labels, usage, proper_labels(draft.skills), strict=True
        )
    ]
    return np.array(rows, np.float32)
