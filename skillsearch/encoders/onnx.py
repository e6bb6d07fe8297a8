"""The default encoder on ONNX Runtime, which needs no torch."""

from collections.abc import Iterator, Sequence

import numpy as np
from tokenizers import Tokenizer

from skillsearch.arrays import Floats, Ints
from skillsearch.encoders.base import Encoded, encode_in_pieces
from skillsearch.encoders.hub import DEFAULT_EXPORT, model_folder, revision_of
from skillsearch.encoders.runtime import OnnxModel
from skillsearch.recipe import DEFAULT_ENCODER

# fp32, because dynamic int8 makes a sentence's vector depend on the rest of its batch.
_FILES = ("onnx/model.onnx", "tokenizer.json")
_MAX_TOKENS = 256
_BATCH_TOKENS = 256  # Activations of larger batches fall out of the CPU's cache.


class OnnxEncoder:
    def __init__(self, revision: str = "") -> None:
        folder = model_folder(DEFAULT_EXPORT, _FILES, _FILES, revision)
        self.name = DEFAULT_ENCODER
        self.revision = revision_of(DEFAULT_EXPORT, folder)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_MAX_TOKENS)
        self._model = OnnxModel(folder / "onnx/model.onnx")
        self.dimensions = self._model.width

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        return encode_in_pieces(texts, self.tokenizer, self._forward, _BATCH_TOKENS)

    def _forward(self, batches: list[Ints]) -> Iterator[tuple[Floats, Floats]]:
        inputs = [
            {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
            for ids in batches
        ]
        return ((tokens, tokens.mean(axis=1)) for tokens in self._model.run(inputs))
