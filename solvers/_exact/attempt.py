"""One engine's attempt on one budget: list the cases, and run them as jobs."""

import random
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from threading import Event
from typing import Protocol

from kirkman.solvers._certificates.parts import Parts
from kirkman.solvers._exact.case import Case, Outcome, Step, encoded
from kirkman.solvers._exact.jobs import Job, Jobs, Work
from kirkman.solvers._run import Run, core_count


class Engine(Protocol):
    """A way to decide whether a cover fits a budget."""

    name: str

    def split(self, budget: int) -> Iterator[Step | Case | None]:
        """Cases that hold an image of every such cover, between the steps that say why.

        None says only that the work goes on, and lets the caller look at the clock.
        """

    def exact_size(self, budget: int) -> bool:
        """Whether a case is searched only for covers that use the whole budget."""

    def work(self, budget: int, stop: Event | None) -> Work:
        """The job for a case. It can be pickled if `stop` is None."""


@dataclass
class Frontier:
    """The cases still open at a budget, and the steps that lead to them: what a checkpoint saves.

    While it is `changing`, the two do not match.
    """

    engine: str | None
    budget: int
    exact_size: bool
    jobs: Jobs
    parts: Parts | None
    changing: bool = False


class Attempt:
    """It can be left and taken up again. Its steps go to `parts`, if there are any."""

    def __init__(self, run: Run, engine: Engine, budget: int, parts: Parts | None) -> None:
        self._run, self._engine, self.budget, self.parts = run, engine, budget, parts
        self._splitting = engine.split(budget)
        self._steps: list[Step] = []
        self._cases: list[Case] = []
        self.frontier: Frontier | None = None
        self.case_count = 0
        self.resumed = False
        self.seconds = 0.0

    def resume(self, jobs: Iterable[Job]) -> None:
        """Take these jobs in place of listing the cases."""
        self._queue(jobs)
        self.resumed = True

    def _queue(self, jobs: Iterable[Job]) -> None:
        engine, budget = self._engine, self.budget
        pending = Jobs(jobs)
        self.case_count = len(pending.pending)
        self.frontier = Frontier(
            engine.name, budget, engine.exact_size(budget), pending, self.parts
        )

    @property
    def complete(self) -> bool:
        return self.frontier is not None and not self.frontier.jobs.pending

    @property
    def share_done(self) -> float:
        return self.frontier.jobs.share_done if self.frontier else 0

    def list_cases(self, until: float) -> bool:
        """Go on listing until the clock has used so many seconds. Says if the list is whole."""
        if self.frontier:
            return True
        run, cases = self._run, self._cases
        stage = f"Listing the cases {run.within(self.budget)}"
        for part in self._splitting:
            if isinstance(part, Case):
                cases.append(part)
                run.report(stage, len(cases))
            if self.parts and part is not None:
                self._steps.append(["later"] if isinstance(part, Case) else part)
            run.clock.check()
            if run.clock.used >= until:
                return False
        if self.parts:
            self.parts.add((), encoded(self._steps))
        jobs = [Job((place,), case, 1 / len(cases)) for place, case in enumerate(cases)]
        # Shuffled, the jobs done are a fair sample of those left.
        random.Random(run.seed).shuffle(jobs)
        self._queue(jobs)
        self._steps, self._cases = [], []
        return True

    def outcomes(
        self, executor: Executor | None, until: float
    ) -> Generator[tuple[Job, Outcome], None, None]:
        """Run the listed jobs, while reporting the progress. Pass each outcome on to `record`."""
        assert self.frontier is not None
        run, jobs, stop = self._run, self.frontier.jobs, Event()
        work = self._engine.work(self.budget, None if executor else stop)
        stage = f"Searching {run.within(self.budget)}"
        with (
            _workers(executor, stop) as pool,
            closing(jobs.outcomes(work, pool, stop, run.clock, until)) as stream,
        ):
            for result in stream:
                run.report(stage, jobs.share_done, 1)
                if result is not None:
                    yield result

    def record(self, job: Job, outcome: Outcome, *witnesses: bytes) -> None:
        """Count a job as done."""
        assert self.frontier is not None
        self.frontier.changing = True
        if self.parts:
            assert outcome.log is not None
            self.parts.add(job.path, outcome.log, *witnesses)
        self.frontier.jobs.replace(job, outcome)
        self.frontier.changing = False


@contextmanager
def _workers(executor: Executor | None, stop: Event) -> Iterator[Executor]:
    if executor is not None:
        yield executor
        return
    pool = ThreadPoolExecutor(core_count())
    try:
        yield pool
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
