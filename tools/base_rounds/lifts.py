"""Blocks found in two steps, when a group K of shifts fixes every round.

Up to shifts, the orbits of pairs fall into classes of about |K|. Annealing soon finds blocks that
meet each class the right number of times. A small exact cover then tries to shift their points
so that each orbit occurs once. This reaches sizes where one exact cover for the whole is too large.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from kirkman._compiling import compiled, inlined
from kirkman.designs._incidence import Indices
from tools.base_rounds.kernels import MAX_ITEMS, exact_cover, item_sets
from tools.base_rounds.orbits import BaseRound, Pairs

SWAPS = 3_000_000
STEPS = 100_000_000
UPHILL = 0.06


def balanced(
    blocks: Indices,
    numbers: Indices,
    bases: list[BaseRound],
    shifts: Indices,
    free: NDArray[np.bool_],
    seed: int,
) -> bool:
    """Rearrange `blocks` until each class of pairs occurs once for each of its `free` orbits.

    Block i lies in `bases[numbers[i]]`, and each round keeps the orbits of points that it has.
    """
    orbit = bases[0].pairs.orbit
    # A class goes by its least orbit. Class −1 holds the pairs that are shifts of one point.
    classes = orbit[:, shifts].min(axis=1)
    class_of = np.empty(len(free), np.intp)
    class_of[orbit[orbit >= 0]] = classes[orbit >= 0]
    room = np.bincount(class_of[free & (class_of >= 0)], minlength=len(free) + 1)
    if room.sum() != blocks.size * (blocks.shape[1] - 1) // 2:
        return False
    most = max(len(bases[number].symmetries) for number in numbers)
    symmetries = np.array([np.resize(base.symmetries, (most, len(orbit))) for base in bases])
    return _anneal(blocks, numbers, symmetries, classes, room, seed)


def lifted(
    blocks: Indices, pairs: Pairs, shifts: Indices, free: NDArray[np.bool_]
) -> Indices | None:
    """Shift the points of each block so that no orbit of pairs occurs twice."""
    count, size = blocks.shape
    choices = np.array(list(product([0], *[range(len(shifts))] * (size - 1))))
    options = shifts[choices, blocks[:, None]].reshape(-1, size)
    orbits = pairs.within(options)
    fits = free[orbits].all(axis=1) & np.diff(np.sort(orbits)).all(axis=1)
    rows = np.arange(count).repeat(len(choices))
    used, items = np.unique(np.column_stack([rows, count + orbits])[fits], return_inverse=True)
    if not fits.reshape(count, -1).any(axis=1).all() or len(used) > MAX_ITEMS:
        return None
    sets = item_sets(items.reshape(-1, 1 + orbits.shape[1]))
    wanted = item_sets(np.arange(len(used))[None])[0]
    found, taken, _ = exact_cover(sets, wanted, np.ones(len(used), np.intp), 0, STEPS)
    chosen = sorted((sets == each).all(axis=1).argmax() for each in taken)
    return options[fits][chosen] if found else None


@compiled
def _anneal(
    blocks: Indices,
    numbers: Indices,
    symmetries: Indices,
    classes: Indices,
    room: Indices,
    seed: int,
) -> bool:
    """Swap two points of a round, moving each by a symmetry, to cut the squared excesses."""
    np.random.seed(seed)
    count, size = blocks.shape
    excess = -room
    for block in blocks:
        for seat in range(size):
            for other in range(seat):
                excess[classes[block[seat], block[other]]] += 1
    cost = (excess * excess).sum()
    for _ in range(SWAPS):
        if cost == 0:
            break
        a, i = divmod(np.random.randint(count * size), size)
        b, j = divmod(np.random.randint(count * size), size)
        if numbers[a] == numbers[b]:
            x, y = blocks[a, i], blocks[b, j]
            g, h = divmod(np.random.randint(symmetries.shape[1] ** 2), symmetries.shape[1])
            change = _seat(blocks, a, i, symmetries[numbers[a], g, y], classes, excess)
            change += _seat(blocks, b, j, symmetries[numbers[a], h, x], classes, excess)
            if change <= 0 or np.random.random() < UPHILL ** (change // 2):
                cost += change
            else:
                _seat(blocks, a, i, x, classes, excess)
                _seat(blocks, b, j, y, classes, excess)
    return bool(cost == 0)


@inlined
def _seat(
    blocks: Indices, row: int, seat: int, point: int, classes: Indices, excess: Indices
) -> int:
    """Put `point` in a seat, and return the change in the sum of the squared excesses."""
    change = 0
    for other in range(blocks.shape[1]):
        if other != seat:
            lost = classes[blocks[row, seat], blocks[row, other]]
            gained = classes[point, blocks[row, other]]
            excess[lost] -= 1
            change += 2 * (excess[gained] - excess[lost])
            excess[gained] += 1
    blocks[row, seat] = point
    return change
