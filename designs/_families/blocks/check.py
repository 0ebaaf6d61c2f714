"""The check that each block design passes before it is returned."""

import numpy as np
from numpy.typing import NDArray

from kirkman.designs._families.blocks.plan import incidence_matrix
from kirkman.designs._families.parameters import Parameters
from kirkman.designs._incidence import Incidence, Indices

# Where a block holds over one point in so many, a matrix product is the fastest count.
_DENSE = 30
_FEW_POINTS = 1000
_ENTRIES_AT_ONCE = 10_000_000


def is_design(blocks: Indices, p: Parameters) -> bool:
    """Whether rows in increasing order are a design with these parameters."""
    if blocks.shape != (p.b, p.k) or blocks.min() < 0 or blocks.max() >= p.v:
        return False
    if (np.diff(blocks) <= 0).any():
        return False
    if p.resolvable and (np.sort(blocks.reshape(-1, p.v)) != np.arange(p.v)).any():
        return False
    return _balanced(blocks, p.t, p.v, p.lam)


def _balanced(blocks: Indices, t: int, v: int, lam: int, first: int = 0) -> bool:
    """Whether any t of the points from `first` on lie in `lam` of the blocks."""
    size = blocks.shape[1]
    if t == 1:
        return bool((np.bincount(blocks.ravel(), minlength=v)[first:] == lam).all())
    if t == 2 and (v < _DENSE * size or v <= _FEW_POINTS):
        meetings = _meetings(blocks, v)[first:, first:]
        return bool(((meetings == lam) | np.tri(v - first, dtype=bool)).all())
    through = Incidence.of(v, blocks).dual
    return all(
        _balanced(blocks[through[point]], t - 1, v, lam, point + 1)
        for point in range(first, v - t + 1)
    )


def _meetings(blocks: Indices, v: int) -> NDArray[np.float32]:
    """Above the diagonal, how many blocks each pair lies in. Floats hold our counts exactly."""
    size = blocks.shape[1]
    meetings = np.zeros((v, v), dtype=np.float32)
    step = _ENTRIES_AT_ONCE // v
    for start in range(0, len(blocks), step):
        rows = blocks[start : start + step]
        if v < _DENSE * size:
            matrix = incidence_matrix(rows, v).astype(np.float32)
            meetings += matrix.T @ matrix
        else:
            left, right = np.triu_indices(size, 1)
            pairs = rows[:, left] * v + rows[:, right]
            meetings += np.bincount(pairs.ravel(), minlength=v * v).reshape(v, v)
    return meetings
