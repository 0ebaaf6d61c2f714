"""Exact covers by Knuth's Algorithm X, with sets of options as the bits of an integer."""

from collections.abc import Iterator

import numpy as np

from kirkman.designs._internal import Incidence
from kirkman.solvers._finding.watch import Undecided, Watch

MAX_BITS = 10**9

_OPTIONS_A_STEP = 1000
_STEPS_A_CHOICE = 20
_STEPS_A_TICK = 50_000


def exact_covers(options: Incidence, steps: int, watch: Watch) -> Iterator[list[int]]:
    """Each choice of blocks that holds every point exactly once.

    Raises Undecided after so many `steps`. One step is a look at the options of one item.
    """
    if options.point_count * len(options) > MAX_BITS:
        raise Undecided
    members = options.lists()
    through = [_mask(options, item) for item in range(options.point_count)]
    every = (1 << len(options)) - 1
    cost, next_tick = 1 + len(options) // _OPTIONS_A_STEP, steps
    chosen: list[int] = []
    # For each choice: the open items, the options that still fit, and those left to try.
    stack = [(list(range(options.point_count)), every, _fewest(through, every))]
    while stack:
        items, fitting, untried = stack.pop()
        if not untried:
            continue
        if (steps := steps - cost * (len(items) + _STEPS_A_CHOICE)) < 0:
            raise Undecided
        if steps < next_tick:
            next_tick = steps - _STEPS_A_TICK
            watch.tick()
        option = untried.bit_length() - 1
        chosen[len(stack) :] = [option]
        stack.append((items, fitting, untried ^ (1 << option)))
        covered = set(members[option])
        for item in covered:
            fitting &= ~through[item]
        if items := [item for item in items if item not in covered]:
            stack.append((items, fitting, _fewest([through[item] for item in items], fitting)))
        else:
            yield chosen.copy()


def any_exact_cover(
    items: int, options: list[list[int]], steps: int, rng: np.random.Generator, watch: Watch
) -> list[int] | None:
    """One exact cover, with the options tried in a random order, or None if there is none."""
    order = rng.permutation(len(options)).tolist()
    shuffled = Incidence.of(items, [options[number] for number in order])
    if not shuffled.degrees.all():
        return None
    cover = next(exact_covers(shuffled, steps, watch), None)
    return None if cover is None else [order[number] for number in cover]


def _mask(options: Incidence, item: int) -> int:
    flags = np.zeros(len(options), dtype=bool)
    flags[options.dual[item]] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _fewest(through: list[int], fitting: int) -> int:
    """The fitting options of the item that has the fewest."""
    best, least = 0, fitting.bit_length() + 1
    for options in through:
        if (count := (options & fitting).bit_count()) < least:
            best, least = options & fitting, count
            if count <= 1:
                break
    return best
