"""Any sentence-transformers model, on torch: in half precision on a GPU."""

import functools
from collections.abc import Sequence

import numpy as np

from skillsearch.arrays import Floats, Ints
from skillsearch.devices import Device
from skillsearch.encoders.base import Encoded, encode_in_pieces
from skillsearch.encoders.hub import TORCH_FILES, model_folder, revision_of
from skillsearch.errors import SkillsearchError, needs_extra

_BATCH_TOKENS = {"cpu": 1024, "cuda": 65_536}


class TorchEncoder:
    def __init__(self, name: str, device: Device, revision: str = "") -> None:
        with needs_extra("train", f"The encoder {name}"):
            from sentence_transformers import SentenceTransformer
            from tokenizers import Tokenizer
            from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        folder = model_folder(name, TORCH_FILES, ("*.safetensors", "*config*.json"), revision)
        self.name = name
        self.revision = revision_of(name, folder)
        try:
            self._model = SentenceTransformer(str(folder), device=device).eval()
            self.tokenizer = Tokenizer.from_str(self._model.tokenizer.backend_tokenizer.to_str())
        except (OSError, ValueError, AttributeError) as error:
            raise SkillsearchError(
                f"{name} is not a sentence-transformers model with safetensors weights "
                f"and a fast tokenizer: {error}"
            ) from error
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(min(self._model.max_seq_length, 512))
        if device == "cuda":
            self._model.half()
        self._device = device
        self.dimensions = len(self.encode(["skill"])[0].vector)

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        forward = functools.partial(map, self._forward)
        return encode_in_pieces(texts, self.tokenizer, forward, _BATCH_TOKENS[self._device])

    def _forward(self, ids: Ints) -> tuple[Floats, Floats]:
        import torch

        inputs = torch.from_numpy(ids).to(self._device)
        with torch.inference_mode():
            output = self._model({"input_ids": inputs, "attention_mask": torch.ones_like(inputs)})
        tokens = output["token_embeddings"].cpu().float().numpy()
        pooled = output["sentence_embedding"].cpu().float().numpy()
        if tokens.shape[-1] != pooled.shape[-1]:
            # A projection follows the pooling, so tokens cannot be compared with skills.
            tokens = np.repeat(pooled[:, None], ids.shape[1], axis=1)
        return tokens, pooled
