"""The training loop: seeded, stopped early on validation, and resumed from a checkpoint."""

import hashlib
import io
import time
from collections.abc import Sequence
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import msgspec
import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from skillsearch.devices import Device
from skillsearch.progress import log, progress
from skillsearch.recipe import Training
from skillsearch.training.batches import Row, shuffled, tensors, thinned
from skillsearch.training.model import Xmlc

SECONDS_BETWEEN_CHECKPOINTS = 120
_WARM_UP = 0.03  # the share of the steps over which the learning rate rises
_RECALL_DEPTH = 10

Stage = tuple[str, list[list[Row]]]


class Trainer:
    def __init__(self, model: Xmlc, device: Device, checkpoint: Path) -> None:
        self._model, self._settings = model.to(device), model.settings
        self._device, self._checkpoint = device, checkpoint
        self._rates = self._settings.encoder_rate, self._settings.head_rate
        head = [p for name, p in model.named_parameters() if not name.startswith("encoder.")]
        groups = [{"params": list(model.encoder.parameters())}, {"params": head}]
        self._optimiser = torch.optim.Adam(groups, fused=True)
        self._scaler = torch.GradScaler(device, enabled=device == "cuda")
        self._state: dict[str, Any] = {"step": 0, "recall": -1.0, "best": None, "worse": 0}
        self._saved = time.monotonic()

    def train(self, real: Sequence[Row], artificial: Sequence[Row], valid: Sequence[Row]) -> float:
        """Leave the best weights in the model, and return their recall on `valid`."""
        stages, state = _stages(real, artificial, self._settings), self._state
        self._resume(_fingerprint([*real, *artificial, *valid], self._model))
        steps, first = sum(len(batches) for _, batches in stages), 0
        for name, batches in stages:
            done, first = max(state["step"] - first, 0), first + len(batches)
            if done >= len(batches) or state["worse"] >= self._settings.patience:
                continue
            with progress(f"{name}, steps", len(batches), done) as advance:
                for at in range(done, len(batches)):
                    if time.monotonic() - self._saved > SECONDS_BETWEEN_CHECKPOINTS:
                        self._save()
                    self._step(batches[at], steps)
                    advance(1)
            if name != "CAB":
                self._validate(name, valid)
            self._save()
        self._model.load_state_dict(state["best"])
        return float(state["recall"])

    def _step(self, rows: Sequence[Row], steps: int) -> None:
        step, settings = self._state["step"], self._settings
        draw = np.random.default_rng([settings.seed, step])  # so that a resumed run is the same
        torch.manual_seed(draw.integers(1 << 62))
        pace = min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * pace
        self._model.train().encoder.train(not settings.frozen)
        logits, targets = self._logits([thinned(row, settings, draw) for row in rows])
        if settings.loss == "softmax":
            loss = cross_entropy(logits, targets / targets.sum(1, keepdim=True))
        else:
            loss = binary_cross_entropy_with_logits(logits, targets, reduction="sum") / len(rows)
        self._optimiser.zero_grad()
        torch.autograd.backward(self._scaler.scale(loss))
        self._scaler.step(self._optimiser)
        self._scaler.update()
        self._state["step"] += 1

    def _logits(self, rows: Sequence[Row]) -> tuple[torch.Tensor, torch.Tensor]:
        ids, segments, targets = tensors(rows, self._model.shape.skills, self._device)
        with torch.autocast("cuda", enabled=self._device == "cuda"):
            return self._model(ids, segments, padded=True).float(), targets

    @torch.no_grad()
    def _validate(self, name: str, valid: Sequence[Row]) -> None:
        self._model.eval()
        recall = 0.0
        for rows in shuffled(valid, self._settings.batch, np.random.default_rng(0)):
            logits, targets = self._logits(rows)
            best = logits.topk(min(_RECALL_DEPTH, logits.shape[1])).indices
            recall += float((targets.gather(1, best).sum(1) / targets.sum(1)).sum()) / len(valid)
        log.info("%s: Recall@%d on validation is %.4f", name, _RECALL_DEPTH, recall)
        self._state["worse"] += 1
        if recall > self._state["recall"]:
            weights = {key: value.clone() for key, value in self._model.state_dict().items()}
            self._state.update(recall=recall, best=weights, worse=0)

    def _parts(self) -> dict[str, Any]:
        return {"model": self._model, "optimiser": self._optimiser, "scaler": self._scaler}

    def _save(self) -> None:
        content = io.BytesIO()  # Written by Python, so that a full disk is an OSError.
        parts = {name: part.state_dict() for name, part in self._parts().items()}
        torch.save(parts | {"state": self._state}, content)
        partial = self._checkpoint.with_suffix(".partial")
        partial.write_bytes(content.getbuffer())
        partial.replace(self._checkpoint)
        self._saved = time.monotonic()

    def _resume(self, fingerprint: str) -> None:
        self._state["run"] = f"{fingerprint} {self._device}"
        if not self._checkpoint.exists():
            return
        try:
            saved = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
        except (EOFError, OSError, RuntimeError, UnpicklingError):
            log.warning("%s is damaged. Starting anew.", self._checkpoint)
            return
        if saved["state"]["run"] != self._state["run"]:
            log.info("The data or the recipe has changed since the checkpoint. Starting anew.")
            return
        for name, part in self._parts().items():
            part.load_state_dict(saved[name])
        self._state.update(saved["state"])
        log.info("Resuming after step %d", self._state["step"])


def _stages(real: Sequence[Row], artificial: Sequence[Row], settings: Training) -> list[Stage]:
    draw, room = np.random.default_rng(settings.seed), settings.most_steps
    stages = []
    if settings.cab == "first":
        stages.append(("CAB", shuffled(artificial, settings.batch, draw)[: room // 2]))
        room -= len(stages[0][1])
    rows = [*real, *artificial] if settings.cab == "mixed" else real
    for epoch in range(1, settings.epochs + 1):
        stages.append((f"Epoch {epoch}", shuffled(rows, settings.batch, draw)[:room]))
        room -= len(stages[-1][1])
    return stages


def _fingerprint(rows: Sequence[Row], model: Xmlc) -> str:
    digest = hashlib.sha256(msgspec.json.encode([model.settings, model.shape]))
    for row in rows:
        digest.update(row.tokens.tobytes() + msgspec.json.encode(row.skills))
    return digest.hexdigest()
