"""The `cp-sat` method: one model for a whole problem, or one for each case."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache, partial
from threading import Event
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from kirkman.designs._structure import parallel_classes
from kirkman.solvers._exact.case import Case, Outcome, whole
from kirkman.solvers._exact.jobs import Work
from kirkman.solvers._problem import Points, Problem
from kirkman.solvers._run import Run, core_count

# With so few points left to choose, or to leave out, a model is quicker than a further split.
EASY_PICKS = 8

_POLL = 0.05


def optimise(run: Run, seconds: float) -> None:
    """Minimise the cost in a single model, for at most so many seconds."""
    run.clock.check()
    problem, end = run.problem, time.monotonic() + min(seconds, run.clock.left)
    model, chosen = _model(problem, whole(problem)._replace(excluded=run.too_dear))
    model.minimize(cp_model.LinearExpr.weighted_sum(chosen, problem.costs.tolist()))
    if run.best is not None:
        for variable, value in zip(chosen, run.best.tolist(), strict=True):
            model.add_hint(variable, value)
    solver = _solver(run.seed, end)
    # With few workers CP-SAT's own choice leaves out the subsolvers that raise the bound.
    solver.parameters.num_workers = max(2, core_count())
    solver.parameters.absolute_gap_limit = 0
    if core_count() < 8:
        solver.parameters.subsolvers.extend(["max_lp", "core"])
        solver.parameters.num_full_subsolvers = 2

    def harvest(status: Any) -> None:
        if status == cp_model.INFEASIBLE:
            run.prove(problem.cost(~problem.forbidden) + 1, "CP-SAT")
        elif status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            run.offer(_solution(solver, problem))
            run.prove(solver.response_proto.inner_objective_lower_bound, "CP-SAT")

    _solve(solver, model, harvest, lambda: run.report("Solving with CP-SAT"))
    run.clock.check()


class CpSat:
    """The engine."""

    name = "CP-SAT"
    most_cases = 2000

    def __init__(self, run: Run) -> None:
        self._run = run

    def is_easy(self, budget: int, case: Case) -> bool:
        problem, free = self._run.problem, int(case.free.sum())
        picks = free * (budget - problem.cost(case.chosen)) / max(1, problem.cost(case.free))
        return min(picks, free - picks) <= EASY_PICKS

    def exact_size(self, budget: int) -> bool:
        """Without a cap, a smaller cover can be padded with any allowed points."""
        problem = self._run.problem
        return problem.cap is None and problem.counts_pairs(budget)

    def work(self, budget: int, stop: Event | None) -> Work:
        run = self._run
        least = budget if self.exact_size(budget) else 0
        return partial(solve_case, run.problem, least, budget, seed=run.seed, stop=stop)


def solve_case(
    problem: Problem,
    least: int,
    budget: int,
    case: Case,
    seconds: float,
    *,
    seed: int = 0,
    stop: Event | None = None,
) -> Outcome:
    """Decide whether the case holds a cover that costs from `least` to `budget`."""
    end = time.monotonic() + seconds
    if problem.counts_pairs(budget):
        model, chosen = _counting_model(problem, case, least, budget)
    else:
        model, chosen = _model(problem, case)
        cost = cp_model.LinearExpr.weighted_sum(chosen, problem.costs.tolist())
        model.add_linear_constraint(cost, least, budget)
    solver = _solver(seed, end)
    solver.parameters.num_workers = 1
    # A case is small and symmetry has been used, so a bare LP bound is what pays.
    solver.parameters.linearization_level = 1 if problem.counts_pairs(budget) else 2
    solver.parameters.cut_level = solver.parameters.symmetry_level = 0
    outcomes = []

    def harvest(status: Any) -> None:
        if status == cp_model.INFEASIBLE:
            outcomes.append(Outcome())
        else:
            found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
            outcomes.append(Outcome([_solution(solver, problem)] if found else [], [case]))

    def poll() -> None:
        if stop and stop.is_set():
            solver.stop_search()

    _solve(solver, model, harvest, poll)
    return outcomes[0]


def _variables(case: Case) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    model = cp_model.CpModel()
    bounds = zip(case.chosen.tolist(), (~case.excluded).tolist(), strict=True)
    return model, [model.new_int_var(int(low), int(high), "") for low, high in bounds]


def _model(problem: Problem, case: Case) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    model, chosen = _variables(case)
    excluded = case.excluded.tolist()
    for block, cap in zip(problem.blocks.lists(), case.caps.tolist(), strict=True):
        held = cp_model.LinearExpr.sum([chosen[point] for point in block if not excluded[point]])
        model.add_linear_constraint(held, problem.times, cap)
    return model, chosen


def _counting_model(
    problem: Problem, case: Case, least: int, budget: int
) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    """The model of a 2-design, with a variable for each block's points beyond `times`.

    Each round holds the cover once, and all blocks together hold it `degree` times.
    """
    assert problem.balance is not None
    total, times = cp_model.LinearExpr.sum, problem.times
    model, chosen = _variables(case)
    size = model.new_int_var(least, budget, "")
    model.add(total(chosen) == size)
    excess = [model.new_int_var(0, cap - times, "") for cap in case.caps.tolist()]
    for extra, block in zip(excess, problem.blocks.lists(), strict=True):
        model.add(total([chosen[point] for point in block]) == times + extra)
        model.add_bool_or([chosen[point] for point in block])
    for blocks in _rounds(problem):
        model.add(total([excess[block] for block in blocks]) == size - times * len(blocks))
    if not _rounds(problem):
        model.add(total(excess) == problem.balance.degree * size - times * len(excess))
    return model, chosen


@lru_cache(maxsize=2)
def _rounds(problem: Problem) -> list[list[int]]:
    return parallel_classes(problem.blocks) or []


def _solver(seed: int, end: float) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.parameters.random_seed = seed % 2**31
    solver.parameters.max_time_in_seconds = max(0, end - time.monotonic())
    # CP-SAT's own handler swallows Ctrl-C, and leaves it fatal afterwards.
    solver.parameters.catch_sigint_signal = False
    return solver


def _solve(
    solver: cp_model.CpSolver,
    model: cp_model.CpModel,
    harvest: Callable[[Any], None],
    poll: Callable[[], object],
) -> None:
    """Solve in a thread, so that Ctrl-C is seen at once and still leaves a result to harvest."""
    with ThreadPoolExecutor(1) as thread:
        solving = thread.submit(solver.solve, model)
        try:
            while wait([solving], _POLL).not_done:
                poll()
        finally:
            while not solving.done():
                solver.stop_search()
                wait([solving], _POLL)
            if solving.result() == cp_model.MODEL_INVALID:
                raise AssertionError(f"CP-SAT refused the model: {model.validate()}")
            harvest(solving.result())


def _solution(solver: cp_model.CpSolver, problem: Problem) -> Points:
    return np.array(list(solver.response_proto.solution)[: problem.point_count], dtype=bool)
