"""Inner-product search with FAISS, on the CPU or a GPU."""

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from skillsearch.arrays import Floats, Ints
from skillsearch.devices import Device
from skillsearch.errors import SkillsearchError
from skillsearch.index.files import Files, reading

EXACT = "Flat"
_GPU_MAX_DEPTH = 2048
_gpu_lock = threading.Lock()  # FAISS's GPU indexes are not thread-safe, even for searching.


def write_vectors(files: Files, name: str, vectors: Floats, factory: str = EXACT) -> None:
    """Write a FAISS index of unit vectors."""
    vectors = np.ascontiguousarray(vectors, np.float32)
    try:
        index = faiss.index_factory(vectors.shape[1], factory, faiss.METRIC_INNER_PRODUCT)
        index.train(vectors)
    except RuntimeError as error:
        cause = str(error).rpartition("failed: ")[2].strip()
        raise SkillsearchError(
            f"FAISS cannot make '{factory}' of {len(vectors):,} vectors: {cause}"
        ) from error
    index.add(vectors)
    # Written by Python, so that a full disk is an OSError like any other.
    _path(files, name).write_bytes(faiss.serialize_index(index))


class VectorIndex:
    def __init__(self, files: Files, name: str, device: Device, probes: int = 1) -> None:
        with reading(path := _path(files, name)):
            self._index = faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC)
        if inverted := faiss.try_extract_index_ivf(self._index):
            inverted.nprobe = probes
        on_gpu = device == "cuda" and faiss.get_num_gpus()
        self._gpu_index = _to_gpu(self._index) if on_gpu else None

    def __len__(self) -> int:
        return int(self._index.ntotal)

    @cached_property
    def vectors(self) -> Floats:
        """(rows, dimensions) of an exact index. A copy: NumPy is slow on the unaligned file."""
        vectors: Floats = self._index.reconstruct_n(0, len(self))
        return vectors

    def search(self, queries: Floats, depth: int) -> tuple[Floats, Ints]:
        """Cosines and rows, each (queries, depth), best first. A missing row is -1."""
        depth = min(depth, len(self))
        lock: AbstractContextManager[Any] = nullcontext()
        index = self._index
        if self._gpu_index is not None and depth <= _GPU_MAX_DEPTH:
            index, lock = self._gpu_index, _gpu_lock
        with lock:
            cosines, rows = index.search(np.ascontiguousarray(queries, np.float32), depth)
        return cosines, rows

    def cosines(self, queries: Floats) -> Floats:
        """(queries, rows): the whole ranking of an exact index, which needs no search."""
        return queries @ self.vectors.T


def _to_gpu(index: Any) -> Any:
    """A copy on the GPU, or None for a kind that has none there, such as HNSW."""
    try:
        return faiss.index_cpu_to_all_gpus(index, ngpu=1)
    except RuntimeError:
        return None


def _path(files: Files, name: str) -> Path:
    return files.folder / f"{name}.faiss"
