"""Running cases as independent jobs. A case stays pending until its own outcome comes back."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any, NamedTuple

from kirkman import KirkmanError
from kirkman._internal import Clock
from kirkman.solvers._exact.case import Case, Outcome

TRIES = 4

_POLL = 0.05
_POLLS_BETWEEN_PROBES = 100
_MOST_IN_FLIGHT = 512

Work = Callable[[Case, float], Outcome]
"""Works on a case for at most so many seconds."""


class Job(NamedTuple):
    """A case, its `path` from the whole problem, and its guessed `share` of the work."""

    path: tuple[int, ...]
    case: Case
    share: float


class Jobs:
    """The cases that are not yet refuted."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self._waiting = list(jobs)
        self._failures: Counter[tuple[int, ...]] = Counter()
        self.pending = {job.path: job for job in self._waiting}
        self.share_done = 1 - sum(job.share for job in self._waiting)

    def outcomes(
        self, work: Work, executor: Executor, stop: Event, clock: Clock, until: float
    ) -> Generator[tuple[Job, Outcome] | None, None, None]:
        """Each outcome as it comes, and None now and then while none does.

        Once the clock has used `until` seconds, jobs are told to `stop` and no more are begun.
        A job stays pending until the caller has dealt with its outcome and calls `replace`.
        """
        finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
        running: dict[Future[Outcome], Job] = {}
        idle_polls = count(1)
        try:
            while running or (self._waiting and not stop.is_set()):
                clock.check()
                while self._waiting and len(running) < _MOST_IN_FLIGHT and not stop.is_set():
                    future = _submit(executor, work, self._waiting[-1].case, clock.left)
                    running[future] = self._waiting.pop()
                    future.add_done_callback(finished.put)
                try:
                    future = finished.get(timeout=_POLL)
                except Empty:
                    if next(idle_polls) % _POLLS_BETWEEN_PROBES == 0:
                        # Dask can leave futures pending for ever, but a closed client takes no job.
                        _submit(executor, int).cancel()
                    yield None
                else:
                    job = running.pop(future, None)
                    if job and (outcome := self._outcome(job, future)) is not None:
                        yield job, outcome
                if clock.used >= until and not stop.is_set():
                    unbegun = [future for future in reversed(running) if future.cancel()]
                    self._waiting += map(running.pop, unbegun)
                    stop.set()
        finally:
            for future in running:
                # A lost cluster cannot cancel, and has nothing left to cancel.
                with suppress(Exception):
                    future.cancel()

    def _outcome(self, job: Job, future: Future[Outcome]) -> Outcome | None:
        """The outcome, or None after putting a failed job back in the queue."""
        error = "it was cancelled" if future.cancelled() else future.exception()
        if error is None and isinstance(future.result(), Outcome):
            return future.result()
        self._failures[job.path] += 1
        if self._failures[job.path] >= TRIES:
            cause = "it gave no outcome" if error is None else repr(error)
            raise KirkmanError(
                f"a case failed {TRIES} times, so nothing is proved from here on: {cause}"
            )
        self._waiting.append(job)
        return None

    def replace(self, job: Job, outcome: Outcome) -> None:
        """Put the cases that a job has left in its place."""
        # Each case on a stack is guessed to be as much work as all that lay above it.
        left = len(outcome.left)
        parts = [
            Job((*job.path, place), case, job.share * 0.5 ** (left - place))
            for place, case in enumerate(outcome.left)
        ]
        self.pending.update((part.path, part) for part in parts)
        del self.pending[job.path]
        self._waiting += parts
        self.share_done += job.share * 0.5**left


def _submit(executor: Executor, work: Callable[..., Any], *arguments: object) -> Future[Any]:
    try:
        return executor.submit(work, *arguments)
    except Exception as error:  # Each kind of executor has errors of its own.
        raise KirkmanError(
            f"the executor takes no jobs, so nothing is proved from here on: {error}"
        ) from None
