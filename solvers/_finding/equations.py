"""Linear equations in whole numbers from 0, solved by CP-SAT."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from queue import Empty, Queue
from typing import NamedTuple

import numpy as np
from ortools.sat.python import cp_model

from kirkman.designs._internal import Indices
from kirkman.solvers._finding.watch import Undecided, Watch

# CP-SAT 9.15 refutes feasible models whose coefficients total over 2³¹ (google/or-tools#5293).
MAX_TOTAL = 2**30

_POLL = 0.05
_QUEUED = 100


class Equations(NamedTuple):
    """A sparse matrix with positive `values`, and the sum that each row must reach."""

    rows: Indices
    columns: Indices
    values: Indices
    sums: Indices


def solutions(
    equations: Equations, effort: float, seed: int, watch: Watch, *, every: bool = False
) -> Generator[Indices]:
    """One solution, or `every` one. Each lists its columns, as often as it takes them.

    `effort` is CP-SAT's own measure of work, which is the same on every machine. If it runs out,
    this raises Undecided, so to end without a solution proves that there is none.
    """
    if len(np.unique(equations.rows)) < len(equations.sums):
        return
    model, total = _model(equations)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.random_seed = seed % 2**31
    solver.parameters.max_deterministic_time = effort
    solver.parameters.enumerate_all_solutions = every
    # On these small, dense models, presolving and cuts take longer than the search.
    solver.parameters.cp_model_presolve = False
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.symmetry_level = 0
    solver.parameters.cut_level = 0
    # CP-SAT's own handler swallows Ctrl-C, and leaves it fatal afterwards.
    solver.parameters.catch_sigint_signal = False
    found = _Found()
    with ThreadPoolExecutor(1) as thread:
        solving = thread.submit(solver.solve, model, found)
        solving.add_done_callback(lambda _: found.queue.put(None))
        try:
            while True:
                watch.tick()
                with suppress(Empty):
                    if (solution := found.queue.get(timeout=_POLL)) is None:
                        break
                    yield solution
        finally:
            while not solving.done() or found.queue.full():
                solver.stop_search()
                found.discard()
                wait([solving], _POLL)
    if solving.result() == cp_model.MODEL_INVALID:
        raise AssertionError(f"CP-SAT refused the model: {model.validate()}")
    if solving.result() not in (cp_model.OPTIMAL, cp_model.INFEASIBLE) or total > MAX_TOTAL:
        raise Undecided


def side_by_side(parts: Sequence[tuple[Indices, Indices, Indices]], sums: Indices) -> Equations:
    """Equations from several lists of rows, columns and values."""
    rows, columns, values = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    return Equations(rows, columns, values, sums)


def _model(equations: Equations) -> tuple[cp_model.CpModel, int]:
    """The model, and the largest total that one of its rows can reach."""
    rows, columns, values, sums = equations
    most = np.full(columns.max() + 1, sums.max())
    np.minimum.at(most, columns, sums[rows] // values)
    model = cp_model.CpModel()
    for bound in most.tolist():
        model.proto.variables.add().domain.extend([0, bound])
    by_row = np.split(np.argsort(rows, kind="stable"), np.cumsum(np.bincount(rows))[:-1])
    for entries, wanted in zip(by_row, sums.tolist(), strict=True):
        constraint = model.proto.constraints.add()
        if wanted == 1 and (values[entries] == 1).all():
            constraint.exactly_one.literals.extend(columns[entries].tolist())
        else:
            constraint.linear.vars.extend(columns[entries].tolist())
            constraint.linear.coeffs.extend(values[entries].tolist())
            constraint.linear.domain.extend([wanted, wanted])
    return model, int(np.bincount(rows, values * np.maximum(most[columns], 1)).max())


class _Found(cp_model.CpSolverSolutionCallback):
    """Hands solutions from the solver's thread to the caller's, which alone sees Ctrl-C."""

    def __init__(self) -> None:
        super().__init__()
        self.queue: Queue[Indices | None] = Queue(_QUEUED)

    def on_solution_callback(self) -> None:
        times = list(self.response_proto.solution)
        self.queue.put(np.repeat(np.arange(len(times)), times))

    def discard(self) -> None:
        while not self.queue.empty():
            self.queue.get()
