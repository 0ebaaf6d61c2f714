"""The problem and its stack of cases as the kernel holds them, and the moves on that stack.

A set is a row of 64-bit words, and counters are tables of lanes. A block is open while it holds
fewer chosen points than it needs; it then lacks the difference.
"""

from collections.abc import Sized
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from kirkman._internal import compiled_in_place, inlined
from kirkman.designs._internal import Indices
from kirkman.solvers._exact.bitset.lanes import (
    WIDTH,
    above,
    bit_count,
    first_bit,
    least,
    load,
    minus,
    plus,
    store,
)
from kirkman.solvers._exact.case import Case
from kirkman.solvers._problem import Points, Problem

# Problems that fit are padded to so many words of points and of blocks, and share a faster kernel.
SMALL = 2, 3


class Tables(NamedTuple):
    """The problem. Incidence is held both ways, as sets and as rows of 0 and 1."""

    members: Any
    pencils: Any
    member_rows: Any
    pencil_rows: Any
    costs: Any
    times: int
    """The greatest need. A block that needs less has the difference as a head start."""
    overlap: int
    """The most blocks that two points share, and at least 1."""
    cheapest: int
    ceiling: int
    """The most that a counter holds. None reaches it."""
    packs: bool
    """Whether the packing rule is worth its time."""
    point_words: Any
    block_words: Any
    """As long as a set has words. A tuple's length is compiled in, which unrolls the loops."""


class Stack(NamedTuple):
    """The cases, one in each row of every array down to `lacking`."""

    free: Any
    chosen: Any
    counted: Any
    """The points that `reach` still counts."""
    applied: Any
    """The points whose pencils have been used since the last choice."""
    open: Any
    gain: Any
    """For each point, the open blocks through it."""
    owed: Any
    """For each point, what those blocks lack. With `times` 1 it is the array `gain`."""
    held: Any
    """For each block, its head start and its chosen points."""
    reach: Any
    """For each block, its head start and its points that are not excluded."""
    cost: Any
    """What the chosen points cost."""
    lacking: Any
    """What all blocks lack together. At 0 the chosen points are a cover."""
    below_cap: Any
    """A single row: one less than `held` is for a block at its cap."""
    unpaid: Any
    """In the packing rule, each point's cost less the weight of its blocks."""
    paid_up: Any
    """In the packing rule, the set of points with nothing unpaid."""
    log: Any


@inlined
def is_free(s: Stack, level: int, point: int) -> int:
    return int(s.free[level, point >> 6] >> (point & 63) & 1)


@inlined
def exclude(s: Stack, level: int, point: int) -> None:
    s.free[level, point >> 6] &= ~(1 << (point & 63))


@inlined
def lack(t: Tables, s: Stack, level: int, block: int) -> int:
    """What an open block lacks."""
    return t.times - int(np.int64(s.held[level, block >> 6, block & 63]))


@inlined
def push_copy(t: Tables, s: Stack, level: int) -> None:
    """Copy a case to the next level."""
    top = level + 1
    for w in range(len(t.point_words)):
        s.free[top, w] = s.free[level, w]
        s.chosen[top, w] = s.chosen[level, w]
        s.counted[top, w] = s.counted[level, w]
        store(s.gain, top, w, load(s.gain, level, w))
        if t.times > 1:
            store(s.owed, top, w, load(s.owed, level, w))
    for v in range(len(t.block_words)):
        s.open[top, v] = s.open[level, v]
        store(s.held, top, v, load(s.held, level, v))
        store(s.reach, top, v, load(s.reach, level, v))
    s.cost[top] = s.cost[level]
    s.lacking[top] = s.lacking[level]


@inlined
def _subtract(table: Any, level: int, rows: Any, words: Any, first: int, bits: int) -> None:
    """Take from the counters the rows `first + bit`, for each of the bits."""
    while bits:
        row = first + first_bit(bits)
        bits &= bits - 1
        for w in range(len(words)):
            store(table, level, w, minus(load(table, level, w), load(rows, row, w)))


@inlined
def choose(t: Tables, s: Stack, level: int, point: int) -> None:
    """Put a free point in the cover. A block that reaches its cap excludes its other points."""
    s.free[level, point >> 6] &= ~(1 << (point & 63))
    s.chosen[level, point >> 6] |= 1 << (point & 63)
    s.cost[level] += t.costs[point]
    for w in range(len(t.point_words)):
        s.applied[level, w] = 0
    for v in range(len(t.block_words)):
        held = plus(load(s.held, level, v), load(t.pencil_rows, point, v))
        store(s.held, level, v, held)
        served = s.open[level, v] & t.pencils[point, v]
        s.lacking[level] -= bit_count(served)
        if t.times > 1:
            _subtract(s.owed, level, t.member_rows, t.point_words, 64 * v, served)
            served &= above(held, t.times - 1)
        _subtract(s.gain, level, t.member_rows, t.point_words, 64 * v, served)
        s.open[level, v] &= ~served
        full = above(held, load(s.below_cap, 0, v)) & t.pencils[point, v]
        while full:
            block = 64 * v + first_bit(full)
            full &= full - 1
            for w in range(len(t.point_words)):
                s.free[level, w] &= ~t.members[block, w]


@inlined
def update_reach(t: Tables, s: Stack, level: int) -> int:
    """Count the newly excluded points off their blocks; give the least reach of an open block."""
    for w in range(len(t.point_words)):
        kept = s.free[level, w] | s.chosen[level, w]
        _subtract(s.reach, level, t.pencil_rows, t.block_words, 64 * w, s.counted[level, w] & ~kept)
        s.counted[level, w] = kept
    fewest = t.ceiling
    for v in range(len(t.block_words)):
        fewest = min(fewest, least(load(s.reach, level, v), s.open[level, v]))
    return fewest


@lru_cache(maxsize=2)
def tables_of(problem: Problem) -> Tables:
    blocks, times = problem.blocks, int(problem.needs.max(initial=1))
    most_reach = (times - problem.needs + blocks.sizes).max(initial=0)
    most_owed = blocks.dual.counts(problem.needs).max(initial=0)
    counter = np.min_scalar_type(int(max(most_reach, most_owed)) + 1)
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
        times=times,
        overlap=max(1, problem.overlap),
        cheapest=int(problem.costs[~problem.forbidden & ~problem.required].min(initial=2**60)),
        ceiling=int(np.iinfo(counter).max),
        packs=not dense,
        point_words=by_point,
        block_words=by_block,
    )


@lru_cache(maxsize=2)
def _undecided(problem: Problem) -> Stack:
    """The first row of each array while no point is chosen or excluded, and every cap is 0."""
    tables, blocks = tables_of(problem), problem.blocks
    counter, head_start = tables.member_rows.dtype, tables.times - problem.needs
    by_point = partial(_lanes, words=tables.point_words, counter=counter)
    by_block = partial(_lanes, words=tables.block_words, counter=counter)
    every = _words(np.ones(problem.point_count, dtype=bool), tables.point_words)
    return Stack(
        free=every,
        chosen=np.zeros_like(every),
        counted=every,
        applied=np.zeros_like(every),
        open=_words(problem.needs > 0, tables.block_words),
        gain=by_point(blocks.dual.counts(problem.needs > 0)),
        owed=by_point(blocks.dual.counts(problem.needs)),
        held=by_block(head_start),
        reach=by_block(head_start + blocks.sizes),
        cost=np.int64(0),
        lacking=problem.needs.sum(),
        below_cap=head_start - 1,
        unpaid=tables.costs,
        paid_up=every,
        log=None,
    )


@compiled_in_place
def _decide(t: Tables, s: Stack, chosen: Points, excluded: Points) -> None:
    for point in range(len(chosen)):
        if chosen[point]:
            choose(t, s, 0, point)
        elif excluded[point]:
            exclude(s, 0, point)


def stack_of(problem: Problem, case: Case, budget: int, log_size: int) -> Stack:
    """A stack that holds just this case, in which no single block forces anything."""
    tables, top = tables_of(problem), _undecided(problem)
    depth = 2 + int(np.count_nonzero(case.free))
    if tables.cheapest:
        depth = min(depth, 2 + max(0, budget - problem.cost(case.chosen)) // tables.cheapest)

    def rows(first: Any) -> Any:
        stacked = np.empty((depth, *first.shape), dtype=first.dtype)
        stacked[0] = first
        return stacked

    gain = rows(top.gain)
    stack = Stack(
        free=rows(top.free),
        chosen=rows(top.chosen),
        counted=rows(top.counted),
        applied=rows(top.applied),
        open=rows(top.open),
        gain=gain,
        owed=gain if tables.times == 1 else rows(top.owed),
        held=rows(top.held),
        reach=rows(top.reach),
        cost=rows(top.cost),
        lacking=rows(top.lacking),
        # A block whose cap is 0 has no free point, so its entry is never read.
        below_cap=_lanes((top.below_cap + case.caps)[None], tables.block_words, gain.dtype),
        unpaid=np.empty_like(top.unpaid),
        paid_up=np.empty_like(top.paid_up),
        log=np.zeros(log_size, dtype=np.int64),
    )
    _decide(tables, stack, case.chosen, case.excluded)
    return stack


def case_at(problem: Problem, stack: Stack, level: int, caps: Indices) -> Case:
    chosen, free = (_flags(sets[level], problem) for sets in (stack.chosen, stack.free))
    return Case(chosen, ~(chosen | free), caps)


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
