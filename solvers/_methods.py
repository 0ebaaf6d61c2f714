"""The four methods, as sequences of the steps in this package. Heavy steps are imported late."""

import math
from collections.abc import Callable

from kirkman import InputError
from kirkman.solvers._bounds import packing, theorem
from kirkman.solvers._exact.attempt import Engine
from kirkman.solvers._exact.exhaust import Means, Prover
from kirkman.solvers._group import largest_cell
from kirkman.solvers._heuristic.greedy import greedy
from kirkman.solvers._portfolio import LEAST_WEIGHT, Contender, Entry, share_time
from kirkman.solvers._problem import Problem
from kirkman.solvers._run import Run

MAX_CP_SAT_INCIDENCES = 2_500_000

# Up to order 11, a short walk finds the minimum and a search can prove it.
_SMALL = 133
# With more points, CP-SAT may not get to a sensible cover, so a walk goes first.
_LARGE = 5000
# A single CP-SAT model gets this many seconds before anything else, or less if there is symmetry.
_FIRST_TRY, _SYMMETRIC_FIRST_TRY = 2, 0.3
# With a cover of so few points the search is shallow, whatever the design.
_FEW = 7
# The likeliest contender runs alone for so many seconds, which spares loading the others.
_HEAD_START = 0.5
# Without a time limit, writing a proof of a known minimum may take this long, or 20 times the run.
_SECONDS_TO_CERTIFY = 120


def solve(method: str, run: Run, means: Means) -> None:
    """Run a method, and find a checkable argument for a minimum that it proved without one."""
    METHODS[method](run, means)
    if means.folder is None or not run.settled or run.argued >= run.upper:
        return
    if run.problem.balance is None:
        packing.count_fractionally(run)
    if math.isinf(limit := run.clock.limit):
        run.clock.limit = max(run.clock.used + _SECONDS_TO_CERTIFY, 20 * run.clock.used)
    try:
        share_time(run, _provers(run, means), [])
    finally:
        run.clock.limit = limit


def heuristic(run: Run, means: Means) -> None:
    _start(run)
    if not run.finished and run.problem.balance is None:
        packing.count_fractionally(run)
    if not run.finished:
        _descent(run).advance(math.inf)


def search(run: Run, means: Means) -> None:
    make_engine = exhaustive_engine(run.problem)
    _start(run)
    _find_good_cover(run)
    if not run.finished:
        _prover(run, make_engine(run, log=means.folder is not None), means).advance()


def cp_sat(run: Run, means: Means) -> None:
    from kirkman.solvers._exact.cpsat import CpSat, is_trusted, optimise

    problem = run.problem
    if len(problem.blocks.members) > MAX_CP_SAT_INCIDENCES:
        raise InputError(f"cp-sat is limited to {MAX_CP_SAT_INCIDENCES:,} places in blocks")
    _start(run)
    _prepare_model(run)
    if not run.finished and problem.balance is None and not (means.executor or means.checkpoint):
        if symmetric := _is_large_orbit(largest_cell(problem), problem):
            optimise(run, _FIRST_TRY)
            symmetric = run.finished or _is_large_orbit(run.symmetry.largest_orbit, problem)
        if not symmetric:
            # If no proof comes in time, the rest is best spent on the cover.
            optimise(run, 0.75 * run.clock.left)
            if not run.finished and is_trusted(problem):
                _descent(run).advance(math.inf)
    _find_good_cover(run)
    if run.finished:
        return
    if is_trusted(problem):
        _prover(run, CpSat(run), means._replace(folder=None)).advance()
    else:
        share_time(run, _provers(run, means), [])


def auto(run: Run, means: Means) -> None:
    _start(run)
    theorem.apply_theorem(run)
    if run.finished:
        return
    problem, models = run.problem, []
    if _suits_search(problem):
        _walk_briefly(run)
    else:
        _prepare_model(run)
        models = _try_model(run, means)
    if not run.finished:
        run.clock.check()
        share_time(run, _provers(run, means) + models, [Entry(_descent(run), ahead=_HEAD_START)])


METHODS: dict[str, Callable[[Run, Means], None]] = {
    "auto": auto,
    "search": search,
    "cp-sat": cp_sat,
    "heuristic": heuristic,
}


def exhaustive_engine(problem: Problem) -> Callable[..., Engine]:
    """The bitset engine, or the linear one where a block holds an orbit several times."""
    from kirkman.solvers._exact.bitset.search import Search, check_size

    if not problem.has_repeats:
        check_size(problem)
        return Search
    from kirkman.solvers._exact.linear.engine import Linear, obstacle

    if reason := obstacle(problem):
        raise InputError(f"this subgroup and these bounds need the linear method, but {reason}")
    return Linear


def _start(run: Run) -> None:
    """A cover and a bound that cost next to nothing. They do not depend on the time left."""
    problem = run.problem
    candidates = [~problem.forbidden, problem.required]
    if theorem.is_affine_plane(problem):
        candidates.append(theorem.crossing(problem.blocks) | problem.required)
    if len(candidates) == 2 or not problem.unweighted or not problem.is_cover(candidates[-1]):
        candidates.append(greedy(problem))
    for chosen in candidates:
        if problem.is_cover(chosen):
            run.offer(chosen)
    packing.count_simply(run)


def _find_good_cover(run: Run) -> None:
    if run.finished or run.resumed:
        return
    if run.problem.point_count > _SMALL and not _has_small_cover(run.problem):
        _descent(run).advance(run.clock.left / 2)
    else:
        _walk_briefly(run)


def _descent(run: Run) -> Contender:
    """The full heuristic. Its patience grows with the design, and more so under a time limit."""
    from kirkman.solvers._heuristic.descent import Descent

    patience = 3 + run.problem.point_count**3 // 15_000
    if math.isinf(run.clock.left):
        patience = min(patience, 400)
    return Descent(run, patience, symmetric=True)


def _walk_briefly(run: Run, patience: int = 3, seconds: float = math.inf) -> None:
    if not run.finished and not run.resumed:
        from kirkman.solvers._heuristic.descent import Descent

        run.clock.check()
        Descent(run, patience, symmetric=False).advance(seconds)


def _prover(run: Run, engine: Engine, means: Means) -> Prover:
    prover = Prover(run, engine, means)
    if means.checkpoint and (saved := means.checkpoint.frontier):
        prover.resume(saved)
        if prover.attempt:
            means.checkpoint.follow(prover.attempt)
    return prover


def _provers(run: Run, means: Means) -> list[Entry]:
    """The engines that can hold the problem and keep their steps. The likelier one starts ahead."""
    from kirkman.solvers._exact.bitset import search as bitset
    from kirkman.solvers._exact.linear import engine as linear

    problem, log = run.problem, means.folder is not None
    dense, entries = _suits_search(problem), []
    if not bitset.obstacle(problem):
        prover = _prover(run, bitset.Search(run, log=log), means)
        entries.append(Entry(prover) if dense else Entry(prover, weight=1 / 4, ahead=_HEAD_START))
    if not linear.obstacle(problem):
        prover = _prover(run, linear.Linear(run, log=log), means)
        # In a 2-design the relaxation gives every point the same share, and so says little.
        weight = 1 if problem.balance is None else LEAST_WEIGHT
        entries.append(Entry(prover, weight, ahead=_HEAD_START if dense else 0))
    return entries


def _prepare_model(run: Run) -> None:
    """A cover for CP-SAT to start from, and the points that it need not consider."""
    if run.problem.point_count > _LARGE:
        _walk_briefly(run, patience=20, seconds=run.clock.left / 4)
    if not run.finished and (run.problem.point_count > _LARGE or not run.problem.unweighted):
        packing.count_fractionally(run)


def _try_model(run: Run, means: Means) -> list[Entry]:
    """A first try of one CP-SAT model, which settles most problems. Gives its later turns."""
    problem = run.problem
    if run.finished or len(problem.blocks.members) > MAX_CP_SAT_INCIDENCES:
        return []
    run.clock.check()
    from kirkman.solvers._exact.cpsat import Restarts

    model = Restarts(run, partial_bounds=means.folder is None)
    if problem.point_count > _LARGE:
        return [Entry(model, weight=4)]
    symmetric = _is_large_orbit(largest_cell(problem), problem)
    if not means.executor:
        model.advance(_SYMMETRIC_FIRST_TRY if symmetric else _FIRST_TRY)
    if run.finished:
        return []
    if symmetric and _is_large_orbit(run.symmetry.largest_orbit, problem):
        return [Entry(model, weight=LEAST_WEIGHT, ahead=60)]
    return [Entry(model, weight=4, ahead=_HEAD_START)]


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


def _has_small_cover(problem: Problem) -> bool:
    """Whether a few greedy picks serve every block."""
    blocks, chosen = problem.blocks, problem.required.copy()
    for _ in range(_FEW):
        gains = blocks.dual.counts(blocks.counts(chosen) < problem.needs)
        chosen[(gains * ~(chosen | problem.forbidden)).argmax()] = True
    return problem.unweighted and bool((blocks.counts(chosen) >= problem.needs).all())
