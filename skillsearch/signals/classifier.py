"""The trained classifier's view of each skill."""

import shutil
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from tokenizers import Tokenizer

from skillsearch.arrays import Floats
from skillsearch.devices import Device
from skillsearch.encoders.base import equal_length_batches
from skillsearch.index.files import Files
from skillsearch.index.folder import Index
from skillsearch.results import Posting
from skillsearch.signals.base import Batch, Scores
from skillsearch.training.card import MODEL_FOLDER, read_card
from skillsearch.training.inputs import Inputs

if TYPE_CHECKING:
    from skillsearch.encoders.runtime import OnnxModel
    from skillsearch.index.draft import Draft
    from skillsearch.training.export import TorchModel

_BATCH_TOKENS = {"cpu": 256, "cuda": 16_384}
_LIKELY = 0.5  # the probability from which the classifier alone is a reason


class ClassifierSignal:
    @staticmethod
    def build(draft: "Draft") -> bool:
        if draft.model:
            shutil.copytree(draft.model, draft.folder / MODEL_FOLDER, copy_function=shutil.copyfile)
        return draft.model is not None

    def __init__(self, index: Index, device: Device) -> None:
        files = Files(index.folder / MODEL_FOLDER)
        self._card = card = read_card(files.folder)
        tokenizer = Tokenizer.from_file(str(files.folder / "tokenizer.json"))
        self._inputs = Inputs(tokenizer, card.settings.max_tokens, card.vocabulary)
        outputs = {id_: output for output, id_ in enumerate(card.skills)}
        self._outputs = np.array([outputs.get(skill.id, -1) for skill in index.skills])
        self._batch_tokens = _BATCH_TOKENS[device]
        self._model = _load(files, device)

    def score(self, batch: Batch) -> Scores:
        postings = batch.postings
        if self._card.reads == "titles":
            postings = [Posting(title=p.title) if p.title.strip() else p for p in postings]
        logits = self._logits(postings)
        logits = np.where(self._outputs >= 0, logits[:, self._outputs], _typical(logits))
        if self._card.settings.loss == "softmax":
            logits -= _typical(logits)
            return Scores({"classifier": logits})

        def reason(row: int, column: int) -> str | None:
            is_likely = logits[row, column] >= np.log(_LIKELY / (1 - _LIKELY))
            return "usual for postings worded like this" if is_likely else None

        return Scores({"classifier": logits}, reason)

    def _logits(self, postings: Sequence[Posting]) -> Floats:
        """A long posting has each skill's highest logit in any of its pieces."""
        split = self._inputs.pieces(postings)
        owners = np.repeat(np.arange(len(split)), [len(own) for own in split])
        pieces = [piece for own in split for piece in own]
        batches = list(equal_length_batches([piece[0] for piece in pieces], self._batch_tokens))
        stacks = (np.stack([pieces[at] for at in batch], 1).astype(np.int64) for batch in batches)
        outputs = self._model.run([{"ids": ids, "segments": segments} for ids, segments in stacks])
        logits = np.full((len(split), len(self._card.skills)), -np.inf, np.float32)
        for batch, output in zip(batches, outputs, strict=True):
            for owner, own in zip(owners[batch], output, strict=True):
                logits[owner] = np.maximum(logits[owner], own)
        return logits


def _typical(logits: Floats) -> Floats:
    mean: Floats = logits.mean(axis=1, keepdims=True)
    return mean


def _load(files: Files, device: Device) -> "OnnxModel | TorchModel":
    if device == "cuda":
        from skillsearch.training.export import TorchModel

        return TorchModel(files, device)
    from skillsearch.encoders.runtime import OnnxModel

    return OnnxModel(files.folder / "model.onnx")
