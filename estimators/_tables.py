"""The tables of a Swiss round, and who sits where. Each array has one row for each event."""

import numpy as np
from numpy.typing import NDArray

from kirkman.estimators._swiss import Swiss

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# A player's place in the pairing order is one integer, made of these fields.
_PLAYER_BITS, _LOT_BITS, _POINTS_BITS = 17, 17, 27
_STANDING_BITS = _PLAYER_BITS + _LOT_BITS + _POINTS_BITS


class TablePlan:
    """The tables of a round. Seats run from the top of the standings; a table of 1 is a bye."""

    def __init__(self, event: Swiss) -> None:
        full, left_over = divmod(event.players, event.table_size)
        if event.byes:
            sizes = [event.table_size] * full + [1] * left_over
        else:
            count = full + (left_over > 0)
            least, larger = divmod(event.players, count)
            sizes = [least + 1] * larger + [least] * (count - larger)
        self.sizes: Integers = np.array(sizes, dtype=np.int64)
        self.ends: Integers = np.cumsum(self.sizes)
        self.starts: Integers = self.ends - self.sizes
        self.of_seat: Integers = np.repeat(np.arange(len(sizes)), sizes)
        self.byes = sizes.count(1)


def seat_by_points(
    points: Integers, byes: Integers, resting: int, rng: np.random.Generator
) -> Integers:
    """The players by falling points, and by lot on equal points.

    The last `resting` seats go to the lowest of the players who have had the fewest byes.
    """
    # Sorting keys that end in the player's number is quicker than argsort, and has no ties.
    keys = (points.max() - points) << _LOT_BITS
    keys |= rng.integers(1 << _LOT_BITS, size=points.shape, dtype=np.int32)
    keys <<= _PLAYER_BITS
    keys |= np.arange(points.shape[1])
    if resting:
        rested = byes > byes.min(axis=1, keepdims=True)
        claims = keys - (rested.astype(np.int64) << _STANDING_BITS)
        keys[claims >= np.partition(claims, -resting)[:, -resting, None]] += 1 << _STANDING_BITS
    keys.sort()
    seated: Integers = keys & ((1 << _PLAYER_BITS) - 1)
    return seated
