"""The check that each block design passes before it is returned."""

import numpy as np

from kirkman.designs._families.blocks.plan import incidence_matrix
from kirkman.designs._families.parameters import Parameters
from kirkman.designs._incidence import Incidence, Indices


def is_design(blocks: Indices, p: Parameters) -> bool:
    """Whether rows in increasing order are a design with these parameters."""
    if blocks.shape != (p.b, p.k) or blocks.min() < 0 or blocks.max() >= p.v:
        return False
    if (np.diff(blocks) <= 0).any():
        return False
    if p.resolvable and (np.sort(blocks.reshape(-1, p.v)) != np.arange(p.v)).any():
        return False
    return _balanced(blocks, p.t, p.v, p.lam)


def _balanced(blocks: Indices, t: int, v: int, lam: int) -> bool:
    if t == 1:
        return bool((np.bincount(blocks.ravel(), minlength=v) == lam).all())
    if t == 2 and blocks.shape[1] * 30 > v:
        matrix = incidence_matrix(blocks, v).astype(np.float32)
        return bool(((matrix.T @ matrix == lam) | np.eye(v, dtype=bool)).all())
    through = Incidence.of(v, blocks).dual
    for point in range(v - 1):
        rows = blocks[through[point]]
        rows = rows[rows != point].reshape(len(rows), -1)
        if not _balanced(rows - (rows > point), t - 1, v - 1, lam):
            return False
    return True
