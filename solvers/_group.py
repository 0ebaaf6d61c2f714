"""The symmetry of a covering problem, found from its blocks."""

import numpy as np

from kirkman.designs._incidence import Indices
from kirkman.designs._symmetry.bliss import MAX_INCIDENCES, LeviGraph, orbits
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
        if len(blocks.members) > MAX_INCIDENCES or problem.has_repeats or largest_cell(problem) < 2:
            return
        self._graph = LeviGraph(blocks)
        colours = point_colours(problem, problem.required, problem.forbidden)
        found = self._graph.generators_within(min(seconds, _MOST_SECONDS), colours)
        if found is not None:
            self.generators = found

    @property
    def on_points(self) -> Indices:
        return self.generators[:, : self._problem.point_count]

    @property
    def largest_orbit(self) -> int:
        return int(np.bincount(orbits(self.on_points)).max(initial=0))

    def stabiliser(self, chosen: Points, excluded: Points, block_colours: Indices) -> Indices:
        """Generators that keep both sets of points and the colours of the blocks."""
        if not len(self.generators):
            return self.generators
        colours = point_colours(self._problem, chosen, excluded)
        return self._graph.generators(colours, block_colours)


def point_colours(problem: Problem, chosen: Points, excluded: Points) -> Indices:
    """Numbers that are equal for points of one cost and one status."""
    return np.asarray(4 * problem.costs + 2 * chosen + excluded)


def largest_cell(problem: Problem) -> int:
    """An upper bound on orbit sizes, by colour refinement: far cheaper than finding the group."""
    blocks, rng = problem.blocks, np.random.default_rng(0)
    colours = point_colours(problem, problem.required, problem.forbidden)
    for side in [blocks, blocks.dual] * _REFINEMENTS:
        cells, numbers = np.unique(colours, return_inverse=True)
        marks = rng.integers(2**30, size=len(cells))[numbers]
        colours = side.counts(marks)
    return int(np.unique(colours, return_counts=True)[1].max(initial=0))
