"""Casting players in the parts of a fixed schedule, so that those who clash do not meet."""

import numpy as np

from kirkman._internal import compiled
from kirkman.tournaments._engine.seating_kernel import Reals
from kirkman.tournaments._engine.tables import Numbers


@compiled
def recast(
    part: Numbers,
    clash: Reals,
    meets: Reals,
    players: Numbers,
    others: Numbers,
    tolerance: Reals,
    cost: float,
) -> float:
    """Offer `players[i]` the part of `others[i]`, and swap if it adds less than `tolerance[i]`.

    The cost is the sum of `clash[a, b] * meets[part[a], part[b]]` over a ≤ b, so the diagonals
    price a player in a part. It stops at 0, and returns the new cost. The products are of floats,
    below 2,504 × 2,500, and only steer the search: the caller counts the result afresh.
    """
    for step in range(len(players)):
        if cost <= 0:
            break
        a, b = players[step], others[step]
        x, y = part[a], part[b]
        change = (clash[a, a] - clash[b, b]) * (meets[y, y] - meets[x, x])
        for c in range(len(part)):
            if c != a and c != b:
                z = np.uint32(part[c])
                change += (clash[a, c] - clash[b, c]) * (meets[y, z] - meets[x, z])
        if change < tolerance[step]:
            part[a], part[b] = y, x
            cost += change
    return cost
