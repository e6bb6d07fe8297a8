"""Choosing the runtime for an encoder."""

import functools

from skillsearch.devices import Device
from skillsearch.encoders.base import Encoder
from skillsearch.recipe import DEFAULT_ENCODER, STATIC_ENCODER


@functools.lru_cache(maxsize=2)
def load_encoder(name: str, device: Device, revision: str = "") -> Encoder:
    """The encoder `name`, shared by all indexes that use it."""
    if name == STATIC_ENCODER:
        from skillsearch.encoders.static import StaticEncoder

        return StaticEncoder()
    if name == DEFAULT_ENCODER and device == "cpu":
        from skillsearch.encoders.onnx import OnnxEncoder

        return OnnxEncoder(revision)
    from skillsearch.encoders.sentence_transformer import TorchEncoder

    return TorchEncoder(name, device, revision)
