"""The symmetry of a covering problem, found from its blocks."""

from contextlib import suppress

import numpy as np

from kirkman import KirkmanError
from kirkman.designs._internal import MAX_INCIDENCES, Indices, LeviGraph, orbits
from kirkman.solvers._problem import Points, Problem

_MOST_SECONDS = 60
_REFINEMENTS = 4


class Symmetry:
    """Generators that keep blocks, costs and conditions. Each row moves points, then blocks.

    Any subgroup is sound, so a group that is not found within `seconds` is taken as trivial.
    """

    def __init__(self, problem: Problem, seconds: float) -> None:
        self._problem, blocks = problem, problem.blocks
        self.generators = np.empty((0, blocks.point_count + len(blocks)), dtype=np.intp)
        if seconds <= 0 or len(blocks.members) > MAX_INCIDENCES:
            return
        if problem.has_repeats or largest_cell(problem) < 2:
            return
        self._graph = LeviGraph(blocks)
        self._points, self._blocks = point_colours(problem), block_colours(problem)
        with suppress(KirkmanError):
            allowed = min(seconds, _MOST_SECONDS)
            self.generators = self._graph.generators(self._points, self._blocks, allowed)

    @property
    def on_points(self) -> Indices:
        return self.generators[:, : self._problem.point_count]

    @property
    def largest_orbit(self) -> int:
        return int(np.bincount(orbits(self.on_points)).max(initial=0))

    def stabiliser(
        self, chosen: Points, excluded: Points, marks: Indices, colours: Indices | int = 0
    ) -> Indices:
        """Generators that also keep both sets, `marks` on blocks and `colours` on points."""
        if not len(self.generators):
            return self.generators
        points = 4 * (self._points + len(chosen) * colours) + 2 * chosen + excluded
        return self._graph.generators(points, self._blocks + len(self._blocks) * marks)


def point_colours(problem: Problem) -> Indices:
    """Numbers below that of the points, equal for points of one cost and one condition."""
    kinds = 4 * problem.costs + 2 * problem.required + problem.forbidden
    return np.unique(kinds, return_inverse=True)[1]


def block_colours(problem: Problem) -> Indices:
    """Numbers below that of the blocks, equal for blocks of one need and one cap."""
    bounds = problem.needs + (problem.needs.max(initial=0) + 1) * problem.caps
    return np.unique(bounds, return_inverse=True)[1]


def largest_cell(problem: Problem) -> int:
    """An upper bound on orbit sizes, by colour refinement: far cheaper than finding the group."""
    blocks, rng = problem.blocks, np.random.default_rng(0)
    colours = point_colours(problem)
    for side in [blocks, blocks.dual] * _REFINEMENTS:
        cells, numbers = np.unique(colours, return_inverse=True)
        marks = rng.integers(2**30, size=len(cells))[numbers]
        colours = side.counts(marks)
    return int(np.unique(colours, return_counts=True)[1].max(initial=0))
