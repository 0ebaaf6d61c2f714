"""The linear relaxation. Its floats are only a guess at weights, which are then used exactly."""

from typing import Any

import numpy as np
from ortools.linear_solver import pywraplp

from kirkman.solvers._exact.case import Case
from kirkman.solvers._problem import Problem

# Divisible by every number up to 16, so that simple fractions survive the rounding.
DENOMINATOR = 720_720


class Relaxation:
    """Covers by shares of points. Each case starts from the solution of the one before."""

    def __init__(self, problem: Problem) -> None:
        self._solver = solver = pywraplp.Solver.CreateSolver("GLOP")
        self._scale = int(problem.costs.max(initial=1))
        self._shares = [solver.NumVar(0, 1, "") for _ in problem.costs]
        for share, cost in zip(self._shares, problem.costs.tolist(), strict=True):
            solver.Objective().SetCoefficient(share, cost / self._scale)
        self._bounds = np.tile([False, True], (problem.point_count, 1))
        self._rows = []
        for block in problem.blocks.lists():
            self._rows.append(row := solver.Constraint(problem.times, solver.infinity()))
            for share in map(self._shares.__getitem__, block):
                row.SetCoefficient(share, row.GetCoefficient(share) + 1)

    def solve(self, case: Case, seconds: float) -> tuple[Any, Any] | None:
        """The share of each point and the weight of each block, if they are found in time."""
        bounds = np.column_stack([case.chosen, ~case.excluded])
        for point in np.flatnonzero((bounds != self._bounds).any(axis=1)):
            self._shares[point].SetBounds(*map(float, bounds[point]))
        self._bounds = bounds
        self._solver.SetTimeLimit(int(1000 * min(seconds, 10)) + 1)
        if self._solver.Solve() != self._solver.OPTIMAL:
            return None
        unit = self._scale * DENOMINATOR
        weights = [max(0, round(row.dual_value() * unit)) for row in self._rows]
        shares = [share.solution_value() for share in self._shares]
        return np.array(shares), np.array(weights, dtype=object)
