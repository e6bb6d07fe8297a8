"""Making and scaling sparse matrices, row by row."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from skillsearch.arrays import Floats, Ints, Sparse


def sparse_rows(columns: Ints, values: Floats, width: int) -> Sparse:
    """A sparse matrix with `values` at `columns`, which are both (rows, entries)."""
    starts = np.arange(len(columns) + 1, dtype=np.int32) * columns.shape[1]
    entries = values.ravel(), columns.ravel().astype(np.int32), starts
    return csr_array(entries, shape=(len(columns), width), copy=True)


def stacked(rows: Sequence[tuple[Ints, Floats]], width: int) -> Sparse:
    """A matrix with a row for each pair of columns and values."""
    columns, values = (np.concatenate(part) for part in zip(*rows, strict=True))
    starts = np.cumsum([0, *(len(own) for own, _ in rows)])
    starts = starts.astype(np.int32) if starts[-1] < 2**31 else starts
    return csr_array((values, columns.astype(np.int32), starts), (len(rows), width))


def unit_rows(matrix: Sparse) -> Sparse:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return matrix / np.maximum(lengths, 1e-9)[:, None]
