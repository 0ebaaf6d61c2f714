"""Closing the gap between the bound and the best cover, one budget at a time."""

import random
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from threading import Event
from typing import Any, Protocol

from kirkman.designs._incidence import Indices
from kirkman.solvers._exact.case import Case, Outcome, Step
from kirkman.solvers._exact.checkpoint import Checkpoint
from kirkman.solvers._exact.jobs import Job, Jobs, Work
from kirkman.solvers._exact.splitting import Splitter
from kirkman.solvers._run import Run, core_count

MAX_PROOF_ENTRIES = 12_000_000


class Engine(Protocol):
    """A way to decide single cases."""

    name: str
    most_cases: int

    def is_easy(self, budget: int, case: Case) -> bool:
        """Whether the case is not worth splitting."""

    def exact_size(self, budget: int) -> bool:
        """Whether a case is searched only for covers that use the whole budget."""

    def work(self, budget: int, stop: Event | None) -> Work:
        """The job for a case. It can be pickled if `stop` is None."""


class Proof:
    """The steps of a case analysis, gathered from the splitter and the jobs in any order."""

    def __init__(self) -> None:
        self.steps: dict[tuple[int, ...], Step] = {}
        self.logs: dict[tuple[int, ...], Indices] = {}
        self.size = 0

    def argument(self) -> dict[str, Any]:
        from kirkman.solvers._certificates.writing import case_analysis

        return case_analysis(self.steps, self.logs)


def exhaust(
    run: Run,
    engine: Engine,
    executor: Executor | None = None,
    checkpoint: Checkpoint | None = None,
    *,
    proving: bool = False,
) -> None:
    """Refute budgets, or find covers within them, until the minimum is known."""
    while not run.settled:
        _decide(run, engine, _next_budget(run, checkpoint), executor, checkpoint, proving)
    if proving and run.best is not None and run.argument is None:
        _decide(run, engine, run.upper - 1, executor, None, proving, again=True)


def _next_budget(run: Run, checkpoint: Checkpoint | None) -> int:
    """Low budgets fall cheaply, and so give a bound to a run that is cut short."""
    if checkpoint and checkpoint.budget is not None and run.lower <= checkpoint.budget < run.upper:
        return checkpoint.budget
    paid = run.problem.costs > 0 if run.best is None else run.best & (run.problem.costs > 0)
    typical = -(-run.upper // (int(paid.sum()) + (run.best is None) or 1))
    return run.upper - 1 if run.upper - run.lower <= 2 * typical else run.lower + typical - 1


def _decide(
    run: Run,
    engine: Engine,
    budget: int,
    executor: Executor | None,
    checkpoint: Checkpoint | None,
    proving: bool,
    again: bool = False,
) -> None:
    proof = Proof() if proving and budget == run.upper - 1 else None
    exact_size = engine.exact_size(budget)
    if checkpoint and checkpoint.budget == budget and checkpoint.exact_size <= exact_size:
        jobs = Jobs(checkpoint.jobs)
    else:
        jobs = Jobs(split(run, engine, budget, proof))
    count = len(jobs.pending)
    if checkpoint:
        checkpoint.budget, checkpoint.exact_size = None, exact_size
        checkpoint.jobs, checkpoint.budget = jobs.pending.values(), budget
    with closing(outcomes(run, engine, budget, jobs, executor)) as stream:
        for job, outcome in stream:
            if outcome.covers:
                run.offer(outcome.covers[0])
                return
            if proof is not None and outcome.log is not None:
                proof.logs[job.path] = outcome.log
                proof.size += len(outcome.log)
                if proof.size > MAX_PROOF_ENTRIES:
                    proof = None
                    if again:
                        return
    cases = "1 case" if count == 1 else f"{count:,} cases"
    reason = f"{engine.name}: nothing within {run.amount(budget)} in {cases}"
    run.prove(budget + 1, reason, proof.argument if proof else None)


def split(run: Run, engine: Engine, budget: int, proof: Proof | None = None) -> list[Job]:
    """The jobs for a budget, shuffled so that those done are a fair sample of those left."""
    cases = {}
    splitter = Splitter(run, budget, partial(engine.is_easy, budget), engine.most_cases)
    for place, part in enumerate(splitter.split()):
        if isinstance(part, Case):
            cases[place] = part
            run.report(f"Listing the cases within {run.amount(budget)}", len(cases))
        elif proof is not None:
            proof.steps[place,] = part
    jobs = [Job((place,), case, 1 / len(cases)) for place, case in cases.items()]
    random.Random(run.seed).shuffle(jobs)
    return jobs


def outcomes(
    run: Run, engine: Engine, budget: int, jobs: Jobs, executor: Executor | None
) -> Generator[tuple[Job, Outcome], None, None]:
    """Run the jobs, while reporting the progress."""
    with _workers(executor) as (pool, stop):
        for result in jobs.outcomes(engine.work(budget, stop), pool, run.clock):
            run.report(f"Searching within {run.amount(budget)}", jobs.share_done, 1)
            if result is not None:
                yield result


@contextmanager
def _workers(executor: Executor | None) -> Iterator[tuple[Executor, Event | None]]:
    if executor is not None:
        yield executor, None
        return
    pool, stop = ThreadPoolExecutor(core_count()), Event()
    try:
        yield pool, stop
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
