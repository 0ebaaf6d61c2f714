"""Designs with a prescribed group, by the method of Kramer and Mesner (1976).

Such a design is a union of orbits of blocks. It holds all sets in an orbit of t-sets equally
often, so there is one equation for each such orbit.
"""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from math import comb

import numpy as np

from kirkman.designs import Design
from kirkman.designs._internal import Indices, Parameters, generated
from kirkman.solvers._finding.candidates import Candidates, Orbits
from kirkman.solvers._finding.equations import Equations, side_by_side, solutions
from kirkman.solvers._finding.subsets import ListedGroup, SubsetOrbits, orbit_of
from kirkman.solvers._finding.watch import Undecided, Watch

MAX_ORBITS = 150_000
MAX_ENTRIES = 4_000_000

_SUBGROUPS_DRAWN = 12


def most_orbits(wanted: Parameters) -> int:
    """How many orbits of blocks one model may have."""
    return min(MAX_ORBITS, MAX_ENTRIES // comb(wanted.k, wanted.t))


def base_blocks(
    candidates: Candidates, orbits: Orbits, effort: float, seed: int, watch: Watch, every: bool
) -> Generator[Indices]:
    """Blocks whose orbits make up a design: one such list, or `every` one.

    It ends without Undecided only if it has had all orbits to choose from, and left no choice out.
    """
    t_sets = candidates.t_sets
    sums = np.full(len(t_sets), candidates.wanted.lam)
    equations = Equations(*t_sets.matrix(orbits.blocks, orbits.sizes), sums)
    with closing(solutions(equations, effort, seed, watch, every=every)) as found:
        yield from (orbits.blocks[columns] for columns in found)
    if not orbits.complete:
        raise Undecided


def developed(base: Indices, generators: Indices) -> Design:
    """The orbits of some blocks."""
    blocks = sorted(image for block in base for image in orbit_of(block, generators))
    return Design(blocks, points=range(generators.shape[1]))


def with_invariant_rounds(
    candidates: Candidates, orbits: Orbits, effort: float, rng: np.random.Generator, watch: Watch
) -> Design | None:
    """A design whose rounds the group permutes, if one guess at their stabilisers gives one.

    A base round is a union of orbits of its stabiliser. It adds an equation for each orbit of that
    subgroup on points, since it must hold each point once.
    """
    group, wanted, t_sets = candidates.group, candidates.wanted, candidates.t_sets
    if group is None or not len(orbits.blocks):
        return None
    stabilisers = _stabilisers(group, wanted.r, rng)
    options: list[Indices] = []
    parts, sums = [], [wanted.lam] * len(t_sets)
    for stabiliser in stabilisers:
        index, first = len(group) // len(stabiliser), sum(map(len, options))
        images = _some_images(orbits.blocks, group, most_orbits(wanted) // len(stabilisers), rng)
        blocks, sizes = stabiliser.representatives(images)
        blocks, distinct = np.unique(blocks, axis=0, return_index=True)
        sizes, points = sizes[distinct], SubsetOrbits(stabiliser.elements, 1, watch.tick)
        fits = points.fit(blocks, sizes, 1) & t_sets.fit(blocks, index * sizes, wanted.lam)
        blocks, sizes = blocks[fits], sizes[fits]
        rows, columns, values = t_sets.matrix(blocks, index * sizes)
        parts.append((rows, columns + first, values))
        rows, columns, values = points.matrix(blocks, sizes)
        parts.append((rows + len(sums), columns + first, values))
        options.append(blocks)
        sums += [1] * len(points)
    equations = side_by_side(parts, np.array(sums))
    with closing(solutions(equations, effort, int(rng.integers(2**31)), watch)) as found:
        if (taken := next(found, None)) is None:
            return None
    owners = np.repeat(np.arange(len(options)), [len(blocks) for blocks in options])[taken]
    chosen, rounds = np.concatenate(options)[taken], []
    for number, stabiliser in enumerate(stabilisers):
        base = developed(chosen[owners == number], stabiliser.elements).blocks
        images = np.sort(group.elements[:, np.array(base)]).tolist()
        counts = Counter(tuple(sorted(map(tuple, image))) for image in images)
        rounds += [image for image, n in counts.items() for _ in range(n // len(stabiliser))]
    return Design(rounds=rounds, points=range(wanted.v))


def _stabilisers(group: ListedGroup, rounds: int, rng: np.random.Generator) -> list[ListedGroup]:
    """Random subgroups whose indices add up to the number of rounds, the smaller the likelier."""
    points = group.elements.shape[1]
    pool = [group.elements, group.elements[:1]]
    for count in rng.integers(1, 3, _SUBGROUPS_DRAWN):
        pool.append(generated(list(rng.choice(group.elements, count)), points))
    chosen = []
    while rounds:
        indices = np.array([len(group) // len(subgroup) for subgroup in pool])
        weights = np.where(indices <= rounds, indices**2, 0)
        number = rng.choice(len(pool), p=weights / weights.sum())
        chosen.append(ListedGroup(pool[number]))
        rounds -= int(indices[number])
    return chosen


def _some_images(
    blocks: Indices, group: ListedGroup, most: int, rng: np.random.Generator
) -> Indices:
    """Images of the blocks: all of them if they are few, else a sample."""
    most = min(most, MAX_ENTRIES // len(group), 4 * max(len(blocks), 1000))
    count = len(blocks) * len(group)
    block, element = np.divmod(rng.choice(count, min(count, most), replace=False), len(group))
    return group.elements[element[:, None], blocks[block]]
