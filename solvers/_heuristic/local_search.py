"""The compiled local search: swap points, and weigh blocks more the longer they stay wrong."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from kirkman._compiling import compiled_in_place, inlined
from kirkman.designs._incidence import Incidence
from kirkman.solvers._problem import Points, Problem

# With more chosen points than this, the one to drop is the best of a sample.
_SAMPLE = 100
_BOUND, _COST, _WRONG, _HELD, _TIME, _RANDOM = range(6)


class _Side(NamedTuple):
    """Incidence in one direction, with how often each entry occurs."""

    starts: Any
    entries: Any
    repeats: Any


class _State(NamedTuple):
    blocks: _Side
    pencils: _Side
    costs: Any
    movable: Any
    faults: Any
    """How wrong a block is with each count of points."""
    quiet: int
    """From this count up, no single change makes a block wrong."""
    chosen: Any
    best: Any
    count: Any
    weight: Any
    score: Any
    """The weighted faults that flipping each point would mend."""
    flipped: Any
    wrong: Any
    wrong_place: Any
    held: Any
    held_place: Any
    numbers: Any


class Walk:
    """A search that can be continued. `best` is the last cover found, each cheaper than before."""

    def __init__(self, problem: Problem, seed: int) -> None:
        points, blocks = problem.point_count, problem.blocks
        sides = _side(blocks), _side(blocks.dual)
        counts = np.arange(2 * blocks.sizes.max(initial=0) + 1)
        faults = np.maximum(problem.times - counts, 0)
        quiet = problem.times + int(sides[0].repeats.max(initial=0))
        if problem.cap is not None:
            faults, quiet = faults + np.maximum(counts - problem.cap, 0), len(counts)
        numbers = np.zeros(6, dtype=np.int64)
        numbers[_RANDOM] = seed
        zeros = partial(np.zeros, dtype=np.int64)
        self._state = _State(
            *sides,
            costs=problem.costs.astype(np.int64),
            movable=~(problem.required | problem.forbidden),
            faults=faults,
            quiet=quiet,
            chosen=np.zeros(points, dtype=bool),
            best=np.zeros(points, dtype=bool),
            count=zeros(len(blocks)),
            weight=zeros(len(blocks)) + 1,
            score=zeros(points),
            flipped=zeros(points),
            wrong=zeros(len(blocks)),
            wrong_place=zeros(len(blocks)),
            held=zeros(points),
            held_place=zeros(points),
            numbers=numbers,
        )
        _begin(self._state, problem.required.copy())

    def advance(self, bound: int, work: int) -> Points | None:
        """The cheapest cover below `bound` that so much more work finds, if any."""
        self._state.numbers[_BOUND] = bound
        _walk(self._state, work)
        return self._state.best.copy() if self._state.numbers[_BOUND] < bound else None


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
    """A random number under `limit`, from Knuth's linear congruential generator."""
    s.numbers[_RANDOM] = s.numbers[_RANDOM] * 6364136223846793005 + 1442695040888963407
    return int(((s.numbers[_RANDOM] >> 33) & 0x7FFFFFFF) * limit >> 31)


@inlined
def _enter(s: _State, size: int, items: Any, places: Any, item: int) -> None:
    items[s.numbers[size]], places[item] = item, s.numbers[size]
    s.numbers[size] += 1


@inlined
def _leave(s: _State, size: int, items: Any, places: Any, item: int) -> None:
    s.numbers[size] -= 1
    last = items[s.numbers[size]]
    items[places[item]], places[last] = last, places[item]


@inlined
def _credit(s: _State, block: int, weight: int) -> int:
    """Add a block's part, at this weight, to the scores of its points. Gives the work done."""
    count = s.count[block]
    if count >= s.quiet:
        return 0
    for entry in range(s.blocks.starts[block], s.blocks.starts[block + 1]):
        point = s.blocks.entries[entry]
        after = count + s.blocks.repeats[entry] * (1 - 2 * s.chosen[point])
        s.score[point] += weight * (s.faults[count] - s.faults[np.uint64(after)])
    return int(s.blocks.starts[block + 1] - s.blocks.starts[block])


@inlined
def _flip(s: _State, point: int) -> int:
    """Add or drop a point. Gives the work done."""
    work, sign, score = 1, 1 - 2 * s.chosen[point], s.score[point]
    for entry in range(s.pencils.starts[point], s.pencils.starts[point + 1]):
        block = s.pencils.entries[entry]
        was_wrong = s.faults[s.count[block]] > 0
        work += 1 + _credit(s, block, -s.weight[block])
        s.chosen[point] = sign > 0
        s.count[block] += sign * s.pencils.repeats[entry]
        work += _credit(s, block, s.weight[block])
        s.chosen[point] = sign < 0
        if s.faults[s.count[block]] > 0 and not was_wrong:
            _enter(s, _WRONG, s.wrong, s.wrong_place, block)
        elif s.faults[s.count[block]] == 0 and was_wrong:
            _leave(s, _WRONG, s.wrong, s.wrong_place, block)
    s.chosen[point], s.score[point] = sign > 0, -score
    s.numbers[_COST] += sign * s.costs[point]
    s.numbers[_TIME] += 1
    s.flipped[point] = s.numbers[_TIME]
    if s.movable[point] and sign > 0:
        _enter(s, _HELD, s.held, s.held_place, point)
    elif s.movable[point]:
        _leave(s, _HELD, s.held, s.held_place, point)
    return work


@inlined
def _better(s: _State, point: int, rival: int, tenure: int) -> bool:
    """Not flipped in the last `tenure` flips, then more score for its cost, then older."""
    if rival < 0:
        return True
    recent = s.numbers[_TIME] - tenure
    if s.flipped[point] <= recent and s.flipped[rival] <= recent:
        ours, theirs = (
            s.score[point] * float(s.costs[rival]),
            s.score[rival] * float(s.costs[point]),
        )
        if ours != theirs:
            return bool(ours > theirs)
    return bool(s.flipped[point] < s.flipped[rival])


@inlined
def _to_drop(s: _State) -> int:
    best, held = -1, s.numbers[_HELD]
    for place in range(min(held, _SAMPLE)):
        point = s.held[place if held <= _SAMPLE else _below(s, held)]
        if _better(s, point, best, 1):
            best = point
    return best


@inlined
def _to_mend(s: _State, block: int) -> int:
    """The best point to add to a block that has too few, or to drop from one with too many."""
    count, tenure = s.count[block], 2 + _below(s, 4)
    best, crowded = -1, s.faults[count + 1] > s.faults[count]
    for entry in range(s.blocks.starts[block], s.blocks.starts[block + 1]):
        point: Any = np.int64(s.blocks.entries[entry])
        if s.movable[point] and s.chosen[point] == crowded and _better(s, point, best, tenure):
            best = point
    return best


@compiled_in_place
def _begin(s: _State, chosen: Any) -> None:
    for block in range(len(s.count)):
        _enter(s, _WRONG, s.wrong, s.wrong_place, block)
        _credit(s, block, 1)
    for point in range(len(chosen)):
        if chosen[point]:
            _flip(s, point)


@compiled_in_place
def _walk(s: _State, work: int) -> None:
    while work > 0:
        if s.numbers[_WRONG] == 0 and s.numbers[_COST] < s.numbers[_BOUND]:
            s.numbers[_BOUND] = s.numbers[_COST]
            for point in range(len(s.best)):
                s.best[point] = s.chosen[point]
        if s.numbers[_COST] >= s.numbers[_BOUND]:
            point = _to_drop(s)
            work -= min(s.numbers[_HELD], _SAMPLE)
        else:
            point = _to_mend(s, s.wrong[_below(s, s.numbers[_WRONG])])
        if point < 0:
            return
        mending = s.numbers[_COST] < s.numbers[_BOUND]
        work -= _flip(s, point)
        if mending and (s.numbers[_COST] >= s.numbers[_BOUND] or not s.chosen[point]):
            for place in range(s.numbers[_WRONG]):
                s.weight[s.wrong[place]] += 1
                work -= _credit(s, s.wrong[place], 1)
