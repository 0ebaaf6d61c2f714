"""The linear relaxation of a large, sparse problem. Its floats are only a guess at weights."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from ortools.linear_solver import linear_solver_pb2 as messages
from ortools.linear_solver import pywraplp

from kirkman._internal import Clock
from kirkman.solvers._exact.case import Case
from kirkman.solvers._problem import Problem

# Divisible by every number up to 16, so that simple fractions survive the rounding.
DENOMINATOR = 720_720

# GLOP cannot see Ctrl-C.
_MOST_SECONDS = 10


class Relaxation:
    """Shares of points that give each block its need. Without the caps it is still a bound."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def solve(
        self, case: Case, seconds: float
    ) -> tuple[NDArray[np.float64], NDArray[np.object_]] | None:
        """The share of each point and the weight of each block, if they are found in time."""
        problem, clock = self._problem, Clock(None)
        seconds, scale = min(seconds, _MOST_SECONDS), int(problem.costs.max(initial=1))
        request = messages.MPModelRequest(solver_type="GLOP_LINEAR_PROGRAMMING")
        columns = (problem.costs / scale).tolist(), case.chosen.tolist(), case.excluded.tolist()
        for cost, chosen, excluded in zip(*columns, strict=True):
            request.model.variable.add(
                objective_coefficient=cost, lower_bound=int(chosen), upper_bound=1 - excluded
            )
        for block, need in zip(problem.blocks.lists(), problem.needs.tolist(), strict=True):
            if clock.used >= seconds:
                return None
            held = Counter(block)
            request.model.constraint.add(
                var_index=held.keys(), coefficient=held.values(), lower_bound=need
            )
        request.solver_time_limit_seconds = max(seconds - clock.used, 0.001)
        response = messages.MPSolutionResponse()
        pywraplp.Solver.SolveWithProto(request, response)
        if response.status != messages.MPSOLVER_OPTIMAL:
            return None
        weights = [max(0, round(dual * scale * DENOMINATOR)) for dual in response.dual_value]
        return np.array(response.variable_value), np.array(weights, dtype=object)
