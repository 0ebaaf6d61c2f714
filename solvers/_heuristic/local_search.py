"""The compiled local search: swap points, and weigh blocks more the longer they stay wrong."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from kirkman._internal import compiled_in_place, inlined
from kirkman.designs._internal import Incidence
from kirkman.solvers._problem import Points, Problem

# With more chosen points than this, the one to drop is the best of a sample.
_SAMPLE = 100

# Compiled code cannot change a field of a tuple, so the numbers that change are one record.
_TALLY = np.dtype(
    [
        ("bound", np.int64),  # only a cover that costs less is kept
        ("cost", np.int64),  # of the chosen points
        ("flips", np.int64),  # so far, which serves as the time
        ("random", np.int64),  # the state of the generator
    ]
)


class _Side(NamedTuple):
    """Incidence in one direction, with how often each entry occurs."""

    starts: Any
    entries: Any
    repeats: Any


class _Pool(NamedTuple):
    """A set of numbers with quick entry, exit and random choice: the first `size[0]` items."""

    items: Any
    places: Any
    size: Any


class _State(NamedTuple):
    blocks: _Side
    pencils: _Side
    costs: Any
    movable: Any
    needs: Any
    caps: Any
    quiet: Any
    """For each block, the count from which no single change makes it wrong."""
    chosen: Any
    best: Any
    count: Any
    weight: Any
    score: Any
    """The weighted faults that flipping each point would mend."""
    flipped: Any
    """When each point was last flipped."""
    wrong: _Pool
    """The blocks with too few or too many chosen points."""
    held: _Pool
    """The chosen points that may be dropped."""
    tally: Any


class Walk:
    """A search that can be continued. It sets out from `start`, or from the required points."""

    def __init__(self, problem: Problem, seed: int, start: Points | None = None) -> None:
        points, blocks = problem.point_count, problem.blocks
        sides = _side(blocks), _side(blocks.dual)
        can_overflow = problem.caps < blocks.sizes
        safe = problem.needs + int(sides[0].repeats.max(initial=0))
        tally = np.zeros(1, dtype=_TALLY)
        tally["random"] = seed
        zeros = partial(np.zeros, dtype=np.int64)
        self._state = _State(
            *sides,
            costs=problem.costs.astype(np.int64),
            movable=~(problem.required | problem.forbidden),
            needs=problem.needs.astype(np.int64),
            caps=np.where(can_overflow, problem.caps, 2 * blocks.sizes).astype(np.int64),
            quiet=np.where(can_overflow, blocks.sizes + 1, safe).astype(np.int64),
            chosen=np.zeros(points, dtype=bool),
            best=np.zeros(points, dtype=bool),
            count=zeros(len(blocks)),
            weight=zeros(len(blocks)) + 1,
            score=zeros(points),
            flipped=zeros(points),
            wrong=_Pool(zeros(len(blocks)), zeros(len(blocks)), zeros(1)),
            held=_Pool(zeros(points), zeros(points), zeros(1)),
            tally=tally,
        )
        _begin(self._state, (problem.required if start is None else start).copy())

    def advance(self, bound: int, work: int) -> Points | None:
        """The cheapest cover below `bound` that so much more work finds, if any."""
        tally = self._state.tally
        tally["bound"] = bound
        _walk(self._state, work)
        return self._state.best.copy() if tally["bound"][0] < bound else None


def _side(rows: Incidence) -> _Side:
    """Equal entries of a sorted row, merged."""
    owners = rows.owners
    new = (np.diff(rows.members, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0)
    firsts = np.flatnonzero(new)
    starts = np.searchsorted(owners[firsts], np.arange(len(rows) + 1))
    repeats = np.diff(firsts, append=len(new))
    return _Side(*(array.astype(np.uint32) for array in (starts, rows.members[firsts], repeats)))


@inlined
def _below(s: _State, limit: int) -> int:
    """A random number under `limit`, by Knuth's congruential generator, which wraps on purpose."""
    tally = s.tally[0]
    tally.random = tally.random * 6364136223846793005 + 1442695040888963407
    return int(((tally.random >> 33) & 0x7FFFFFFF) * limit >> 31)


@inlined
def _enter(pool: _Pool, item: int) -> None:
    pool.items[pool.size[0]], pool.places[item] = item, pool.size[0]
    pool.size[0] += 1


@inlined
def _leave(pool: _Pool, item: int) -> None:
    pool.size[0] -= 1
    last = pool.items[pool.size[0]]
    pool.items[pool.places[item]], pool.places[last] = last, pool.places[item]


@inlined
def _fault(need: int, cap: int, count: int) -> int:
    """By how many points a block is wrong."""
    return max(need - count, 0) + max(count - cap, 0)


@inlined
def _is_wrong(s: _State, block: int) -> bool:
    return _fault(s.needs[block], s.caps[block], s.count[block]) > 0


@inlined
def _credit(s: _State, block: int, weight: int) -> int:
    """Add a block's part, at this weight, to the scores of its points. Gives the work done."""
    count = s.count[block]
    if count >= s.quiet[block]:
        return 0
    need, cap = s.needs[block], s.caps[block]
    fault = _fault(need, cap, count)
    for entry in range(s.blocks.starts[block], s.blocks.starts[block + 1]):
        point = s.blocks.entries[entry]
        after = count + s.blocks.repeats[entry] * (1 - 2 * s.chosen[point])
        s.score[point] += weight * (fault - _fault(need, cap, after))
    return int(s.blocks.starts[block + 1] - s.blocks.starts[block])


@inlined
def _flip(s: _State, point: int) -> int:
    """Add or drop a point. Gives the work done."""
    work, sign, score = 1, 1 - 2 * s.chosen[point], s.score[point]
    for entry in range(s.pencils.starts[point], s.pencils.starts[point + 1]):
        block = s.pencils.entries[entry]
        was_wrong = _is_wrong(s, block)
        work += 1 + _credit(s, block, -s.weight[block])
        s.chosen[point] = sign > 0
        s.count[block] += sign * s.pencils.repeats[entry]
        work += _credit(s, block, s.weight[block])
        s.chosen[point] = sign < 0
        is_wrong = _is_wrong(s, block)
        if is_wrong and not was_wrong:
            _enter(s.wrong, block)
        elif was_wrong and not is_wrong:
            _leave(s.wrong, block)
    s.chosen[point], s.score[point] = sign > 0, -score
    tally = s.tally[0]
    tally.cost += sign * s.costs[point]
    tally.flips += 1
    s.flipped[point] = tally.flips
    if s.movable[point] and sign > 0:
        _enter(s.held, point)
    elif s.movable[point]:
        _leave(s.held, point)
    return work


@inlined
def _better(s: _State, point: int, rival: int, tenure: int) -> bool:
    """Not flipped in the last `tenure` flips, then more score for its cost, then older."""
    if rival < 0:
        return True
    recent = s.tally[0].flips - tenure
    if s.flipped[point] <= recent and s.flipped[rival] <= recent:
        # In floats, since a score times a cost can pass 64 bits.
        ours = s.score[point] * float(s.costs[rival])
        theirs = s.score[rival] * float(s.costs[point])
        if ours != theirs:
            return bool(ours > theirs)
    return bool(s.flipped[point] < s.flipped[rival])


@inlined
def _to_drop(s: _State) -> int:
    best, held = -1, s.held.size[0]
    for place in range(min(held, _SAMPLE)):
        point = s.held.items[place if held <= _SAMPLE else _below(s, held)]
        if _better(s, point, best, 1):
            best = point
    return best


@inlined
def _to_mend(s: _State, block: int) -> int:
    """The best point to add to a block that has too few, or to drop from one with too many."""
    best, crowded, tenure = -1, s.count[block] > s.caps[block], 2 + _below(s, 4)
    for entry in range(s.blocks.starts[block], s.blocks.starts[block + 1]):
        point: Any = np.int64(s.blocks.entries[entry])
        if s.movable[point] and s.chosen[point] == crowded and _better(s, point, best, tenure):
            best = point
    return best


@compiled_in_place
def _begin(s: _State, chosen: Any) -> None:
    for block in range(len(s.count)):
        if _is_wrong(s, block):
            _enter(s.wrong, block)
        _credit(s, block, 1)
    for point in range(len(chosen)):
        if chosen[point]:
            _flip(s, point)


@compiled_in_place
def _walk(s: _State, work: int) -> None:
    tally = s.tally[0]
    while work > 0:
        if s.wrong.size[0] == 0 and tally.cost < tally.bound:
            tally.bound = tally.cost
            for point in range(len(s.best)):
                s.best[point] = s.chosen[point]
            work -= len(s.best) // 16
        mending = tally.cost < tally.bound
        if mending:
            point = _to_mend(s, s.wrong.items[_below(s, s.wrong.size[0])])
        else:
            point = _to_drop(s)
            work -= min(s.held.size[0], _SAMPLE)
        if point < 0:
            return
        work -= _flip(s, point)
        if mending and (tally.cost >= tally.bound or not s.chosen[point]):
            for place in range(s.wrong.size[0]):
                s.weight[s.wrong.items[place]] += 1
                work -= _credit(s, s.wrong.items[place], 1)
