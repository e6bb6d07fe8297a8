"""The labelled postings that the classifier does not learn from, and the fusion does."""

import hashlib
from collections.abc import Collection

from skillsearch.taxonomy import LabelledPosting, Taxonomy, name_key

FEWEST_POSTINGS = 100  # from which anything is learned
_FEWEST_VALID, _MOST_VALID = 300, 4000
_FOLD_SHARE, _LARGEST_FOLD = 0.2, 1500
_ENDING = 60  # characters


def held_out(taxonomy: Taxonomy, seen: Collection[str] = ()) -> list[LabelledPosting]:
    """The validation part. Where that is small, also a fold of the training part.

    `seen` are the keys of postings that a classifier has already learned from.
    """
    train = [posting for posting in taxonomy.postings if posting.part == "train"]
    trained = {posting.key for posting in train}.union(seen)
    valid = [p for p in taxonomy.postings if p.part == "valid" and p.key not in trained]
    if len(valid) >= _FEWEST_VALID:
        return sorted(valid, key=_draw)[:_MOST_VALID]
    unseen = sorted((posting for posting in train if posting.key not in seen), key=_draw)
    fold = {p.key for p in unseen[: min(round(len(train) * _FOLD_SHARE), _LARGEST_FOLD)]}
    return valid + [posting for posting in unseen if posting.key in fold]


def _draw(posting: LabelledPosting) -> tuple[bytes, str]:
    """Postings that end alike are mostly one employer's. Split up, they would look too easy."""
    ending = name_key(posting.description or posting.title)[-_ENDING:]
    return hashlib.blake2b(ending.encode(errors="replace"), digest_size=8).digest(), posting.key
