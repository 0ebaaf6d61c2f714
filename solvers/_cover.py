"""Minimum covers: from the caller's labels to a run of a method, and back."""

import logging
from collections.abc import Hashable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from kirkman import InputError, Interrupted, NoCoverError, TimeLimitError
from kirkman._arguments import one_of, shown
from kirkman._clock import Clock, OutOfTime
from kirkman._files import FilePath, check_writable
from kirkman._progress import Reporter
from kirkman.designs import Design
from kirkman.designs._costs import Cost
from kirkman.designs._incidence import Indices
from kirkman.designs._symmetry.bliss import orbits
from kirkman.designs._symmetry.groups import on_blocks, on_points
from kirkman.solvers._certificates.writing import write_certificate
from kirkman.solvers._exact.checkpoint import Checkpoint
from kirkman.solvers._methods import METHODS, Means, complete_proof
from kirkman.solvers._problem import Problem, as_design, pose
from kirkman.solvers._result import Cover, exact_amount
from kirkman.solvers._run import Run


def minimum_cover(
    design: Any,
    *,
    method: str = "auto",
    costs: Mapping[Any, Cost] | None = None,
    required: Iterable[Hashable] = (),
    forbidden: Iterable[Hashable] = (),
    times: int = 1,
    cap: int | None = None,
    subgroup: Any = None,
    time_limit: float | None = None,
    seed: int = 0,
    proof: FilePath | None = None,
    checkpoint: FilePath | None = None,
    executor: Executor | None = None,
    progress: Reporter | None = None,
) -> Cover:
    """The cheapest set of points that has at least `times`, and at most `cap`, in every block.

    `design` is a Design, a list of sets, or a networkx graph (for its minimum vertex cover).
    `method` is "auto", "search", "cp-sat" or "heuristic"; only "auto" may use the theorem on
    planes over fields. `costs` replaces the design's own; a point without one costs 1. `subgroup`
    admits only covers that it fixes: give a sympy group on positions in `design.points`, or a list
    of automorphisms as dicts of points.

    `proof` names a file for the certificate, which is written only for a proved minimum.
    `checkpoint` names a file that saves the run, and resumes it if it exists. Cases go to
    `executor` if one is given, and otherwise to a thread on each core.

    At `time_limit` seconds the result is the best cover and bound so far. On Ctrl-C the same is
    raised inside `kirkman.Interrupted`. Raises NoCoverError if it is proved that none exists.
    The problem is NP-hard; docs/covers.md gives each method's reach and size limits.
    """
    clock, design = Clock(time_limit), as_design(design)
    solve = METHODS[one_of("the method", method, METHODS)]
    if proof is not None:
        _check_provable(design, proof, subgroup, checkpoint)
    problem = pose(design, costs, required, forbidden, times, cap)
    orbit = np.arange(problem.point_count)
    if subgroup is not None:
        orbit = _orbit_numbers(design, subgroup)
        problem = _fixed_problem(problem, orbit)
    run = Run(problem, clock, seed, progress)
    saved = None if checkpoint is None else Checkpoint(checkpoint, run)
    means = Means(checked_executor(executor), saved, proving=proof is not None)
    try:
        with suppress(OutOfTime):
            solve(run, means)
            if means.proving and run.settled and run.best is not None:
                complete_proof(run, means)
    except KeyboardInterrupt:
        raise Interrupted(None if run.best is None else result(design, run, orbit)) from None
    finally:
        if saved is not None:
            saved.save()
    demand_cover(run)
    return result(design, run, orbit, None if proof is None else _write_proof(proof, design, run))


def checked_executor(executor: Executor | None) -> Executor | None:
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            f"the executor must be a concurrent.futures.Executor, not {shown(executor)}; "
            "for Dask, pass client.get_executor(pure=False)"
        )
    return executor


def demand_cover(run: Run) -> None:
    """Raise the fitting error if the run has found no cover."""
    if run.best is None and run.settled:
        raise NoCoverError(f"no cover exists under these conditions, by {run.reason}")
    if run.best is None:
        raise TimeLimitError(
            f"no cover was found in the time allowed; none costs less than {run.amount(run.lower)}"
        )


def result(design: Design, run: Run, orbit: Indices, proof: Path | None = None) -> Cover:
    """The run's best cover in the design's labels. Point p is the run's point `orbit[p]`."""
    assert run.best is not None
    points = tuple(design.points[point] for point in np.flatnonzero(run.best[orbit]))
    cost, bound = (exact_amount(amount, run.problem.unit) for amount in (run.upper, run.lower))
    return Cover(points, cost, bound, run.reason, run.clock.elapsed, design, proof)


def _check_provable(
    design: Design, proof: FilePath, subgroup: Any, checkpoint: FilePath | None
) -> None:
    if subgroup is not None:
        raise InputError("a certificate cannot express a subgroup; ask for one or the other")
    if checkpoint is not None:
        raise InputError(
            "a checkpoint does not keep the steps of a proof; ask for one or the other"
        )
    check_writable(proof)
    # Labels that JSON cannot hold are refused now, and not after the search.
    Design([], points=design.points).to_dict()


def _write_proof(path: FilePath, design: Design, run: Run) -> Path | None:
    if run.argument is not None:
        write_certificate(path, design, run)
        return Path(path)
    why = "the cover is not proved optimal"
    if run.settled:
        why = "its case analysis is too long" if run.clock.left else "the time ran out"
    logging.getLogger("kirkman").warning("No certificate was written: %s.", why)
    return None


def _orbit_numbers(design: Design, subgroup: Any) -> Indices:
    generators = on_points(design, subgroup)
    on_blocks(design._incidence, generators)
    return np.unique(orbits(generators), return_inverse=True)[1]


def _fixed_problem(problem: Problem, orbit: Indices) -> Problem:
    fixed = problem.on_orbits(orbit)
    starved = fixed.blocks.counts(~fixed.forbidden) < fixed.times
    if starved.any() or (fixed.required & fixed.forbidden).any():
        raise NoCoverError(
            "no cover exists: each one that the subgroup fixes has a forbidden point"
        )
    return fixed
