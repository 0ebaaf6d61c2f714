"""The dual simplex method on a dense tableau. Its floats are only a guess at weights.

The variables are the share of each point, from 0 to 1, and after those the surplus of each row.
A tableau holds only the free points and the rows that have mattered lately, so it shrinks as a
search goes down. Other rows come in when the shares break them. Unsigned indices in the hot loops
spare numba its test for negative ones.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from kirkman._internal import compiled
from kirkman.designs._internal import Indices
from kirkman.solvers._exact.linear.rows import Floats, Rows
from kirkman.solvers._problem import Points

TOLERANCE = 1e-6

_LEAST_PIVOT = 1e-7
_TIE = 1e-11
_PERTURBATION = 1e-6
# A row leaves the tableau when its surplus is above this.
_LOOSE = 0.3

vectorised = partial(compiled, fastmath=True)


class Tableau(NamedTuple):
    """Line i says that `basic[i]` is `values[i]` plus `slopes[i]` times the nonbasic moves.

    A nonbasic variable moves up from 0, or down from 1 if it is `raised`. Line 0 is the cost,
    whose slopes are never negative: so `values[0]` is a lower bound at all times.
    """

    slopes: Floats
    values: Floats
    basic: Indices
    nonbasic: Indices
    raised: Points


class Solution(NamedTuple):
    """Where the method stopped. It is `finished` at the optimum, or above the cut-off."""

    tableau: Tableau
    shares: Floats
    weights: Floats
    bound: float
    finished: bool
    pivots: int


def first_tableau(costs: Floats) -> Tableau:
    """No rows yet. The costs, at most 1, are lowered by a hair, so that ties cause no stalling."""
    hairs = _PERTURBATION * np.random.default_rng(0).uniform(0.1, 1, len(costs))
    lowered = costs - hairs * np.where(costs > 0, costs, 1e-2)
    raised = lowered < 0
    values = np.array([lowered[raised].sum()])
    return Tableau(np.abs(lowered)[None], values, np.array([-1]), np.arange(len(costs)), raised)


@compiled
def solve(
    start: Tableau, rows: Rows, chosen: Points, excluded: Points, cutoff: float, most_pivots: int
) -> Solution:
    """Go on from the tableau of a wider case, which is left as it is."""
    tableau, pivots, finished = start, 0, False
    weights = np.zeros(len(rows.least))
    broken = np.zeros(0, dtype=np.intp)
    while True:
        tableau = _refitted(tableau, rows, broken, chosen, excluded)
        pivots += 1 + _improve(tableau, chosen, excluded, cutoff, most_pivots - pivots, weights)
        shares = _shares(tableau, chosen)
        finished = tableau.values[0] > cutoff
        if finished or pivots > most_pivots:
            break
        broken = _broken(rows, shares, 20 + min(len(tableau.nonbasic) // 2, 500))
        finished = len(broken) == 0
        if finished:
            break
    for column, variable in enumerate(tableau.nonbasic):
        if variable >= len(chosen):
            weights[variable - len(chosen)] = tableau.slopes[0, column]
    return Solution(tableau, shares, weights, tableau.values[0], finished, pivots)


@compiled
def _shares(tableau: Tableau, chosen: Points) -> Floats:
    shares = np.zeros(len(chosen))
    for point in range(len(chosen)):
        shares[point] = chosen[point]
    for column, variable in enumerate(tableau.nonbasic):
        if tableau.raised[column]:
            shares[variable] = 1
    for line, variable in enumerate(tableau.basic):
        if 0 <= variable < len(chosen):
            shares[variable] = tableau.values[line]
    return shares


@vectorised
def _broken(rows: Rows, shares: Floats, most: int) -> Indices:
    """Rows that the shares break: if there are too many, then the worse ones."""
    broken, lacks = np.empty(len(rows.least), dtype=np.intp), np.empty(len(rows.least))
    count = 0
    for row, least in enumerate(rows.least):
        lack = float(least)
        for entry in range(np.uintp(rows.starts[row]), np.uintp(rows.starts[row + 1])):
            lack -= rows.coefficients[entry] * shares[np.uintp(rows.points[entry])]
        if lack > 10 * TOLERANCE:
            broken[count], lacks[count] = row, lack
            count += 1
    if count <= most:
        return broken[:count]
    worst = np.empty(most, dtype=np.intp)
    for place in range(most):
        found = lacks[:count].argmax()
        worst[place], lacks[found] = broken[found], 0
    return worst


@vectorised
def _refitted(
    old: Tableau, rows: Rows, added: Indices, chosen: Points, excluded: Points
) -> Tableau:
    """A copy without the columns of fixed points and the lines of loose rows, with rows added."""
    count = len(chosen)
    values = old.values.copy()
    columns, width = np.empty(len(old.nonbasic), dtype=np.intp), 0
    for column, variable in enumerate(old.nonbasic):
        if variable >= count or not (chosen[variable] or excluded[variable]):
            columns[width] = column
            width += 1
        elif chosen[variable] != old.raised[column]:
            for line in range(len(values)):
                values[line] += old.slopes[line, column]
    lines, kept = np.empty(len(values), dtype=np.intp), 0
    for line, variable in enumerate(old.basic):
        if variable < count or values[line] < _LOOSE:
            lines[kept] = line
            kept += 1
    height = kept + len(added)
    new = Tableau(
        np.empty((height, width)),
        np.empty(height),
        np.empty(height, dtype=np.intp),
        np.empty(width, dtype=np.intp),
        np.empty(width, dtype=np.bool_),
    )
    for column in range(width):
        new.nonbasic[column] = old.nonbasic[columns[column]]
        new.raised[column] = old.raised[columns[column]]
    for line in range(kept):
        new.values[line], new.basic[line] = values[lines[line]], old.basic[lines[line]]
        source, target = old.slopes[lines[line]], new.slopes[line]
        for column in range(width):
            target[column] = source[np.uintp(columns[column])]
    if len(added):
        _express(new, rows, added, chosen)
    return new


@vectorised
def _express(tableau: Tableau, rows: Rows, added: Indices, chosen: Points) -> None:
    """Fill the last lines with the surpluses of these rows, in terms of the nonbasic moves."""
    count, first = len(chosen), len(tableau.basic) - len(added)
    for place, row in enumerate(added):
        tableau.basic[first + place] = count + row
    shares = _shares(tableau, chosen)
    line_of, column_of = np.full(count, -1), np.full(count, -1)
    for line in range(1, first):
        if tableau.basic[line] < count:
            line_of[tableau.basic[line]] = line
    for column, variable in enumerate(tableau.nonbasic):
        if variable < count:
            column_of[variable] = column
    for place, row in enumerate(added):
        target, value = tableau.slopes[first + place], -float(rows.least[row])
        target[:] = 0
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            point, coefficient = rows.points[entry], float(rows.coefficients[entry])
            value += coefficient * shares[point]
            if line_of[point] >= 0:
                source = tableau.slopes[line_of[point]]
                for column in range(len(target)):
                    target[column] += coefficient * source[column]
            elif column_of[point] >= 0:
                sign = -1 if tableau.raised[column_of[point]] else 1
                target[column_of[point]] += sign * coefficient
        tableau.values[first + place] = value


@vectorised
def _improve(
    tableau: Tableau, chosen: Points, excluded: Points, cutoff: float, most: int, weights: Floats
) -> int:
    """Pivot until no line is out of bounds or the cost passes the cut-off. Counts the pivots.

    If some line cannot be brought within bounds, then any multiple of it may be added to the
    cost. Where that line is a row's, the multiple is the row's entry in `weights`.
    """
    slopes, values, count = tableau.slopes, tableau.values, len(chosen)
    norms, entering = np.empty(len(values)), np.empty(slopes.shape[1])
    for line in range(len(values)):
        norm = 1.0
        for column in range(slopes.shape[1]):
            norm += slopes[line, column] ** 2
        norms[line] = norm
    for pivots in range(most):
        line, lack = _steepest(tableau, norms, chosen, excluded)
        if line == 0 or values[0] > cutoff:
            return pivots
        sign, leaving = np.sign(lack), tableau.basic[line]
        column = _cheapest(slopes[0], slopes[line], sign)
        if column < 0:
            multiple = (cutoff - values[0] + 1) / abs(lack)
            for other in range(len(entering)):
                slopes[0, other] -= multiple * sign * slopes[line, other]
            values[0] = cutoff + 1
            if leaving >= count:
                weights[leaving - count] = multiple
            return pivots
        fixed = leaving < count and (chosen[leaving] or excluded[leaving])
        inverse = 1 / slopes[line, column]
        for other in range(len(entering)):
            entering[other] = -inverse * slopes[line, other]
        # A fixed point never moves again, so its column is all zero.
        entering[column] = 0 if fixed else sign * inverse
        _substitute(tableau, norms, line, column, entering, lack * inverse)
        tableau.basic[line], tableau.nonbasic[column] = tableau.nonbasic[column], leaving
        tableau.raised[column] = chosen[leaving] if fixed else lack < 0
    return most


@vectorised
def _steepest(
    tableau: Tableau, norms: Floats, chosen: Points, excluded: Points
) -> tuple[int, float]:
    """The line that is furthest out of bounds for its norm, or 0, and the change that it needs."""
    best, best_lack, best_score = 0, 0.0, 0.0
    for line in range(1, len(norms)):
        variable, value = tableau.basic[line], tableau.values[line]
        if variable >= len(chosen):
            lack = max(-value, 0.0)
        else:
            lack = min(max(value, 1.0 * chosen[variable]), 1.0 - excluded[variable]) - value
        if abs(lack) > TOLERANCE and lack * lack > best_score * norms[line]:
            best, best_lack, best_score = line, lack, lack * lack / norms[line]
    return best, best_lack


@vectorised
def _cheapest(costs: Floats, slopes: Floats, sign: float) -> int:
    """The column that moves a line at least cost, or -1. Of near ties the steepest (Harris)."""
    limit = 1e300
    for column in range(len(costs)):
        slope = sign * slopes[column]
        if slope > _LEAST_PIVOT and max(costs[column], 0.0) + _TIE < limit * slope:
            limit = (max(costs[column], 0.0) + _TIE) / slope
    best, best_slope = -1, _LEAST_PIVOT
    for column in range(len(costs)):
        slope = sign * slopes[column]
        if slope > best_slope and costs[column] <= limit * slope:
            best, best_slope = column, slope
    return best


@vectorised
def _substitute(
    tableau: Tableau, norms: Floats, pivot: int, column: int, entering: Floats, step: float
) -> None:
    """Replace a column's move by `step` plus `entering` times the new moves, in every line."""
    slopes, values = tableau.slopes, tableau.values
    slopes[0, column] = max(slopes[0, column], 0.0)
    # The pivot's line becomes that of the entering variable.
    slopes[pivot] = 0
    slopes[pivot, column] = -1 if tableau.raised[column] else 1
    values[pivot] = tableau.raised[column]
    # The old move leaves the column as the new one comes in.
    entering[column] -= 1
    for line in range(len(values)):
        factor = slopes[line, column]
        if abs(factor) > 1e-13:
            values[line] += factor * step
            norm = 1.0
            for other in range(len(entering)):
                slope = slopes[line, other] + factor * entering[other]
                slopes[line, other] = slope
                norm += slope * slope
            norms[line] = norm
