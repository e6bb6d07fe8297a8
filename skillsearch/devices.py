"""Choosing between the CPU and a GPU."""

import importlib.util
import shutil
from typing import Literal

from skillsearch.errors import SkillsearchError

Device = Literal["cpu", "cuda"]


def choose_device(wanted: str) -> Device:
    """Resolve "auto", "cpu" or "cuda"."""
    if wanted not in ("auto", "cpu", "cuda"):
        raise SkillsearchError(f"device must be auto, cpu or cuda, not {wanted!r}.")
    if wanted == "cpu":
        return "cpu"
    obstacle = cuda_obstacle()
    if obstacle and wanted == "cuda":
        raise SkillsearchError(f"There is no usable GPU: {obstacle}.")
    return "cpu" if obstacle else "cuda"


def cuda_obstacle() -> str | None:
    """What keeps work off the GPU. Cheap checks come first: importing torch takes seconds."""
    if not shutil.which("nvidia-smi"):
        return "no NVIDIA driver was found (nvidia-smi is not on PATH)"
    if not importlib.util.find_spec("sentence_transformers"):
        return "torch and sentence-transformers are not installed; run `make gpu`"
    import torch

    if not torch.version.cuda:
        return "this torch is a CPU build; run `make gpu`"
    return None if torch.cuda.is_available() else "torch sees no CUDA device"
