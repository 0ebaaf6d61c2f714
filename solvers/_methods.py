"""The four methods, as sequences of the steps in this package. Heavy steps are imported late."""

import math
from concurrent.futures import Executor
from typing import NamedTuple

from kirkman import InputError
from kirkman.solvers._bounds import packing, theorem
from kirkman.solvers._exact.checkpoint import Checkpoint
from kirkman.solvers._exact.exhaust import exhaust
from kirkman.solvers._group import largest_cell
from kirkman.solvers._problem import Problem
from kirkman.solvers._run import Run

MAX_CP_SAT_INCIDENCES = 2_500_000

# Up to order 11, a short walk finds the minimum and a search can prove it.
_SMALL = 133
# With more points, CP-SAT may not get to a sensible cover, so a walk goes first.
_LARGE = 5000
# A single CP-SAT model gets this many seconds before a symmetric problem is split into cases.
_FIRST_TRY = 2
# With a cover of so few points the search is shallow, whatever the design.
_FEW = 7


class Means(NamedTuple):
    """Where cases run, where they are saved, and whether their steps are kept for a proof."""

    executor: Executor | None = None
    checkpoint: Checkpoint | None = None
    proving: bool = False


def heuristic(run: Run, means: Means) -> None:
    _start(run)
    if not run.settled and run.problem.balance is None:
        packing.count_fractionally(run)
    _descend(run, share_of_time=1)


def search(run: Run, means: Means) -> None:
    from kirkman.solvers._exact.bitset.search import check_size

    check_size(run.problem)
    _start(run)
    _find_good_cover(run)
    _search(run, means)


def cp_sat(run: Run, means: Means) -> None:
    if len(run.problem.blocks.members) > MAX_CP_SAT_INCIDENCES:
        raise InputError(f"cp-sat is limited to {MAX_CP_SAT_INCIDENCES:,} places in blocks")
    _start(run)
    _cp_sat(run, means)


def auto(run: Run, means: Means) -> None:
    _start(run)
    theorem.apply_theorem(run)
    if run.settled:
        return
    if _suits_search(run.problem):
        _find_good_cover(run)
        _search(run, means)
    elif len(run.problem.blocks.members) <= MAX_CP_SAT_INCIDENCES:
        _cp_sat(run, means)
    else:
        _descend(run, share_of_time=1)


METHODS = {"auto": auto, "search": search, "cp-sat": cp_sat, "heuristic": heuristic}


def complete_proof(run: Run, means: Means) -> None:
    """Find a checkable argument for a minimum that was proved without one."""
    problem = run.problem
    if run.argument is None and problem.balance is None:
        packing.count_fractionally(run)
    if run.argument is None and _suits_branching(run):
        from kirkman.solvers._certificates.branching import argue_by_branching

        argue_by_branching(run)
    if run.argument is None:
        _search(run, means)


def _start(run: Run) -> None:
    """A cover and a bound that cost next to nothing."""
    problem = run.problem
    candidates = [~problem.forbidden, problem.required]
    if theorem.is_affine_plane(problem):
        candidates.append(theorem.crossing(problem.blocks) | problem.required)
    elif problem.point_count <= _LARGE:
        worth = (1 + problem.blocks.degrees) / (1 + problem.costs)
        candidates.append(packing.thinned(problem, worth * ~problem.forbidden))
    for chosen in candidates:
        if problem.is_cover(chosen):
            run.offer(chosen)
    packing.count_simply(run)


def _find_good_cover(run: Run) -> None:
    if run.settled or run.resumed:
        return
    if run.problem.point_count > _SMALL and not _has_small_cover(run.problem):
        _descend(run, share_of_time=0.5)
    else:
        _walk(run, patience=3, seconds=math.inf)


def _descend(run: Run, share_of_time: float) -> None:
    """The full heuristic. Its patience grows with the design, and more so under a time limit."""
    patience = 3 + run.problem.point_count**3 // 15_000
    if math.isinf(run.clock.left):
        patience = min(patience, 400)
    _walk(run, patience, share_of_time * run.clock.left, symmetric=True)


def _walk(run: Run, patience: int, seconds: float, symmetric: bool = False) -> None:
    if not run.settled:
        from kirkman.solvers._heuristic.descent import descend

        descend(run, patience, seconds, symmetric=symmetric)


def _search(run: Run, means: Means) -> None:
    if run.settled and (run.argument or not means.proving):
        return
    from kirkman.solvers._exact.bitset.search import Search

    engine = Search(run, log=means.proving)
    exhaust(run, engine, means.executor, means.checkpoint, proving=means.proving)


def _cp_sat(run: Run, means: Means) -> None:
    problem = run.problem
    if problem.point_count > _LARGE:
        _walk(run, patience=20, seconds=run.clock.left / 4)
    if not run.settled and not problem.unweighted:
        packing.count_fractionally(run)
    if run.settled:
        return
    from kirkman.solvers._exact.cpsat import CpSat, optimise

    if problem.balance is None and not (means.executor or means.checkpoint):
        if symmetric := _is_large_orbit(largest_cell(problem), problem):
            optimise(run, _FIRST_TRY)
            symmetric = run.settled or _is_large_orbit(run.symmetry.largest_orbit, problem)
        if not symmetric:
            # If no proof comes in time, the rest is best spent on the cover.
            optimise(run, 0.75 * run.clock.left)
            _descend(run, share_of_time=1)
    _find_good_cover(run)
    exhaust(run, CpSat(run), means.executor, means.checkpoint)


def _is_large_orbit(size: int, problem: Problem) -> bool:
    return size >= max(16, problem.point_count / 4)


def _suits_search(problem: Problem) -> bool:
    """Whether the search is shallow, or most pairs of points share a block and none shares many."""
    points, sizes = problem.point_count, problem.blocks.sizes
    dense = 2 * sizes @ (sizes - 1) >= points * (points - 1)
    if not dense:
        return False
    from kirkman.solvers._exact.bitset.search import obstacle

    if obstacle(problem):
        return False
    return problem.balance is not None or _has_small_cover(problem) or problem.overlap <= 2


def _suits_branching(run: Run) -> bool:
    """Whether the search has neither dense blocks nor symmetry to work with."""
    from kirkman.solvers._exact.bitset.search import obstacle

    problem = run.problem
    if obstacle(problem) or _suits_search(problem):
        return False
    return not _is_large_orbit(run.symmetry.largest_orbit, problem)


def _has_small_cover(problem: Problem) -> bool:
    """Whether a few greedy picks serve every block."""
    blocks, chosen = problem.blocks, problem.required.copy()
    for _ in range(_FEW):
        gains = blocks.dual.counts(blocks.counts(chosen) < problem.times)
        chosen[(gains * ~(chosen | problem.forbidden)).argmax()] = True
    return problem.unweighted and bool((blocks.counts(chosen) >= problem.times).all())
