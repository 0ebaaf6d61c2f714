"""A block design that is known to be within reach before it is built."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kirkman.designs._families.parameters import Parameters
from kirkman.designs._incidence import Indices


class BlockPlan(NamedTuple):
    """`build()` gives a row for each block: round after round, if the design is resolvable."""

    name: str
    build: Callable[[], Indices]


Plans = Iterator[BlockPlan]

Finder = Callable[[Parameters], BlockPlan | None]
"""How a construction asks the catalogue for an ingredient."""


def incidence_matrix(blocks: Indices, points: int) -> NDArray[np.bool_]:
    """A row for each block and a column for each point."""
    matrix = np.zeros((len(blocks), points), dtype=bool)
    np.put_along_axis(matrix, blocks, True, axis=1)
    return matrix


def blocks_of(matrix: NDArray[np.bool_]) -> Indices:
    """The blocks of such a matrix, all of one size."""
    return np.nonzero(matrix)[1].reshape(len(matrix), -1)
