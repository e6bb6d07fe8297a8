"""Examples as tensors, in an order that depends only on the seed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from skillsearch.arrays import Ints
from skillsearch.recipe import Training
from skillsearch.training.examples import Example
from skillsearch.training.inputs import DESCRIPTION, PADDING, TITLE, Inputs

_BATCHES_SORTED_TOGETHER = 16


class Row(NamedTuple):
    tokens: Ints  # (2, tokens): ids and segments
    skills: dict[int, float]


def rows_of(examples: Sequence[Example], inputs: Inputs) -> list[Row]:
    """Training reads a text's first piece, as the paper does."""
    pieces = inputs.pieces([example.posting for example in examples])
    return [Row(own[0], example.skills) for own, example in zip(pieces, examples, strict=True)]


def shuffled(rows: Sequence[Row], size: int, draw: np.random.Generator) -> list[list[Row]]:
    """Batches of rows of about one length, which need little padding."""
    order, span = draw.permutation(len(rows)), size * _BATCHES_SORTED_TOGETHER
    batches = []
    for start in range(0, len(rows), span):
        alike = sorted((rows[at] for at in order[start : start + span]), key=_length)
        batches += [alike[at : at + size] for at in range(0, len(alike), size)]
    return [batches[at] for at in draw.permutation(len(batches))]


def thinned(row: Row, settings: Training, draw: np.random.Generator) -> Row:
    """The row without some of its description's tokens, or without all."""
    segments = row.tokens[1]
    title_only = TITLE in segments and draw.random() < settings.title_only
    dropped = draw.random(len(segments)) < (1 if title_only else settings.token_dropout)
    return Row(row.tokens[:, ~(dropped & (segments == DESCRIPTION))], row.skills)


def tensors(rows: Sequence[Row], skills: int, device: str) -> tuple[torch.Tensor, ...]:
    """Ids and segments (rows, tokens), and targets (rows, skills)."""
    tokens = np.full((2, len(rows), max(map(_length, rows))), PADDING, np.int64)
    targets = np.zeros((len(rows), skills), np.float32)
    for at, row in enumerate(rows):
        tokens[:, at, : _length(row)] = row.tokens
        targets[at, list(row.skills)] = list(row.skills.values())
    return tuple(torch.from_numpy(array).to(device) for array in (*tokens, targets))


def _length(row: Row) -> int:
    return int(row.tokens.shape[1])
