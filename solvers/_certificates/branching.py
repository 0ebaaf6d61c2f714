"""A case analysis by branch and bound on the linear relaxation, for a minimum already known.

On sparse or weighted problems it is far shorter than the search's.
"""

import numpy as np

from kirkman.solvers._bounds.packing import weigh
from kirkman.solvers._bounds.relaxation import DENOMINATOR, Relaxation
from kirkman.solvers._exact.case import Case, Step, propagate, whole
from kirkman.solvers._run import Run

MAX_WEIGHTS = 2_000_000
MAX_STEPS = 100_000


def argue_by_branching(run: Run) -> None:
    """Give the run an argument for its minimum, unless that grows too long."""
    problem, budget, relaxation = run.problem, run.upper - 1, Relaxation(run.problem)
    steps: list[Step] = []
    stack, size, done = [(whole(problem), 1.0)], 0, 0.0
    while stack:
        run.clock.check()
        run.report("Writing the proof", done, 1)
        if size > MAX_WEIGHTS or len(steps) > MAX_STEPS:
            return
        given, share = stack.pop()
        case, shares = _narrowed(run, given), np.zeros(problem.point_count)
        if case is not None and (solved := relaxation.solve(case, run.clock.left)) is not None:
            shares, weights = solved
            packing = weigh(problem, case, weights, DENOMINATOR)
            dear = packing.too_dear(budget)
            if (refuted := packing.bound > budget) or dear.any():
                steps.append(["packing", packing.pairs(), DENOMINATOR])
                size += len(steps[-1][1])
                case = None if refuted else _narrowed(run, case.fix(excluded=np.flatnonzero(dear)))
        if case is None:
            steps.append(["closed"])
            done += share
            continue
        if not case.free.any():
            raise AssertionError("the proof has met a cover below the minimum")
        # The shares that are far from whole, on points that matter much, move the bound most.
        unserved = problem.blocks.counts(case.chosen) < problem.times
        worth = problem.costs * problem.blocks.dual.counts(unserved) * shares * (1 - shares)
        point = int(np.where(case.free, worth, -1).argmax())
        steps.append(["split", point])
        stack += [(case.fix(excluded=[point]), share / 2), (case.fix(chosen=[point]), share / 2)]
    run.prove(run.upper, run.reason, lambda: {"kind": "cases", "permutations": [], "steps": steps})


def _narrowed(run: Run, case: Case) -> Case | None:
    """The case as the checker sees it, or None if the checker finds it refuted."""
    narrowed = propagate(run.problem, case)
    return None if narrowed is None or run.problem.cost(narrowed.chosen) >= run.upper else narrowed
