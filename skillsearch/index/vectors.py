"""Inner-product search with FAISS, on the CPU or a GPU."""

import threading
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
_COSINES_AT_ONCE = 1 << 20
_FEW_QUERIES, _BLOCK = 16, 128
_gpu_lock = threading.Lock()  # FAISS's GPU indexes are not thread-safe, even for searching.


def write_vectors(files: Files, name: str, vectors: Floats, factory: str = EXACT) -> None:
    """Write a FAISS index of unit vectors."""
    vectors = np.ascontiguousarray(vectors, np.float32)
    try:
        index = faiss.index_factory(vectors.shape[1], factory, faiss.METRIC_INNER_PRODUCT)
        index.train(vectors)
        index.add(vectors)
    except RuntimeError as error:
        cause = str(error).rpartition("failed: ")[2].strip()
        raise SkillsearchError(
            f"FAISS cannot make '{factory}' of {len(vectors):,} vectors: {cause}"
        ) from error
    # Written by Python, so that a full disk is an OSError like any other.
    _path(files, name).write_bytes(faiss.serialize_index(index).data)


class VectorIndex:
    def __init__(self, files: Files, name: str, device: Device, probes: int = 1) -> None:
        with reading(path := _path(files, name)):
            self._index: Any = faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC)
        self._rows, self._device = int(self._index.ntotal), device
        self.vectors: Floats = np.empty((0, 0), np.float32)  # (rows, dimensions), if exact
        if inverted := faiss.try_extract_index_ivf(self._index):
            inverted.nprobe = probes
        elif isinstance(self._index, faiss.IndexFlat):
            self.vectors = self._index.reconstruct_n(0, self._rows)  # The file is not aligned.
            self._index = self._index if device == "cuda" else None

    def search(self, queries: Floats, depth: int) -> tuple[Floats, Ints]:
        """Cosines and rows, each (queries, depth), best first. A missing row is -1."""
        queries, depth = np.ascontiguousarray(queries, np.float32), min(depth, self._rows)
        if self._device == "cuda" and depth <= _GPU_MAX_DEPTH:
            with _gpu_lock:
                if self._gpu_index is not None:
                    return tuple(self._gpu_index.search(queries, depth))
        if not self.vectors.size:
            return tuple(self._index.search(queries, depth))
        # FAISS's wheel has an old BLAS. On a recent CPU, NumPy's took a quarter of the time.
        heap = faiss.ResultHeap(len(queries), depth, keep_max=True)
        step = max(_COSINES_AT_ONCE // max(len(queries), 1), 1)
        for start in range(0, self._rows, step):
            block = _products(queries, self.vectors[start : start + step])
            heap.heaps.addn(block.shape[1], faiss.swig_ptr(block), start, 0, len(queries))
        heap.finalize()
        return heap.D, heap.I

    def cosines(self, queries: Floats) -> Floats:
        """(queries, rows): the whole ranking of an exact index, which needs no search."""
        return _products(queries, self.vectors)

    @cached_property
    def _gpu_index(self) -> Any:
        """A copy on the GPU, or None for a kind that has none there, such as HNSW."""
        if not faiss.get_num_gpus():
            return None
        try:
            return faiss.index_cpu_to_all_gpus(self._index, ngpu=1)
        except RuntimeError:
            return None


def _products(queries: Floats, vectors: Floats) -> Floats:
    """`queries @ vectors.T`. For a few queries, BLAS is three times faster on small blocks, which
    it does not copy first."""
    if len(queries) > _FEW_QUERIES or len(vectors) < _BLOCK:
        return queries @ vectors.T
    whole = len(vectors) - len(vectors) % _BLOCK
    blocks = vectors[:whole].reshape(-1, _BLOCK, vectors.shape[1]) @ queries.T
    parts = [blocks.reshape(whole, len(queries)), vectors[whole:] @ queries.T]
    return np.ascontiguousarray(np.concatenate(parts).T)


def _path(files: Files, name: str) -> Path:
    return files.folder / f"{name}.faiss"
