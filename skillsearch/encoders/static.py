"""The default encoder's student: one fixed vector for each token, summed."""

import zlib
from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from skillsearch.arrays import unit
from skillsearch.encoders.base import Encoded, tokenize
from skillsearch.encoders.hub import DEFAULT_EXPORT, model_folder
from skillsearch.learned import learned_arrays
from skillsearch.recipe import STATIC_ENCODER

_FILES = ("tokenizer.json",)


class StaticEncoder:
    def __init__(self) -> None:
        self.name = STATIC_ENCODER
        folder = model_folder(DEFAULT_EXPORT, _FILES, _FILES)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # Shipped as 8-bit coordinates along the leading principal axes.
        packed = learned_arrays("static")
        self.revision = f"{zlib.crc32(packed['codes'].tobytes()):08x}"
        self.table = (packed["codes"] * packed["scales"][:, None]) @ packed["axes"]
        self.dimensions: int = self.table.shape[1]

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        encoded = []
        for text in tokenize(self.tokenizer, texts, special=False):
            tokens = self.table[text.ids]
            offsets = np.array(text.offsets, np.int64).reshape(-1, 2)
            encoded.append(Encoded(unit(tokens.sum(axis=0)), tokens, offsets))
        return encoded
