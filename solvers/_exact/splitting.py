"""Splitting "is there a cover within the budget?" into cases, by counting and by symmetry.

If any cover fits the budget, then one of the cases holds an image of it under an automorphism.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from math import comb

import numpy as np

from kirkman.designs._incidence import Indices
from kirkman.designs._symmetry.bliss import orbits
from kirkman.solvers._exact.case import Case, Step, propagate, whole
from kirkman.solvers._problem import Problem
from kirkman.solvers._run import Run

MAX_SUBSETS = 20_000
MAX_FILLED_BLOCK = 62

IsEasy = Callable[[Case], bool]


def too_few_pairs(problem: Problem, caps: Indices, budget: int) -> bool:
    """Whether the blocks of a 2-design, within their caps, cannot hold all pairs of a cover.

    A cover of s points fills s·degree places, and has s(s−1)·meetings ordered pairs in blocks.
    A block with t + e points has t(t−1) + e(e + 2t − 1) of them, at most t(t−1) + e(cap + t − 1);
    so the total is greatest when the places beyond t go to the largest caps.
    """
    assert problem.balance is not None and problem.times and problem.unweighted
    degree, meetings = problem.balance
    t = problem.times
    worth = np.sort(np.repeat(caps + t - 1, np.maximum(caps - t, 0)))[::-1]
    most = np.append(0, np.cumsum(worth)) + len(caps) * t * (t - 1)
    sizes = np.arange(budget + 1)
    extra = sizes * degree - t * len(caps)
    fits = (extra >= 0) & (extra < len(most))
    return not (most[extra[fits]] >= (sizes * (sizes - 1) * meetings)[fits]).any()


def spread_caps(problem: Problem, caps: Indices, budget: int) -> Indices:
    """Lower the caps of blocks that cannot be whole, where any two points share just one block.

    Such a block has a point outside the cover, whose other blocks each need points of their own.
    """
    assert problem.balance is not None and problem.times and problem.unweighted
    degree, meetings = problem.balance
    if meetings > 1:
        return caps
    most = max(0, budget - problem.times * (degree - 1))
    return np.where(caps < problem.blocks.sizes, np.minimum(caps, most), caps)


class Splitter:
    """Yields cases, in the order of a certificate and between its steps.

    If `nested`, each group lies within those above it, which a certificate of a count needs.
    """

    def __init__(
        self, run: Run, budget: int, is_easy: IsEasy, most_cases: int, nested: bool = False
    ) -> None:
        self._nested = nested
        self._run, self._problem, self._budget = run, run.problem, budget
        self._is_easy, self._cases_left = is_easy, most_cases
        self._stabilisers: dict[int, Indices] = {}

    def split(self) -> Iterator[Step | Case]:
        case = whole(self._problem)
        if self._is_easy(case):
            yield case
        elif self._problem.counts_pairs(self._budget):
            yield from self._by_fullest_block(case)
        else:
            yield from self._by_orbits(case, self._run.symmetry.generators)

    def _by_fullest_block(self, case: Case) -> Iterator[Step | Case]:
        """Either a block holds as many points as its cap, or its whole orbit gets a lower cap."""
        problem, symmetry = self._problem, self._run.symmetry
        orbit = orbits(symmetry.generators)[problem.point_count :] - problem.point_count
        priority = np.bincount(orbit)[orbit]
        while not too_few_pairs(problem, case.caps, self._budget):
            if ((caps := spread_caps(problem, case.caps, self._budget)) < case.caps).any():
                yield ["spread"]
                case = case._replace(caps=caps)
                continue
            cap = int(caps.max())
            block = int(np.argmax(priority * (caps == cap)))
            members = problem.blocks[block]
            affordable = comb(len(members), cap) <= min(MAX_SUBSETS, self._cases_left)
            if not affordable or len(members) > MAX_FILLED_BLOCK or caps.min() < problem.times:
                yield from self._by_orbits(case, symmetry.generators)
                return
            if block not in self._stabilisers:
                marked = np.arange(len(caps)) == block
                self._stabilisers[block] = symmetry.stabiliser(case.chosen, case.excluded, marked)
            stabiliser = self._stabilisers[block]
            subsets = _subsets_up_to_symmetry(members, cap, stabiliser)
            yield ["fill", block, subsets, *map(self._on_points, (stabiliser, symmetry.generators))]
            for subset in subsets:
                filled = case.fix(subset, set(members.tolist()) - set(subset))
                yield from self._by_orbits(filled, None if len(stabiliser) else stabiliser)
            case = case._replace(caps=caps - (orbit == orbit[block]))
        yield from (["count"], ["closed"])

    def _by_orbits(self, first: Case, group: Indices | None) -> Iterator[Step | Case]:
        """Orbital branching: one point of an orbit is on the rarer side, or none of them is."""
        problem = self._problem
        side = "in" if 2 * self._budget < problem.cost(~problem.forbidden) else "out"
        pending = [(first, group, np.zeros(problem.point_count, dtype=np.intp))]
        while pending:
            self._run.clock.check()
            given, group, colours = pending.pop()
            if (case := propagate(problem, given)) is None:
                yield ["closed"]
                continue
            orbit = []
            symmetric = group is None or len(group) > 0
            if symmetric and self._cases_left > len(pending) and not self._is_easy(case):
                if group is None:
                    group = self._run.symmetry.stabiliser(
                        case.chosen, case.excluded, case.caps, colours
                    )
                orbit = _largest_orbit(group[:, : problem.point_count], case)
            if len(orbit) < 2:
                self._cases_left -= 1
                yield case
                continue
            assert group is not None
            yield ["orbit", orbit[0], side, self._on_points(group)]
            one, none = case.fix(chosen=orbit[:1]), case.fix(excluded=orbit)
            if side == "out":
                one, none = case.fix(excluded=orbit[:1]), case.fix(chosen=orbit)
            finer = colours
            if self._nested:
                in_orbit = np.isin(np.arange(len(colours)), orbit)
                kinds = 8 * colours + 4 * in_orbit + 2 * case.chosen + case.excluded
                finer = np.unique(kinds, return_inverse=True)[1]
            pending += [(none, group, finer), (one, None, finer)]

    def _on_points(self, generators: Indices) -> Indices:
        return generators[:, : self._problem.point_count]


def _largest_orbit(generators: Indices, case: Case) -> list[int]:
    least = orbits(generators)
    largest = np.bincount(least[case.free], minlength=1).argmax()
    return np.flatnonzero((least == largest) & case.free).tolist()


def _subsets_up_to_symmetry(members: Indices, size: int, generators: Indices) -> list[list[int]]:
    """One subset of a block from each orbit of the block's stabiliser."""
    subsets = np.array(list(combinations(range(len(members)), size)))
    subsets = subsets[np.argsort((1 << subsets).sum(axis=1))]
    codes = (1 << subsets).sum(axis=1)
    moves = np.searchsorted(members, generators[:, members])
    images = np.searchsorted(codes, (1 << moves[:, subsets]).sum(axis=2))
    return members[subsets[np.unique(orbits(images))]].tolist()  # type: ignore[no-any-return]
