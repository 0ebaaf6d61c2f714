"""Which point to branch on."""

import numpy as np

from kirkman._internal import compiled
from kirkman.designs._internal import Indices
from kirkman.solvers._exact.linear.simplex import Solution
from kirkman.solvers._problem import Points

_WHOLE = 1e-5


@compiled
def branching_point(
    solution: Solution, free: Points, focus: Points, orbit: Indices
) -> tuple[int, bool]:
    """A free point, or -1, and whether all shares are whole.

    Fractional shares come first, and of those the ones in `focus`. Then a point is better the
    more its orbit holds, which the second branch loses, and the flatter its line in the tableau,
    since it then takes long moves to bring its share to 0 or 1.
    """
    shares, tableau = solution.shares, solution.tableau
    totals, slopes = np.zeros(len(free)), np.ones(len(free))
    for point, share in enumerate(shares):
        totals[orbit[point]] += share
    for line, variable in enumerate(tableau.basic):
        if 0 <= variable < len(free):
            norm = 1e-9
            for slope in tableau.slopes[line]:
                norm += slope * slope
            slopes[variable] = norm**0.5
    best, best_rank, best_score = -1, -1, 0.0
    for point, share in enumerate(shares):
        rank = 1 + focus[point] if _WHOLE < share < 1 - _WHOLE else 0
        score = totals[orbit[point]] / slopes[point]
        if free[point] and (rank > best_rank or (rank == best_rank and score > best_score)):
            best, best_rank, best_score = point, rank, score
    return best, best_rank <= 0
