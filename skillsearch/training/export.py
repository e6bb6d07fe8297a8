"""A trained classifier as files: ONNX for the CPU, and weights for torch on a GPU."""

import io
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import safetensors.torch
import torch

from skillsearch.arrays import Floats, Ints
from skillsearch.index.files import Files
from skillsearch.recipe import STATIC_ENCODER
from skillsearch.results import Posting
from skillsearch.training.card import Card, read_card
from skillsearch.training.inputs import Inputs
from skillsearch.training.model import Shape, Xmlc


def export(model: Xmlc, inputs: Inputs, card: Card, folder: Path) -> None:
    model = model.cpu().eval()
    files = Files(folder)
    files.write_json("card", card)
    files.write_json("shape", model.shape)
    (folder / "tokenizer.json").write_text(inputs.tokenizer.to_str(), encoding="utf-8")
    if card.settings.encoder != STATIC_ENCODER:
        model.encoder.config.save_pretrained(folder)
    halved = {k: v.half() if v.is_floating_point() else v for k, v in model.state_dict().items()}
    (folder / "weights.safetensors").write_bytes(safetensors.torch.save(halved))

    piece = inputs.pieces([Posting(title="sales manager", description="You lead a team.")])[0][0]
    ids, segments = torch.from_numpy(piece).long()[:, None].repeat(1, 2, 1)
    sizes = {0: "postings", 1: "tokens"}
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # about tracing, which tests show to be sound
        torch.onnx.export(
            model,
            (ids, segments),
            graph,  # type: ignore[arg-type]
            input_names=["ids", "segments"],
            output_names=["logits"],
            dynamic_axes={"ids": sizes, "segments": sizes, "logits": {0: "postings"}},
            dynamo=False,
        )
    (folder / "model.onnx").write_bytes(graph.getbuffer())


class TorchModel:
    """The exported classifier on torch, in half precision on a GPU. Runs like an `OnnxModel`."""

    def __init__(self, files: Files, device: str) -> None:
        settings, shape = read_card(files.folder).settings, files.json("shape", Shape)
        if settings.encoder == STATIC_ENCODER:
            encoder = torch.nn.Embedding(shape.vocabulary, shape.width)
        else:
            from transformers import AutoConfig, AutoModel

            encoder = AutoModel.from_config(AutoConfig.from_pretrained(files.folder))
        model = Xmlc(encoder, settings, shape)
        model.load_state_dict(safetensors.torch.load_file(files.folder / "weights.safetensors"))
        self._model = model.to(device, torch.half if device == "cuda" else torch.float).eval()
        self._device = device

    def run(self, batches: Sequence[dict[str, Ints]]) -> Iterator[Floats]:
        for inputs in batches:
            given = {
                name: torch.from_numpy(array).to(self._device) for name, array in inputs.items()
            }
            with torch.inference_mode():
                logits = self._model(**given)
            yield logits.float().cpu().numpy()
