"""Choosing the runtime for an encoder."""

import functools
from typing import TYPE_CHECKING

from skillsearch.devices import Device
from skillsearch.recipe import DEFAULT_ENCODER

if TYPE_CHECKING:
    from skillsearch.encoders.onnx import OnnxEncoder
    from skillsearch.encoders.sentence_transformer import TorchEncoder


@functools.lru_cache(maxsize=2)
def load_encoder(name: str, device: Device, revision: str = "") -> "OnnxEncoder | TorchEncoder":
    """The encoder `name`, shared by all indexes that use it."""
    if name == DEFAULT_ENCODER and device == "cpu":
        from skillsearch.encoders.onnx import OnnxEncoder

        return OnnxEncoder(revision)
    from skillsearch.encoders.sentence_transformer import TorchEncoder

    return TorchEncoder(name, device, revision)
