"""Closing the gap between the bound and the best cover, one budget at a time."""

import logging
import math
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kirkman.solvers._certificates.parts import Parts
from kirkman.solvers._exact.attempt import Attempt, Engine, Frontier
from kirkman.solvers._exact.checkpoint import Checkpoint
from kirkman.solvers._run import Run

# A budget is guessed to take this many times as long as the one before.
_GROWTH = 6


class Means(NamedTuple):
    """Where cases run, where they are saved, and the folder for their steps if those are kept."""

    executor: Executor | None = None
    checkpoint: Checkpoint | None = None
    folder: Path | None = None

    def parts(self, name: str) -> Parts | None:
        """A place for the steps of one case analysis."""
        return None if self.folder is None else Parts(self.folder / f"{name}.gz")


class Prover:
    """Has one engine refute budgets, or find covers within them, for as long as it is told."""

    def __init__(self, run: Run, engine: Engine, means: Means) -> None:
        self._run, self.engine, self._means = run, engine, means
        self._logs = means.folder is not None
        self.attempt: Attempt | None = None
        self.last_refutation: Attempt | None = None
        self._seconds_to_refute = 0.0

    @property
    def _bound(self) -> int:
        """The bound to raise: with a certificate in view, the one that can be checked."""
        return self._run.argued if self._logs else self._run.lower

    @property
    def finished(self) -> bool:
        run = self._run
        return self._bound >= run.upper or (run.on_target and not run.settled)

    def resume(self, saved: Frontier) -> None:
        """Take up the cases of a checkpoint, if they serve this engine."""
        if saved.engine != self.engine.name or not self._is_open(saved.budget):
            return
        if saved.exact_size and not self.engine.exact_size(saved.budget):
            return
        if self._logs and saved.parts is None:
            return
        self.attempt = Attempt(self._run, self.engine, saved.budget, saved.parts)
        self.attempt.resume(saved.jobs.pending.values())

    def advance(self, seconds: float = math.inf) -> None:
        """Work for about so long, or until the minimum is known."""
        clock = self._run.clock
        until = clock.used + seconds
        while not self.finished and clock.used < until:
            clock.check()
            attempt, start = self._current_attempt(), clock.used
            if attempt.list_cases(until):
                self._run_jobs(attempt, until)
            attempt.seconds += clock.used - start

    def _is_open(self, budget: int) -> bool:
        return self._bound <= budget < self._run.upper

    def _current_attempt(self) -> Attempt:
        if self.attempt and self._is_open(self.attempt.budget):
            return self.attempt
        if self.attempt and self.attempt.parts:
            self.attempt.parts.discard()
        budget = self._next_budget()
        parts = self._means.parts(f"{self.engine.name.replace(' ', '-')}-{budget}")
        self.attempt = Attempt(self._run, self.engine, budget, parts if self._logs else None)
        return self.attempt

    def _next_budget(self) -> int:
        """Low budgets fall cheaply, and so give a bound to a run that is cut short."""
        run = self._run
        paid = run.problem.costs > 0 if run.best is None else run.best & (run.problem.costs > 0)
        typical = -(-run.upper // (int(paid.sum()) + (run.best is None) or 1))
        # If there seems to be time for the last budget, the one before it is only a detour.
        last_steps = 2 if _GROWTH**2 * self._seconds_to_refute < run.clock.left else 1
        if run.settled or run.upper - self._bound <= last_steps * typical:
            return run.upper - 1
        return self._bound + typical - 1

    def _run_jobs(self, attempt: Attempt, until: float) -> None:
        run, means = self._run, self._means
        if means.checkpoint:
            means.checkpoint.follow(attempt)
        with closing(attempt.outcomes(means.executor, until)) as stream:
            for job, outcome in stream:
                if outcome.covers:
                    if not run.offer(outcome.covers[0]):
                        raise AssertionError("an engine returned a cover over its budget")
                    return
                attempt.record(job, outcome)
                if self._logs and attempt.parts and attempt.parts.failure:
                    self._stop_logging(attempt.parts.failure)
                    if self.finished:
                        return
        if attempt.complete:
            cases = "1 case" if attempt.case_count == 1 else f"{attempt.case_count:,} cases"
            reason = f"{self.engine.name}: nothing {run.within(attempt.budget)} in {cases}"
            whole = attempt.parts is not None and not attempt.parts.failure
            run.prove(attempt.budget + 1, reason, attempt.parts if whole else None)
            self.attempt, self.last_refutation = None, attempt
            self._seconds_to_refute = attempt.seconds
            if self._logs and attempt.parts and attempt.parts.failure:
                self._stop_logging(attempt.parts.failure)

    def _stop_logging(self, why: str) -> None:
        logging.getLogger("kirkman").warning("The steps of the proof are not kept: %s.", why)
        self._logs = False
