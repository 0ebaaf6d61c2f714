"""Running cases as independent jobs. A case stays pending until its own outcome comes back."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from queue import Empty, SimpleQueue
from typing import NamedTuple

from kirkman import KirkmanError
from kirkman._clock import Clock
from kirkman.solvers._exact.case import Case, Outcome

ATTEMPTS = 4

_POLL = 0.1
_MOST_IN_FLIGHT = 512

Work = Callable[[Case, float], Outcome]
"""Works on a case for at most so many seconds."""


class Job(NamedTuple):
    """A case, its `path` in the order of the certificate, and its guessed `share` of the work."""

    path: tuple[int, ...]
    case: Case
    share: float


class Jobs:
    """The cases that are not yet refuted."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self._waiting = list(jobs)
        self._running: dict[Future[Outcome], Job] = {}
        self._failures: Counter[tuple[int, ...]] = Counter()
        self.pending = {job.path: job for job in self._waiting}
        self.share_done = 1 - sum(job.share for job in self._waiting)

    def outcomes(
        self, work: Work, executor: Executor, clock: Clock
    ) -> Iterator[tuple[Job, Outcome] | None]:
        """Each outcome as it comes, and None now and then while none does.

        A job leaves `pending` only after the caller has dealt with its outcome.
        """
        finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
        try:
            while self.pending:
                clock.check()
                while self._waiting and len(self._running) < _MOST_IN_FLIGHT:
                    job = self._waiting.pop()
                    future = _submit(executor, work, job.case, clock.left)
                    self._running[future] = job
                    future.add_done_callback(finished.put)
                try:
                    future = finished.get(timeout=_POLL)
                except Empty:
                    yield None
                    continue
                job = self._running.pop(future)
                if (outcome := self._outcome(job, future)) is not None:
                    yield job, outcome
                    self._replace(job, outcome)
        finally:
            for future in self._running:
                future.cancel()

    def _outcome(self, job: Job, future: Future[Outcome]) -> Outcome | None:
        """The outcome, or None after putting a failed job back in the queue."""
        error = "it was cancelled" if future.cancelled() else future.exception()
        if error is None and isinstance(future.result(), Outcome):
            return future.result()
        self._failures[job.path] += 1
        if self._failures[job.path] >= ATTEMPTS:
            cause = "it gave no outcome" if error is None else repr(error)
            raise KirkmanError(f"a case failed {ATTEMPTS} times, so nothing is proved: {cause}")
        self._waiting.append(job)
        return None

    def _replace(self, job: Job, outcome: Outcome) -> None:
        # The part that is done counts as much as each part that is left.
        share = job.share / (len(outcome.left) + 1)
        parts = [Job((*job.path, place), case, share) for place, case in enumerate(outcome.left)]
        self.pending.update((part.path, part) for part in parts)
        del self.pending[job.path]
        self._waiting += parts
        self.share_done += share


def _submit(executor: Executor, work: Work, case: Case, seconds: float) -> Future[Outcome]:
    try:
        return executor.submit(work, case, seconds)
    except RuntimeError as error:
        raise KirkmanError(f"the executor takes no jobs, so nothing is proved: {error}") from None
