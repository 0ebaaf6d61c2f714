"""Base rounds under a prescribed group, as an exact cover.

The items are the group's orbits on pairs, each to be used at most once, and for each base round
the orbits of its stabiliser on points, each to be used exactly once.
"""

from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kirkman.designs._families.action import Action, generated
from kirkman.designs._incidence import Indices
from kirkman.solvers._finding.groups import random_action
from tools.base_rounds.groups import field_action, random_subgroups
from tools.base_rounds.kernels import MAX_ITEMS, exact_cover, item_sets, list_blocks
from tools.base_rounds.lifts import balanced, lifted
from tools.base_rounds.orbits import BaseRound, Pairs

MAX_LISTED = 200_000
MAX_LIFTS = 1_000
STEPS_PER_DIVE = 100_000_000
STEPS_PER_OPTION = 5_000
STEPS_PER_LISTING = 1_000_000


def attempt(
    points: int,
    block_size: int,
    rounds: int,
    order: int,
    seed: int,
    items: int,
    dives: int,
    lift: bool,
) -> tuple[Action, list[Indices]] | None:
    """Draw a group from `seed` and look for base rounds, if that takes at most `items` items."""
    random = Random(seed)
    action = field_action(points, block_size, order, random) if lift else None
    action = action or random_action(points, block_size, order, random)
    multipliers = generated(action.multiplications(), points)
    # No orbit is longer than the group's order, so this spares working them out.
    if points * (points - 1 + 2 * rounds) > 2 * items * order * len(multipliers):
        return None
    pairs = Pairs(action.translations()[:, multipliers].reshape(-1, points))
    spare = points - 1 - rounds * (block_size - 1)
    if len(pairs.sizes) + points * rounds / pairs.order > items:
        return None
    pool = [BaseRound(subgroup, pairs, block_size) for subgroup in random_subgroups(action, random)]
    bases = _random_bases(pool, rounds, items - len(pairs.sizes), random)
    if not bases:
        return None
    cover = _Cover(bases, spare, random)
    found = cover.lift(_shifts(action, bases), dives) if lift else cover.solve(dives)
    return (action, found) if found else None


def _shifts(action: Action, bases: list[BaseRound]) -> Indices:
    """The symmetries of every base round that commute with the translations."""
    translations = action.translations()
    return np.array(
        [
            shift
            for shift in bases[0].symmetries
            if all((base.symmetries == shift).all(axis=1).any() for base in bases)
            and np.array_equal(shift[translations], translations[:, shift])
        ]
    )


def _random_bases(
    pool: list[BaseRound], rounds: int, items: int, random: Random
) -> list[BaseRound]:
    """Base rounds with `rounds` images and at most `items` point orbits in all, or none."""
    for _ in range(20):
        bases: list[BaseRound] = []
        missing = rounds
        while fitting := [base for base in pool if base.images <= missing]:
            bases += random.choices(fitting, [base.images for base in fitting])
            missing -= bases[-1].images
        if not missing and sum(len(base.stabilisers) for base in bases) <= items:
            hopeless = next((base for base in bases if not base.possible), None)
            if hopeless is None:
                return bases
            pool.remove(hopeless)
    return []


class _Options(NamedTuple):
    """Blocks, each with the number of its base round and its items."""

    blocks: Indices
    bases: Indices
    items: Indices

    def pick(self, which: Indices) -> "_Options":
        return _Options(self.blocks[which], self.bases[which], self.items[which])


def _joined(parts: list[_Options]) -> _Options:
    return _Options(*(np.concatenate(column) for column in zip(*parts, strict=True)))


class _Cover:
    """The exact cover for some base rounds, when each point may miss `spare` others."""

    def __init__(self, bases: list[BaseRound], spare: int, random: Random) -> None:
        # Rounds with the most symmetry come first, so that they win ties for a guess.
        self.bases = bases = sorted(bases, key=lambda base: base.images)
        self.pairs = bases[0].pairs
        self.random = np.random.RandomState(random.getrandbits(32))
        stabilisers = [self.pairs.stabilisers, *(base.stabilisers for base in bases)]
        self.offsets = np.cumsum([len(part) for part in stabilisers])
        self.regular = np.concatenate(stabilisers) == 1
        self.slack = spare * len(self.pairs.orbit) // 2
        self.weights = np.full(len(self.regular), self.slack + 1)
        optional = np.flatnonzero(self.pairs.degrees <= spare)
        self.weights[optional] = self.pairs.sizes[optional]
        self.short = _joined([self._options(n, base.short_blocks) for n, base in enumerate(bases)])
        self.steps = 0

    def solve(self, dives: int) -> list[Indices] | None:
        """Dive again and again: place some blocks at random, then search all that still fit.

        Whenever too many fit, later dives guess one more, in the round that has the most.
        """
        guesses: list[int] = []
        while self.steps < dives * STEPS_PER_DIVE:
            placed = self._cover(self.short, ~self.regular)
            if placed is None:
                return None
            for number in guesses:
                placed = _joined([placed, self._full_blocks(number, self._free(placed), 1)])
            free = self._free(placed)
            if free.sum() > MAX_ITEMS:
                guesses.append(int(np.add.reduceat(free, self.offsets[:-1], dtype=int).argmax()))
                continue
            listed = [self._full_blocks(n, free, MAX_LISTED) for n in range(len(self.bases))]
            if sum(len(part.blocks) for part in listed) >= MAX_LISTED:
                guesses.append(int(np.argmax([len(part.blocks) for part in listed])))
                continue
            fits = np.flatnonzero(free[self.short.items].all(axis=1))
            before = self.steps
            rest = self._cover(_joined([self.short.pick(fits), *listed]), free)
            if rest is not None:
                return self._rounds(_joined([placed, rest]))
            if not guesses and self.steps - before < STEPS_PER_DIVE:
                # Only the short blocks were guessed, and there are few ways to place those.
                self.steps += STEPS_PER_DIVE // 8
        return None

    def lift(self, shifts: Indices, dives: int) -> list[Indices] | None:
        """Place the short blocks at random, find the others up to `shifts`, and lift those."""
        size, wanted = self.bases[0].block_size, ~self.regular
        if not 1 < len(shifts) ** (size - 1) <= MAX_LIFTS:
            return None
        spans = [slice(start, end) for start, end in pairwise(self.offsets)]
        for span in spans:
            # A round with too few orbits for a full block consists of short ones.
            wanted[span] |= span.stop - span.start < size
        for _ in range(dives):
            placed = self._cover(self.short, wanted)
            if placed is None:
                return None
            free = self._free(placed) & self.regular
            leaders = [
                np.unique(base.orbit, return_index=True)[1][free[span]]
                for base, span in zip(self.bases, spans, strict=True)
            ]
            if not any(map(len, leaders)) or any(len(points) % size for points in leaders):
                return None
            blocks = np.concatenate([self.random.permutation(p) for p in leaders]).reshape(-1, size)
            numbers = np.repeat(range(len(leaders)), [len(points) // size for points in leaders])
            free = free[: self.offsets[0]]
            if not balanced(blocks, numbers, self.bases, shifts, free, self.random.randint(2**31)):
                continue
            if (rest := lifted(blocks, self.pairs, shifts, free)) is not None:
                parts = [self._options(n, rest[numbers == n]) for n in range(len(leaders))]
                return self._rounds(_joined([placed, *parts]))
        return None

    def _cover(self, options: _Options, wanted: NDArray[np.bool_]) -> _Options | None:
        options = options.pick(self.random.permutation(len(options.items)))
        involved = wanted.copy()
        involved[options.items] = True
        if involved.sum() > MAX_ITEMS:
            return None
        sets = item_sets((involved.cumsum() - 1)[options.items])
        goal = item_sets(np.flatnonzero(wanted[involved])[None])[0]
        weights = self.weights[involved]
        budget = max(STEPS_PER_DIVE, STEPS_PER_OPTION * len(sets))
        found, taken, steps = exact_cover(sets, goal, weights, self.slack, budget)
        self.steps += steps
        chosen = [(sets == each).all(axis=1).argmax() for each in taken]
        return options.pick(np.array(chosen, dtype=np.intp)) if found else None

    def _free(self, placed: _Options) -> NDArray[np.bool_]:
        return ~np.isin(np.arange(len(self.regular)), placed.items)

    def _full_blocks(self, number: int, free: NDArray[np.bool_], most: int) -> _Options:
        """Up to `most` blocks without symmetry that fit into a base round."""
        base, free = self.bases[number], free & self.regular
        item = base.orbit + self.offsets[number]
        points = self.random.permutation(np.flatnonzero(free[item]))
        points = points[self.random.permutation(len(free))[item[points]].argsort(kind="stable")]
        blocks = np.empty((most, base.block_size), dtype=np.intp)
        count = list_blocks(points, item, self.pairs.orbit, free, blocks)
        self.steps += STEPS_PER_LISTING + 200 * count
        return self._options(number, blocks[:count])

    def _options(self, number: int, blocks: Indices) -> _Options:
        points = self.bases[number].orbit[blocks] + self.offsets[number]
        items = np.hstack([points, self.pairs.within(blocks)])
        return _Options(blocks, np.full(len(blocks), number), items)

    def _rounds(self, chosen: _Options) -> list[Indices]:
        rounds = []
        for number, base in enumerate(self.bases):
            images = base.symmetries[:, chosen.blocks[chosen.bases == number]]
            rounds.append(np.unique(np.sort(images).reshape(-1, base.block_size), axis=0))
        return rounds
