"""Cuts from symmetry: a sum over a regular part of the problem, bounded below, with all its images.

A sum is whole, so its least value in the relaxation may be rounded up, and a small tree often
shows more. On covering designs this gives Schönheim's inequalities, with the true covering numbers
of the smaller designs in them; on codes it gives van Wee's. Any sum is sound: the ones tried here
are guesses, made from the blocks alone.
"""

import math
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

import numpy as np

from kirkman.designs._incidence import Incidence, Indices
from kirkman.designs._symmetry.bliss import orbits
from kirkman.solvers._exact.case import Row, Step, whole
from kirkman.solvers._exact.linear.relaxed import Relaxed
from kirkman.solvers._exact.linear.rows import rows_of
from kirkman.solvers._exact.linear.tree import Setting, Tree
from kirkman.solvers._problem import Problem

# Efforts count cells of tableaux, of which some thousand million are updated in a second.
EFFORT = 10_000_000_000
EFFORT_PER_TREE = 500_000_000
MOST_ENTRIES = 400_000

_STARTS = 2
_DIVISORS = 3


class Sum(NamedTuple):
    """The coefficients of a sum in `images[0]`, then its other images. No cover is below `least`.

    Unless the relaxation implies that, `rows` say so, and `steps` add them to the case.
    """

    images: Indices
    least: int
    rows: tuple[Row, ...]
    steps: list[Step]


def at_least(coefficients: Indices, least: int) -> Row:
    points = np.flatnonzero(coefficients)
    return Row(tuple(points.tolist()), tuple(coefficients[points].tolist()), least)


def at_most(coefficients: Indices, most: int) -> Row:
    return at_least(-coefficients, -most)


def either(images: Indices, least: int, generators: Indices) -> tuple[Step, Row, tuple[Row, ...]]:
    """The step by which either a sum is below `least` or none of its images is, and their rows."""
    rows = tuple(at_least(image, least) for image in images)
    return ["row", *rows[0], generators], at_most(images[0], least - 1), rows


class Cutter:
    """Bounds sums, the smaller first, so that each can build on those before."""

    def __init__(self, setting: Setting, generators: Indices, check: Callable[[], None]) -> None:
        """Each of the `generators` moves the points, and after them the blocks."""
        self._setting, self._check, self._generators = setting, check, generators
        self._on_points = generators[:, : setting.problem.point_count]
        self._case = whole(setting.problem)
        self._effort_left, self._entries_left = EFFORT, MOST_ENTRIES

    def sums(self) -> Iterator[Sum | None]:
        """The sums, and None after each short piece of work."""
        problem = self._setting.problem
        seen: set[bytes] = set()
        most = 2 * max(problem.point_count, len(problem.blocks))
        for coefficients in _candidates(problem, self._generators):
            yield None
            if self._effort_left < 0:
                return
            if coefficients.tobytes() in seen or (coefficients == problem.costs).all():
                continue
            size = int(np.count_nonzero(coefficients))
            images = _images(coefficients, self._on_points, min(most, self._entries_left // size))
            if images is not None:
                seen.update(image.tobytes() for image in images)
                found = yield from self._bounded(images)
                self._case = self._case._replace(rows=self._case.rows + found.rows)
                self._entries_left -= size * len(found.rows)
                yield found

    def _bounded(self, images: Indices) -> Generator[None, None, Sum]:
        """Refute one ceiling on the sum after another, from the relaxation's value up."""
        case, total = self._case, int(images[0].sum())
        relaxed = Relaxed(rows_of(self._setting.problem, case), images[0], total, self._check)
        value = relaxed.solve(None, case.chosen, case.excluded).bound * relaxed.unit
        self._effort_left -= relaxed.effort
        first = least = max(0, math.floor(value + 0.01))
        proof: list[Step] = []
        while least <= total and (tree := (yield from self._refuted(images[0], least))):
            least, proof = least + 1, tree.steps
        if least == first:
            return Sum(images, least, (), [])
        step, _, rows = either(images, least, self._on_points)
        return Sum(images, least, rows, [step, *proof])

    def _refuted(self, coefficients: Indices, most: int) -> Generator[None, None, Tree | None]:
        """A small tree that shows the sum to be above `most`, if there is one."""
        case = self._case._replace(rows=(*self._case.rows, at_most(coefficients, most)))
        tree = Tree(self._setting, case, None, self._check)
        while tree.stack and not tree.covers and tree.relaxed.effort < EFFORT_PER_TREE:
            yield None
            tree.advance()
        self._effort_left -= tree.relaxed.effort
        return None if tree.stack or tree.covers else tree


def _candidates(problem: Problem, generators: Indices) -> Iterator[Indices]:
    """Sums of some blocks, divided and rounded up: the blocks of a cluster, or through a point."""
    count, blocks = problem.point_count, problem.blocks
    orbit = orbits(generators)
    loads = [blocks.meetings(point) for point in _of_largest_orbits(orbit[:count])]
    for block in _of_largest_orbits(orbit[count:] - count):
        loads += _clusters(blocks, block)
    for load in sorted(loads, key=np.count_nonzero):
        for divisor in np.unique(load[load > 0])[::-1][:_DIVISORS]:
            yield -(-load // divisor)


def _of_largest_orbits(orbit: Indices) -> list[int]:
    least, sizes = np.unique(orbit, return_counts=True)
    return [int(least[place]) for place in np.argsort(-sizes, kind="stable")[:_STARTS]]


def _clusters(blocks: Incidence, block: int) -> Iterator[Indices]:
    """Grow a union of blocks, always by the fewest points. Where that gets harder is a cluster.

    Each is given as the number of its blocks through each point.
    """
    inside, last = np.zeros(blocks.point_count, dtype=bool), blocks.point_count
    while True:
        inside[blocks[block]] = True
        outside = blocks.counts(~inside)
        if not outside.any():
            return
        block = int(np.where(outside > 0, outside, outside.max() + 1).argmin())
        if outside[block] > last:
            yield blocks.dual.counts(outside == 0)
        last = outside[block]


def _images(coefficients: Indices, generators: Indices, most: int) -> Indices | None:
    """The images of a sum in the order of a certificate, or None if there are too many."""
    inverses = np.argsort(generators, axis=1)
    queue, seen = [coefficients], {coefficients.tobytes()}
    for known in queue:
        for image in known[inverses]:
            if (key := image.tobytes()) not in seen:
                seen.add(key)
                queue.append(image)
        if len(queue) > most:
            return None
    return np.array(queue)
