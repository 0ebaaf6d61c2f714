"""What the methods share during one call: the clock, the best cover and the best bound."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import Any

from kirkman._arguments import whole_number
from kirkman._clock import Clock
from kirkman._progress import Progress, Reporter
from kirkman.solvers._group import Symmetry
from kirkman.solvers._problem import Points, Problem

Argument = Callable[[], dict[str, Any]]
"""Writes out the part of a certificate that proves a bound."""


def core_count() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Run:
    """The minimum lies from `lower` to `upper`. Until a cover is found, `upper` is out of reach."""

    def __init__(
        self, problem: Problem, clock: Clock, seed: int, progress: Reporter | None
    ) -> None:
        self.problem, self.clock, self._progress = problem, clock, progress
        self.seed = whole_number("the seed", seed, 0, 2**63 - 1)
        self.best: Points | None = None
        self.upper = problem.cost(~problem.forbidden) + 1
        self.lower = problem.cost(problem.required)
        self.reason = "the required points" if self.lower else "no cost is negative"
        # Points that are forbidden, or are only in covers that cost more than the best so far.
        self.too_dear = problem.forbidden.copy()
        # A checkpoint sets these: how to save the run, and whether it had got as far as cases.
        self.save_if_due: Callable[[], None] = lambda: None
        self.resumed = False
        self._argued = self.lower
        self._argument: Argument = lambda: {"kind": "counting", "denominator": 1, "weights": []}

    @property
    def settled(self) -> bool:
        return self.lower >= self.upper

    @property
    def argument(self) -> Argument | None:
        """A checkable argument that the best cover is a minimum, if there is one yet."""
        return self._argument if self._argued >= self.upper else None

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

    def prove(self, bound: int, reason: str, argument: Argument | None = None) -> None:
        """Record that no cover costs less than `bound`."""
        if self.best is not None and bound > self.upper:
            raise AssertionError(f"a cover of cost {self.upper} contradicts the bound by {reason}")
        if argument is not None and bound > self._argued:
            self._argued, self._argument = bound, argument
        if bound > self.lower:
            self.lower, self.reason = bound, reason

    def amount(self, cost: int) -> str:
        """A cost in the user's units."""
        return f"{float(cost * self.problem.unit):.15g}"

    def report(self, stage: str, done: float = 0, total: float | None = None) -> None:
        self.save_if_due()
        if self._progress is not None:
            best = "none" if self.best is None else self.amount(self.upper)
            state = f"best {best}, bound {self.amount(self.lower)}"
            self._progress(Progress(f"{stage} ({state})", done, total))
