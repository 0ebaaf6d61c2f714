"""The compiled loops of the starter search. A set of items is a pair of 64-bit words."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from kirkman._compiling import compiled, inlined
from kirkman.designs._incidence import Indices

MAX_ITEMS = 128
Words = NDArray[np.int64]


@compiled
def list_blocks(
    points: Indices, point_item: Indices, pair_item: Indices, free: NDArray[np.bool_], out: Indices
) -> int:
    """Fill `out` with blocks whose points and pairs are distinct free items; return how many.

    `points` is sorted by item. A block starts at the first point of an item, which leaves one
    block from each orbit of the round's stabiliser.
    """
    free = free.copy()
    size = out.shape[1]
    block = np.empty(size, np.intp)
    choices = np.empty((size, len(points)), np.intp)
    ends, cursors = np.zeros(size, np.intp), np.zeros(size, np.intp)
    choices[0], ends[0] = points, len(points)
    depth = count = 0
    while depth >= 0 and count < len(out):
        at = cursors[depth]
        if at + size - depth > ends[depth]:
            depth -= 1
            for place in range(depth):
                free[pair_item[block[place], block[depth]]] = True
            continue
        cursors[depth] += 1
        point = block[depth] = choices[depth, at]
        if depth == 0 and at > 0 and point_item[point] == point_item[points[at - 1]]:
            continue
        taken = 0
        while taken < depth and free[pair_item[block[taken], point]]:
            free[pair_item[block[taken], point]] = False
            taken += 1
        if taken == depth < size - 1:
            kept = 0
            for later in range(at + 1, ends[depth]):
                other = choices[depth + 1, kept] = choices[depth, later]
                kept += free[pair_item[point, other]] and point_item[other] != point_item[point]
            depth += 1
            ends[depth], cursors[depth] = kept, 0
            continue
        if taken == depth:
            out[count] = block
            count += 1
        for place in range(taken):
            free[pair_item[block[place], point]] = True
    return count


@compiled
def repeat_free(
    blocks: Indices,
    symmetries: Indices,
    points: tuple[Indices, Indices],
    pairs: tuple[Indices, Indices],
) -> NDArray[np.bool_]:
    """Which blocks have images that cover each orbit of points or pairs at most once.

    `points` and `pairs` give each one's orbit, and the order s of each orbit's stabilisers. A
    block that t of the `symmetries` fix covers an orbit once if it holds t / s of its members.
    """
    (point_orbit, point_order), (pair_orbit, pair_order) = points, pairs
    verdicts = np.zeros(len(blocks), np.bool_)
    tally = np.zeros(len(pair_order) + len(point_order), np.intp)
    inside = np.zeros(len(point_orbit), np.bool_)
    for row, block in enumerate(blocks):
        tally[:], inside[:] = 0, False
        for seat, point in enumerate(block):
            inside[point] = True
            tally[len(pair_order) + point_orbit[point]] += point_order[point_orbit[point]]
            for other in block[:seat]:
                tally[pair_orbit[point, other]] += pair_order[pair_orbit[point, other]]
        implied, uneven = tally.max(), 0
        for total in tally:
            uneven += int(0 < total < implied)
        if not uneven:
            for symmetry in symmetries:
                place = 0
                while place < len(block) and inside[symmetry[block[place]]]:
                    place += 1
                implied -= place == len(block)
            verdicts[row] = implied == 0
    return verdicts


@compiled
def item_sets(items: Indices) -> Words:
    """Each row of items as two words."""
    sets = np.zeros((len(items), 2), np.int64)
    for row in range(len(items)):
        for item in items[row]:
            sets[row, item >> 6] |= 1 << (item & 63)
    return sets


@compiled
def exact_cover(
    options: Words, wanted: Words, weights: Indices, slack: int, budget: int
) -> tuple[bool, Words, int]:
    """Choose disjoint options that leave out at most `slack` of the weight of the wanted items.

    The search ends when no item heavier than `slack` is left. Returns whether it got there, the
    options chosen and the steps taken, which pass `budget` only if it gave up.
    """
    # A level's options are pool[starts[d] : starts[d + 1]]. Its part of `holders` has a bitset
    # of those options for each item, and its cursor runs over those with the branch item.
    pool = np.empty((len(options) * MAX_ITEMS // 2 + 1, 2), np.int64)
    holders = np.empty(2 * len(pool) + MAX_ITEMS**2, np.int64)
    clashes = np.empty(len(options) // 64 + 1, np.int64)
    starts = np.zeros(MAX_ITEMS + 2, np.intp)
    cursors, branches, counts = starts.copy(), starts.copy(), starts.copy()
    left, chosen = np.zeros((MAX_ITEMS + 1, 2), np.int64), np.zeros((MAX_ITEMS, 2), np.int64)
    heavy = item_sets(np.flatnonzero(weights > slack).reshape(1, -1))[0]
    pool[: len(options)], left[0], starts[1] = options, wanted, len(options)
    depth = steps = 0
    while steps <= budget:
        low, high = left[depth, 0], left[depth, 1]
        if (low & heavy[0]) | (high & heavy[1]) == 0:
            return True, chosen[:depth], steps
        first, last = starts[depth], starts[depth + 1]
        cursors[depth] = last
        spare = _spare(pool, first, last, low, high, weights, slack)
        if spare >= 0:
            _index(pool, first, last, holders, 2 * first + MAX_ITEMS * depth, counts)
            cursors[depth], branches[depth] = first, _scarcest(low, high, counts, weights, spare)
            steps += 30 * (last - first) + 200
        while not _advance(pool, cursors, depth, starts[depth + 1], branches[depth]):
            depth -= 1
            if depth < 0:
                return False, chosen[:0], steps
        first, last = starts[depth], starts[depth + 1]
        low, high = pool[cursors[depth] - 1, 0], pool[cursors[depth] - 1, 1]
        chosen[depth, 0], chosen[depth, 1] = low, high
        left[depth + 1, 0], left[depth + 1, 1] = left[depth, 0] & ~low, left[depth, 1] & ~high
        table = 2 * first + MAX_ITEMS * depth
        starts[depth + 2] = _append_disjoint(pool, first, last, low, high, holders, table, clashes)
        steps += (last - first) // 16 + 3 * (starts[depth + 2] - last) + 60
        depth += 1
    return False, chosen[:0], steps


@inlined
def _spare(
    pool: Words, first: int, last: int, low: int, high: int, weights: Indices, slack: int
) -> int:
    """The slack that remains after the items which no option holds; negative at a dead end."""
    for at in range(np.uint64(first), np.uint64(last)):
        low &= ~pool[at, 0]
        high &= ~pool[at, 1]
    for offset, word in ((0, low), (64, high)):
        while word and slack >= 0:
            slack -= weights[offset + trailing_zeros(word)]
            word &= word - 1
    return slack


@inlined
def _index(pool: Words, first: int, last: int, holders: Words, table: int, counts: Indices) -> None:
    """Note which options hold each item, and how many."""
    width = (last - first + 63) >> 6
    counts[:] = 0
    for at in range(np.uint64(table), np.uint64(table + MAX_ITEMS * width)):
        holders[at] = 0
    for option in range(last - first):
        for half in range(2):
            word = pool[np.uint64(first + option), half]
            while word:
                item = 64 * half + trailing_zeros(word)
                counts[np.uint64(item)] += 1
                holders[np.uint64(table + item * width + (option >> 6))] |= 1 << (option & 63)
                word &= word - 1


@inlined
def _scarcest(low: int, high: int, counts: Indices, weights: Indices, spare: int) -> int:
    """The wanted item with the fewest options, among those too heavy to leave out."""
    best = -1
    for offset, word in ((0, low), (64, high)):
        while word:
            item = offset + trailing_zeros(word)
            if counts[item] and weights[item] > spare and (best < 0 or counts[item] < counts[best]):
                best = item
            word &= word - 1
    return best


@inlined
def _advance(pool: Words, cursors: Indices, depth: int, last: int, item: int) -> bool:
    """Move a level's cursor just past its next option that holds `item`, if there is one."""
    for at in range(cursors[depth], last):
        if pool[np.uint64(at), item >> 6] >> (item & 63) & 1:
            cursors[depth] = at + 1
            return True
    return False


@inlined
def _append_disjoint(
    pool: Words,
    first: int,
    last: int,
    low: int,
    high: int,
    holders: Words,
    table: int,
    clashes: Words,
) -> int:
    """Copy the options that hold none of the items in `low` and `high`; return where they end."""
    width = (last - first + 63) >> 6
    for at in range(np.uint64(width)):
        clashes[at] = 0
    clashes[width - 1] = -2 << ((last - first - 1) & 63)
    for offset, word in ((0, low), (64, high)):
        while word:
            row = np.uint64(table + (offset + trailing_zeros(word)) * width)
            for at in range(np.uint64(width)):
                clashes[at] |= holders[row + at]
            word &= word - 1
    end = last
    for column in range(width):
        word = ~clashes[column]
        while word:
            option = first + 64 * column + trailing_zeros(word)
            pool[end, 0], pool[end, 1] = pool[option, 0], pool[option, 1]
            end += 1
            word &= word - 1
    return end
