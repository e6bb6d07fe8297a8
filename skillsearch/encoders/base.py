"""What every encoder provides."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from skillsearch.arrays import Floats, Ints, unit

_TEXTS_IN_MEMORY = 2048


@dataclass(frozen=True, slots=True)
class Encoded:
    vector: Floats  # (dimensions,), of length one
    tokens: Floats  # (tokens, dimensions), without special tokens
    offsets: Ints  # (tokens, 2): where each token is in the text


class Encoder(Protocol):
    """Gives a text the same vectors whatever else is in the batch, and reads all of it."""

    name: str
    revision: str
    dimensions: int
    tokenizer: Any  # tokenizers.Tokenizer

    def encode(self, texts: Sequence[str]) -> list[Encoded]: ...


def embed(encoder: Encoder, texts: Sequence[str]) -> Floats:
    """(texts, dimensions): a unit vector for each text."""
    vectors = np.empty((len(texts), encoder.dimensions), np.float32)
    for start in range(0, len(texts), _TEXTS_IN_MEMORY):
        encoded = encoder.encode(texts[start : start + _TEXTS_IN_MEMORY])
        vectors[start : start + len(encoded)] = [text.vector for text in encoded]
    return vectors


def tokenize(tokenizer: Any, texts: Sequence[str], *, special: bool = True) -> list[Any]:
    """Tokenize, with a "?" for each lone surrogate: JSON can hold one, and UTF-8 cannot."""
    valid = [text.encode(errors="replace").decode() for text in texts]
    return list(tokenizer.encode_batch(valid, add_special_tokens=special))


def equal_length_batches(rows: Sequence[Sequence[int]], tokens: int) -> Iterator[list[int]]:
    """Positions of rows that can run together. With no padding, no work is wasted and a
    row's result does not depend on the others."""
    by_length = defaultdict(list)
    for position, row in enumerate(rows):
        by_length[len(row)].append(position)
    for length, positions in by_length.items():
        size = max(tokens // max(length, 1), 1)
        for start in range(0, len(positions), size):
            yield positions[start : start + size]


def encode_in_pieces(
    texts: Sequence[str],
    tokenizer: Any,
    forward: Callable[[list[Ints]], Iterable[tuple[Floats, Floats]]],
    batch_tokens: int,
) -> list[Encoded]:
    """Run a transformer over texts, splitting those that are too long for it.

    `forward` maps each batch of ids (rows, length) to token vectors (rows, length, dimensions)
    and pooled vectors (rows, dimensions). `tokenizer` must truncate: its overflow is the pieces.
    """
    split = [[encoding, *encoding.overflowing] for encoding in tokenize(tokenizer, texts)]
    pieces = [piece for pieces in split for piece in pieces]
    ids = [piece.ids for piece in pieces]
    done: dict[int, Encoded] = {}
    batches = list(equal_length_batches(ids, batch_tokens))
    outputs = forward([np.array([ids[row] for row in batch], np.int64) for batch in batches])
    for batch, (tokens, pooled) in zip(batches, outputs, strict=True):
        for row, row_tokens, vector in zip(batch, tokens, unit(pooled), strict=True):
            words = np.array(pieces[row].special_tokens_mask) == 0
            offsets = np.array(pieces[row].offsets).reshape(-1, 2)
            done[row] = Encoded(vector, row_tokens[words], offsets[words])
    in_order = (done[row] for row in range(len(pieces)))
    return [_join([next(in_order) for _ in pieces]) for pieces in split]


def _join(pieces: list[Encoded]) -> Encoded:
    if len(pieces) == 1:
        return pieces[0]
    return Encoded(
        unit(np.sum([piece.vector * len(piece.tokens) for piece in pieces], axis=0)),
        np.concatenate([piece.tokens for piece in pieces]),
        np.concatenate([piece.offsets for piece in pieces]),
    )
