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
    obstacle = _cuda_obstacle()
    if obstacle and wanted == "cuda":
        raise SkillsearchError(f"There is no usable GPU: {obstacle}.")
    return "cpu" if obstacle else "cuda"


def describe_auto() -> str:
    """What "auto" chooses, and why."""
    if obstacle := _cuda_obstacle():
        return f"cpu, because {obstacle}"
    import torch

    return f"cuda, on {torch.cuda.get_device_name()}"


def _cuda_obstacle() -> str | None:
    """What keeps work off the GPU. Cheap checks come first: importing torch takes seconds."""
    if not shutil.which("nvidia-smi"):
        return "no NVIDIA driver was found (nvidia-smi is not on PATH)"
    if not all(map(importlib.util.find_spec, ("torch", "sentence_transformers"))):
        return "torch or sentence-transformers is not installed; run `make gpu`"
    try:
        import torch
    except (ImportError, OSError) as error:  # OSError: one of its CUDA libraries is missing
        return f"torch cannot be imported ({error}); install it again"
    if not torch.version.cuda:
        return "this torch is a CPU build; install a CUDA build of it"
    if not torch.cuda.is_available():
        return f"torch sees no GPU; check that nvidia-smi lists one for CUDA {torch.version.cuda}"
    return None
