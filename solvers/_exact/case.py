"""Cases, and what comes of working on one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kirkman.designs._incidence import Indices
from kirkman.solvers._problem import Points, Problem

Step = list[Any]
"""One step of a certificate's case analysis."""


class Case(NamedTuple):
    """The covers that hold `chosen`, miss `excluded` and keep each block within its cap."""

    chosen: Points
    excluded: Points
    caps: Indices

    @property
    def free(self) -> Points:
        return ~(self.chosen | self.excluded)

    def fix(self, chosen: Any = (), excluded: Any = ()) -> "Case":
        """The case with the points of these numbers in, and out."""
        fixed = Case(self.chosen.copy(), self.excluded.copy(), self.caps)
        fixed.chosen[list(chosen)] = True
        fixed.excluded[list(excluded)] = True
        return fixed


class Outcome(NamedTuple):
    """Each cover of the case within the budget is in `covers` or in one of the cases `left`."""

    covers: Sequence[Points] = ()
    left: Sequence[Case] = ()
    log: Indices | None = None
    steps: int = 0


def whole(problem: Problem) -> Case:
    """The case of all covers."""
    return Case(problem.required, problem.forbidden, problem.caps)


def propagate(problem: Problem, case: Case) -> Case | None:
    """Fix what single blocks force, until nothing changes. None if a block cannot be satisfied.

    A block at its cap excludes its other points, and one with no point to spare needs them all.
    """
    blocks = problem.blocks
    while True:
        held, reach = blocks.counts(case.chosen), blocks.counts(~case.excluded)
        clash = (case.chosen & case.excluded).any()
        if clash or (held > case.caps).any() or (reach < problem.times).any():
            return None
        full, tight = held == case.caps, reach == problem.times
        if not ((full | tight) & (held < reach)).any():
            return case
        needed, barred = (case.free & (blocks.dual.counts(rule) > 0) for rule in (tight, full))
        case = Case(case.chosen | needed, case.excluded | barred, case.caps)
