"""BERT-XMLC (Bhola et al., 2020): an encoder, a tanh bottleneck and one output for each skill.

Two additions can be switched off: label vectors that start from the skills' definitions, and
attention of each skill to its own name.
"""

from collections.abc import Sequence
from functools import reduce
from operator import add, and_, or_
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from skillsearch.recipe import Training
from skillsearch.training.inputs import DESCRIPTION, PADDING, TITLE

_NAME_TOKENS = 6
_PAIR_BUCKETS = 65_521
_PAIR_FACTOR = 7919
_COSINE_SCALE = {"softmax": 20.0, "sigmoid": 8.0}


class Shape(NamedTuple):
    skills: int
    label_width: int
    vocabulary: int
    width: int  # of the encoder


class NameAttention(nn.Module):
    """Whether a name is there in part, in full, in order and in the title, weighted by skill."""

    names: Tensor  # (skills, tokens), filled up by repeating the last
    pairs: Tensor  # the same for adjacent tokens; a name of one token has the last bucket

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.vocabulary = shape.vocabulary
        self.register_buffer("names", torch.zeros(shape.skills, _NAME_TOKENS, dtype=torch.long))
        self.register_buffer("pairs", torch.zeros(shape.skills, _NAME_TOKENS, dtype=torch.long))
        self.shared = nn.Parameter(torch.tensor([0.05, 0.1, 0.25, 0.1]))
        self.own = nn.Parameter(torch.zeros(4, shape.skills))

    def learn_names(self, names: Sequence[list[int]]) -> None:
        def filled(row: list[int]) -> list[int]:
            return (row + row[-1:] * _NAME_TOKENS)[:_NAME_TOKENS]

        pairs = (_pairs(torch.tensor(name, dtype=torch.long)).tolist() for name in names)
        self.names = torch.tensor([filled(name or [0]) for name in names])
        self.pairs = torch.tensor([filled(own or [_PAIR_BUCKETS]) for own in pairs])

    def forward(self, ids: Tensor, segments: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, and whether each name stands in the text; both (postings, skills)."""

        def among(keys: Tensor, size: int, wanted: Tensor) -> list[Tensor]:
            """(skills, postings) for each token of the names. The key `size` is always there."""
            blank = torch.zeros_like(keys.T[:1], dtype=torch.bool)
            present = torch.cat([blank.expand(size, -1), ~blank])
            present = present.scatter(0, keys.T, torch.ones_like(keys.T, dtype=torch.bool))
            return [present.index_select(0, wanted[:, at]) for at in range(_NAME_TOKENS)]

        size = self.vocabulary
        tokens = among(torch.where(segments != PADDING, ids, size), size, self.names)
        in_title = among(torch.where(segments == TITLE, ids, size), size, self.names)
        whole = reduce(and_, tokens)
        named = reduce(and_, among(_pairs(ids), _PAIR_BUCKETS, self.pairs), whole)
        ways = reduce(or_, tokens), whole, named, reduce(and_, in_title)
        # Scaled, so that these few weights move as fast as the many others together.
        weights = 10 * (self.shared[:, None] + self.own)[..., None]
        logits = reduce(
            add, (way.to(weights.dtype) * w for way, w in zip(ways, weights, strict=True))
        )
        return logits.T, named.T.to(weights.dtype)


def _pairs(ids: Tensor) -> Tensor:
    return (ids[..., :-1] * _PAIR_FACTOR + ids[..., 1:]) % _PAIR_BUCKETS


class Xmlc(nn.Module):
    def __init__(self, encoder: Any, settings: Training, shape: Shape) -> None:
        """`encoder` is a transformer, or an `nn.Embedding` of static token vectors."""
        super().__init__()
        self.settings, self.shape = settings, shape
        self.encoder = encoder.requires_grad_(not settings.frozen)
        self.dropout = nn.Dropout(settings.dropout)
        self.bias = nn.Parameter(torch.zeros(shape.skills))
        self.names = NameAttention(shape) if settings.name_attention else None
        self.labels = self.bottleneck = None
        summary = shape.width * (1 if settings.pooling == "cls" else 2)
        if settings.label_vectors != "none":
            labels = torch.zeros(shape.skills, shape.label_width)
            self.labels = nn.Parameter(labels, requires_grad=settings.label_vectors == "tuned")
            self.projection = nn.Parameter(torch.eye(shape.width, shape.label_width))
            summary += shape.label_width * settings.name_attention
        if settings.bottleneck:
            self.bottleneck = nn.Linear(summary, settings.bottleneck)
            self.output = nn.Linear(settings.bottleneck, shape.skills, bias=False)
            nn.init.normal_(self.output.weight, std=0.01)

    def forward(self, ids: Tensor, segments: Tensor, padded: bool = False) -> Tensor:
        """Logits (postings, skills) for `ids` and `segments` (postings, tokens)."""
        text, summary = self._pool(ids, segments, padded)
        logits = self.bias.expand(ids.shape[0], -1)
        if self.labels is not None:
            cosines = normalize(self.dropout(text) @ self.projection) @ self.labels.T
            logits = logits + _COSINE_SCALE[self.settings.loss] * cosines
        if self.names is not None:
            by_name, named = self.names(ids, segments)
            logits = logits + by_name
            if self.labels is not None:
                summary.append(_standard(named @ self.labels.detach()))
        if self.bottleneck is not None:
            hidden = torch.tanh(self.bottleneck(self.dropout(torch.cat(summary, 1))))
            logits = logits + self.output(self.dropout(hidden))
        return logits

    def _pool(self, ids: Tensor, segments: Tensor, padded: bool) -> tuple[Tensor, list[Tensor]]:
        """The text's vector, and the vectors that the bottleneck reads."""
        counted = segments != PADDING
        if isinstance(self.encoder, nn.Embedding):
            tokens = self.encoder(ids)
            counted = (segments == TITLE) | (segments == DESCRIPTION)
        else:
            tokens = self.encoder(input_ids=ids, attention_mask=counted if padded else None)[0]
        if self.settings.pooling == "cls":
            return tokens[:, 0], [tokens[:, 0]]
        picks = torch.stack([counted, segments == TITLE], 1).to(tokens.dtype)
        pooled = _standard(picks @ tokens)
        return pooled[:, 0], [pooled[:, 0], pooled[:, 1]]


def _standard(vectors: Tensor) -> Tensor:
    """Scaled to about the size of a transformer's output. Zero stays zero."""
    return 12 * normalize(vectors.float(), dim=-1, eps=1e-3).to(vectors.dtype)
