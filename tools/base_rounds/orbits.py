"""Orbits of pairs and points, and the blocks that a symmetry of their round fixes."""

from functools import cache, cached_property
from itertools import combinations

import numpy as np

from kirkman.designs._families.action import generated
from kirkman.designs._families.algebra import divisors
from kirkman.designs._incidence import Indices
from tools.base_rounds.kernels import repeat_free


class Pairs:
    """The orbits of a group on pairs: `orbit[a, b]`, with each orbit's size and stabiliser."""

    def __init__(self, group: Indices) -> None:
        self.order, points = group.shape
        self.orbit = np.full((points, points), -1)
        count = 0
        for a in np.unique(group.min(axis=0)):
            for b in range(points):
                if a != b and self.orbit[a, b] < 0:
                    self.orbit[group[:, a], group[:, b]] = count
                    self.orbit[group[:, b], group[:, a]] = count
                    count += 1
        self.sizes = np.bincount(self.orbit[self.orbit >= 0]) // 2
        self.stabilisers = self.order // self.sizes
        # The most pairs of each orbit that pass through one point.
        rows = self.orbit[np.unique(group.min(axis=0))]
        self.degrees = np.max([np.bincount(r[r >= 0], minlength=count) for r in rows], axis=0)

    def within(self, blocks: Indices) -> Indices:
        """The orbit of each pair of each block."""
        first, second = np.triu_indices(blocks.shape[1], 1)
        return self.orbit[blocks[:, first], blocks[:, second]]


class BaseRound:
    """A round still to be found, which the subgroup `symmetries` must fix."""

    def __init__(self, symmetries: Indices, pairs: Pairs, block_size: int) -> None:
        self.symmetries, self.pairs, self.block_size = symmetries, pairs, block_size
        self.images = pairs.order // len(symmetries)
        self.orbit = np.unique(symmetries.min(axis=0), return_inverse=True)[1]
        self.stabilisers = len(symmetries) // np.bincount(self.orbit)

    @cached_property
    def short_blocks(self) -> Indices:
        """The blocks with a symmetry whose images repeat no pair, nor a point in this round."""
        subgroups = _prime_classes(self.symmetries, self.block_size)
        unions = [_unions_of_cycles(powers, self.block_size) for powers in subgroups]
        blocks = np.vstack([np.empty((0, self.block_size), dtype=np.intp), *unions])
        points, pairs = (self.orbit, self.stabilisers), (self.pairs.orbit, self.pairs.stabilisers)
        blocks = blocks[repeat_free(blocks, self.symmetries, points, pairs)]
        items = np.hstack([self.orbit[blocks], self.pairs.within(blocks) + len(self.stabilisers)])
        return blocks[np.unique(np.sort(items), axis=0, return_index=True)[1]]

    @cached_property
    def possible(self) -> bool:
        """False if a point with a symmetry lies in no short block, or the rest cannot fill up."""
        reached = np.isin(np.arange(len(self.stabilisers)), self.orbit[self.short_blocks])
        divisible = reached.any() or len(reached) % self.block_size == 0
        return bool(divisible and reached[self.stabilisers > 1].all())


def _prime_classes(group: Indices, most: int) -> list[Indices]:
    """One subgroup from each conjugacy class of prime order, as its powers.

    Orders above `most` count only for elements that fix that many points.
    """
    classes, seen = [], set()
    # Elements are told apart by a weighted sum; a rare tie only hides some blocks.
    weights = np.random.RandomState(0).randint(1 << 40, size=(int(group.shape[1]),))
    moved_weights = weights[group]
    fixes = (group == group[0]).sum(axis=1)
    for prime in (d for d in divisors(len(group)) if len(divisors(d)) == 2):
        elements = power = group[1:][(fixes[1:] >= most) | (prime <= most)]
        rows = np.arange(len(elements))[:, None]
        for _ in range(prime - 1 if len(elements) else 0):
            power = elements[rows, power]
        for element in elements[(power == group[0]).all(axis=1)]:
            if element @ weights not in seen:
                classes.append(generated([element], len(element)))
                for each in classes[-1][1:]:
                    seen.update((moved_weights * group[:, each]).sum(axis=1).tolist())
    return classes


def _unions_of_cycles(powers: Indices, size: int) -> Indices:
    """The sets of `size` points that a group of prime order fixes."""
    points = powers[0]
    fixed = points[powers[1] == points]
    cycles = powers.T[(powers.min(axis=0) == points) & (powers[1] != points)]
    unions = []
    for count in range(size // len(powers) + 1):
        still = fixed[_subsets(len(fixed), size - count * len(powers))]
        chosen = _subsets(len(cycles), count)
        moved = cycles[chosen].reshape(len(chosen), count * len(powers))
        unions.append(np.hstack([still.repeat(len(moved), 0), np.tile(moved, (len(still), 1))]))
    return np.vstack(unions)


@cache
def _subsets(count: int, size: int) -> Indices:
    subsets = list(combinations(range(count), size))
    return np.array(subsets, dtype=np.intp).reshape(len(subsets), size)
