"""A design whose length is known before it is built."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kirkman.designs._incidence import Indices


class Plan(NamedTuple):
    """`build()` gives an array of `rounds` rounds, with a block in each row of a round."""

    rounds: int
    name: str
    build: Callable[[], Indices]

    def checked(self, points: int) -> Indices:
        """The rounds, once they are seen to be as promised. A failure is a bug in the package."""
        rounds = self.build()
        if rounds.size != self.rounds * points or not repeat_free(rounds, points):
            raise RuntimeError(f"{self.name} does not give {self.rounds} rounds on {points} points")
        return rounds


def repeat_free(rounds: Indices, points: int) -> bool:
    """Whether each round holds every point once, and no two points share two blocks."""
    if not all(np.array_equal(np.sort(blocks, axis=None), np.arange(points)) for blocks in rounds):
        return False
    met = np.eye(points, dtype=bool)
    for blocks in rounds:
        met[blocks[:, :, None], blocks[:, None, :]] = True
    return bool(np.count_nonzero(met) == points * (1 + len(rounds) * (rounds.shape[2] - 1)))
