"""The kinds of file in an index: JSON, safetensors and FAISS. None can run code when loaded."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from skillsearch.arrays import Sparse
from skillsearch.errors import SkillsearchError

T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]

# FAISS raises RuntimeError for every failure.
_DAMAGE = FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError, SafetensorError, RuntimeError


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report a missing or broken file as a damaged index."""
    try:
        yield
    except _DAMAGE as error:
        raise SkillsearchError(
            f"{path} is missing or damaged. Copy the index again, or make it again with "
            "`skillsearch build` and its name."
        ) from error


class Files:
    """Reads and writes the files of one folder, by name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def has(self, file: str) -> bool:
        return (self.folder / file).exists()

    def json(self, name: str, type: type[T]) -> T:
        with reading(path := self.folder / f"{name}.json"):
            return msgspec.json.decode(path.read_bytes(), type=type)

    def write_json(self, name: str, value: object) -> None:
        (self.folder / f"{name}.json").write_bytes(msgspec.json.encode(value))

    def arrays(self, name: str) -> Arrays:
        with reading(path := self.folder / f"{name}.safetensors"):
            return safetensors.numpy.load_file(path)

    def write_arrays(self, name: str, arrays: Mapping[str, NDArray[Any]]) -> None:
        contiguous = {key: np.ascontiguousarray(array) for key, array in arrays.items()}
        (self.folder / f"{name}.safetensors").write_bytes(safetensors.numpy.save(contiguous))

    def sparse(self, name: str) -> Sparse:
        from scipy.sparse import csr_array

        parts = self.arrays(name)
        return csr_array((parts["data"], parts["indices"], parts["indptr"]), tuple(parts["shape"]))

    def write_sparse(self, name: str, matrix: Sparse) -> None:
        matrix = matrix.tocsr().astype(np.float32)
        parts = {part: np.asarray(getattr(matrix, part)) for part in ("data", "indices", "indptr")}
        self.write_arrays(name, parts | {"shape": np.array(matrix.shape)})
