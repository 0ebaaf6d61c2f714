"""What the methods share during one call: the clock, the best cover and the best bound."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import Any

from kirkman import Progress, Reporter
from kirkman._internal import Clock, whole_number
from kirkman.solvers._certificates.parts import Parts
from kirkman.solvers._group import Symmetry
from kirkman.solvers._problem import Points, Problem

Argument = Callable[[], dict[str, Any]] | Parts
"""The part of a certificate that proves a bound: made on demand, or a case analysis on disk."""


def core_count() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Run:
    """The minimum lies from `lower` to `upper`. Until a cover is found, `upper` is out of reach.

    `argument` is a checkable proof of the bound `argued`, which may lag behind `lower`.
    """

    def __init__(
        self, problem: Problem, clock: Clock, seed: int, progress: Reporter | None
    ) -> None:
        self.problem, self.clock, self._progress = problem, clock, progress
        self.seed = whole_number("the seed", seed, 0, 2**63 - 1)
        self.best: Points | None = None
        self.upper = problem.cost(~problem.forbidden) + 1
        self.lower = self.argued = problem.cost(problem.required)
        self.reason = "the points that are fixed" if self.lower else "no cost is negative"
        self.by_theorem = False
        self.argument: Argument = lambda: {"kind": "counting", "denominator": 1, "weights": []}
        # Points that are forbidden, or are only in covers that cost more than the best so far.
        self.too_expensive = problem.forbidden.copy()
        # The caller may set these: a cost that is good enough, and a cover to improve on.
        self.target = -1
        self.start: Points | None = None
        # A checkpoint sets these: how to save the run, and whether it had got as far as cases.
        self.save_if_due: Callable[[], None] = lambda: None
        self.resumed = False

    @property
    def settled(self) -> bool:
        return self.lower >= self.upper

    @property
    def on_target(self) -> bool:
        return self.best is not None and self.upper <= self.target

    @property
    def finished(self) -> bool:
        """Whether the cover is as good as it can be, or as it need be."""
        return self.settled or self.on_target

    @cached_property
    def symmetry(self) -> Symmetry:
        return Symmetry(self.problem, self.clock.left / 4)

    def offer(self, chosen: Points) -> bool:
        """Keep a cover if it is the cheapest so far."""
        if not self.problem.is_cover(chosen):
            raise AssertionError("a method returned a set that is no cover")
        if (cost := self.problem.cost(chosen)) >= self.upper:
            return False
        if cost < self.lower:
            raise AssertionError(f"a cover of cost {cost} contradicts the bound by {self.reason}")
        self.best, self.upper = chosen.copy(), cost
        return True

    def prove(
        self, bound: int, reason: str, argument: Argument | None = None, by_theorem: bool = False
    ) -> None:
        """Record that no cover costs less than `bound`."""
        if type(bound) is not int:
            raise AssertionError(f"the bound by {reason} is not exact: {bound!r}")
        if self.best is not None and bound > self.upper:
            raise AssertionError(f"a cover of cost {self.upper} contradicts the bound by {reason}")
        if argument is not None and bound > self.argued:
            superseded, self.argued, self.argument = self.argument, bound, argument
            if isinstance(superseded, Parts):
                superseded.discard()
        if bound > self.lower:
            self.lower, self.reason, self.by_theorem = bound, reason, by_theorem

    def amount(self, cost: int) -> str:
        """A cost in the user's terms."""
        return f"{float(self.problem.amount(cost)):.15g}"

    def within(self, budget: int) -> str:
        """A budget in the user's terms."""
        amount = self.amount(budget)
        return f"at {amount} or more" if self.problem.complemented else f"within {amount}"

    def report(self, stage: str, done: float = 0, total: float | None = None) -> None:
        self.save_if_due()
        if self._progress is not None:
            best = "none" if self.best is None else self.amount(self.upper)
            state = f"best {best}, bound {self.amount(self.lower)}"
            self._progress(Progress(f"{stage} ({state})", done, total))
