"""The `search` method on one case: into the kernel's arrays, and back."""

import time
from collections.abc import Iterator, Sized
from functools import lru_cache, partial
from threading import Event
from typing import Any

import numpy as np

from kirkman import InputError
from kirkman.designs._incidence import Indices
from kirkman.solvers._exact.bitset import kernel
from kirkman.solvers._exact.bitset.kernel import Stack, Tables
from kirkman.solvers._exact.bitset.lanes import WIDTH
from kirkman.solvers._exact.case import Case, Outcome, Step, encoded, propagate, whole
from kirkman.solvers._exact.jobs import Work
from kirkman.solvers._exact.splitting import Splitter
from kirkman.solvers._problem import Points, Problem
from kirkman.solvers._run import Run

MAX_CELLS = 20_000_000
MAX_POINTS = 10_000
MAX_LOG = 1_000_000
MAX_CASES = 100_000

# Problems that fit are padded to so many words of points and of blocks, and share a faster kernel.
SMALL = 2, 3

# A job hands back what it has left after this long, which spreads the load and bounds a loss.
SLICE = 0.5
# About the cost of finding a stabiliser, which splitting the case would need.
EASY_STEPS = 4000
WORK_PER_CALL = 100_000_000


def obstacle(problem: Problem) -> str | None:
    """Why the kernel cannot hold the problem, if it cannot."""
    points, blocks = problem.point_count, len(problem.blocks)
    if problem.has_repeats:
        return "search cannot combine a subgroup with times or a cap; use auto"
    if not problem.times or not problem.caps.all():
        return "search needs the same times in every block; use auto"
    if points > MAX_POINTS or points * blocks > MAX_CELLS:
        return (
            f"search and its proofs are limited to {MAX_POINTS:,} points and {MAX_CELLS:,} pairs "
            f"of a point and a block, and this design has {points:,} points and {blocks:,} blocks"
        )
    return None


def check_size(problem: Problem) -> None:
    if reason := obstacle(problem):
        raise InputError(reason)


class Search:
    """The engine. `every` lists all covers that cost the minimum; `log` keeps steps for a proof."""

    name = "exhaustive search"

    def __init__(self, run: Run, *, every: bool = False, log: bool = False) -> None:
        check_size(run.problem)
        self._run, self._every, self._log = run, every, log
        self._finishes(run.problem, whole(run.problem), 0, steps=0)

    def split(self, budget: int) -> Iterator[Step | Case]:
        is_easy = partial(self.is_easy, budget)
        return Splitter(self._run, budget, is_easy, MAX_CASES, nested=self._every).split()

    def is_easy(self, budget: int, case: Case) -> bool:
        problem = self._run.problem
        return self._finishes(problem, case, budget, min(EASY_STEPS, _steps_per_call(problem)))

    def exact_size(self, budget: int) -> bool:
        return False

    def work(self, budget: int, stop: Event | None) -> Work:
        return partial(
            search_case, self._run.problem, budget, every=self._every, log=self._log, stop=stop
        )

    def _finishes(self, problem: Problem, case: Case, budget: int, steps: int) -> bool:
        stack = _stack(problem, case, budget, 0)
        if stack is None:
            return True
        level, unused = kernel.explore(_tables(problem), stack, 0, budget, steps, 0)
        return level < 0 or (unused > 0 and not self._every)


def search_case(
    problem: Problem,
    budget: int,
    case: Case,
    seconds: float,
    *,
    every: bool = False,
    log: bool = False,
    stop: Event | None = None,
) -> Outcome:
    """Search for a slice of time, or until a cover turns up, and hand back what is left."""
    end = time.monotonic() + min(seconds, SLICE)
    # One step may log a rule for each point, and a weight for each block.
    spare = 4 * (problem.point_count + len(problem.blocks)) + 16
    stack = _stack(problem, case, budget, spare + MAX_LOG if log else 0)
    if stack is None:
        return Outcome(log=encoded([["closed"]]) if log else None)
    tables, per_call = _tables(problem), _steps_per_call(problem)
    covers, level, steps = [], 0, 0
    while True:
        level, unused = kernel.explore(tables, stack, level, budget, per_call, spare)
        steps += per_call - unused
        if found := level >= 0 and stack.deficit[level] == 0 and stack.spent[level] <= budget:
            covers.append(_flags(stack.chosen[level], problem))
            level -= 1
        goes_on = every if found else unused == 0
        if level < 0 or not goes_on or time.monotonic() >= end or (stop and stop.is_set()):
            break
    left = [_case_at(problem, stack, row, case.caps) for row in range(level, -1, -1)]
    logged = encoded(list(logged_steps(stack.log[1 : stack.log[0] + 1]))) if log else None
    return Outcome(covers, left, logged, steps)


def _steps_per_call(problem: Problem) -> int:
    """Few enough for the kernel to return within some hundredths of a second."""
    return max(10, WORK_PER_CALL // (len(problem.blocks.members) + problem.point_count + 1))


def logged_steps(log: Indices) -> Iterator[Step]:
    """The kernel's log as steps of a certificate."""
    entries = iter(log.tolist())
    names = {kernel.CLOSED: "closed", kernel.GAIN: "gain"}
    on_a_point = {kernel.SPLIT: "split", kernel.PENCIL: "pencil"}
    for rule in entries:
        if rule in names:
            yield [names[rule]]
        elif rule in on_a_point:
            yield [on_a_point[rule], next(entries)]
        else:
            yield ["packing", [[block, next(entries)] for block in iter(entries.__next__, -1)], 1]


@lru_cache(maxsize=2)
def _tables(problem: Problem) -> Tables:
    blocks = problem.blocks
    largest = max(blocks.sizes.max(initial=0), problem.times * blocks.degrees.max(initial=0))
    counter = np.min_scalar_type(int(largest) + 1)
    matrix = np.zeros((len(blocks), problem.point_count), dtype=bool)
    matrix[blocks.owners, blocks.members] = True
    # Where one pencil holds most of the blocks that can be disjoint, a packing adds nothing.
    dense = problem.unweighted and (blocks.sizes**2 >= problem.point_count).all()
    widths = -(-np.array([problem.point_count, len(blocks)]) // WIDTH)
    by_point, by_block = (
        [(0,) * n for n in SMALL] if all(widths <= SMALL) else map(np.zeros, widths)
    )
    return Tables(
        members=_words(matrix, by_point),
        pencils=_words(matrix.T, by_block),
        member_rows=_lanes(matrix, by_point, counter),
        pencil_rows=_lanes(matrix.T, by_block, counter),
        costs=problem.costs.astype(np.int64),
        times=problem.times,
        overlap=max(1, problem.overlap),
        cheapest=int(problem.costs[~problem.forbidden & ~problem.required].min(initial=2**60)),
        ceiling=int(np.iinfo(counter).max),
        packs=not dense,
        point_words=by_point,
        block_words=by_block,
    )


def _stack(problem: Problem, given: Case, budget: int, log_size: int) -> Stack | None:
    """A stack that holds just this case, or None if a block refutes it."""
    case = propagate(problem, given)
    if case is None:
        return None
    tables, blocks = _tables(problem), problem.blocks
    counter, spent = tables.member_rows.dtype, problem.cost(case.chosen)
    depth = 2 + int(case.free.sum())
    if tables.cheapest:
        depth = min(depth, 2 + max(0, budget - spent) // tables.cheapest)

    def rows(first: Any) -> Any:
        stacked = np.empty((depth, *np.shape(first)), dtype=first.dtype)
        stacked[0] = first
        return stacked

    count = blocks.counts(case.chosen)
    need = np.maximum(problem.times - count, 0)
    by_point = partial(_lanes, words=tables.point_words, counter=counter)
    by_block = partial(_lanes, words=tables.block_words, counter=counter)
    sets = np.array([case.free, case.chosen, ~case.excluded])
    free, chosen, counted = _words(sets, tables.point_words)
    gain = rows(by_point(blocks.dual.counts(need > 0)))
    return Stack(
        free=rows(free),
        chosen=rows(chosen),
        counted=rows(counted),
        applied=rows(free & 0),
        open=rows(_words(need > 0, tables.block_words)),
        gain=gain,
        owed=gain if problem.times == 1 else rows(by_point(blocks.dual.counts(need))),
        count=rows(by_block(count)),
        reach=rows(by_block(blocks.counts(~case.excluded))),
        spent=rows(np.int64(spent)),
        deficit=rows(need.sum()),
        below_cap=by_block(case.caps[None] - 1),
        residue=np.empty_like(tables.costs),
        scratch=np.empty_like(free),
        log=np.zeros(log_size, dtype=np.int64),
    )


def _case_at(problem: Problem, stack: Stack, level: int, caps: Indices) -> Case:
    chosen = _flags(stack.chosen[level], problem)
    return Case(chosen, ~(chosen | _flags(stack.free[level], problem)), caps)


def _lanes(values: Any, words: Sized, counter: Any) -> Any:
    """The last axis, padded with 0 and cut into words."""
    *rows, length = values.shape
    padded = np.zeros((*rows, len(words) * WIDTH), dtype=counter)
    padded[..., :length] = values
    return padded.reshape(*rows, len(words), WIDTH)


def _words(flags: Points, words: Sized) -> Any:
    bits = np.packbits(_lanes(flags, words, bool), axis=-1, bitorder="little")
    return bits.view("<i8")[..., 0].copy()


def _flags(words: Any, problem: Problem) -> Points:
    return np.unpackbits(words.view(np.uint8), count=problem.point_count, bitorder="little") > 0
