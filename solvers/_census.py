"""All minimum covers, up to isomorphism."""

import logging
from collections.abc import Hashable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np

from kirkman import InputError, Interrupted
from kirkman._clock import Clock, OutOfTime
from kirkman._progress import Reporter
from kirkman.designs._costs import Cost
from kirkman.designs._symmetry.bliss import LeviGraph
from kirkman.solvers._cover import minimum_cover
from kirkman.solvers._exact.exhaust import outcomes, split
from kirkman.solvers._exact.jobs import Jobs
from kirkman.solvers._group import point_colours
from kirkman.solvers._problem import Points, Problem, as_design, pose
from kirkman.solvers._result import Cover
from kirkman.solvers._run import Run

MAX_CLASSES = 100_000


class CoverClass(NamedTuple):
    """One cover of an isomorphism class, the order of its stabiliser, and the class's `size`."""

    points: tuple[Hashable, ...]
    stabiliser_order: int
    size: int


@dataclass(frozen=True, repr=False)
class Census:
    """The minimum covers by `classes`, most symmetric first, and `cover` for the minimum itself.

    If the census is not `complete`, more covers may exist than it counts.
    """

    cover: Cover
    classes: tuple[CoverClass, ...]
    complete: bool

    @property
    def count(self) -> int:
        """The number of minimum covers in all the classes."""
        return sum(found.size for found in self.classes)

    def to_dict(self) -> dict[str, Any]:
        """The census as plain values for JSON."""
        classes = [
            {"cover": list(points), "stabiliser_order": stabiliser, "count": size}
            for points, stabiliser, size in self.classes
        ]
        totals = {"count": self.count, "classes": classes, "complete": self.complete}
        return self.cover.to_dict() | totals

    def __repr__(self) -> str:
        return f"<Census of {self._summary()}>"

    def _summary(self) -> str:
        covers = f"{self.count:,} minimum cover{'s' * (self.count != 1)}"
        classes = f"{len(self.classes):,} class{'es' * (len(self.classes) != 1)}"
        return f"{'at least ' * (not self.complete)}{covers} in {classes}"


def all_minimum_covers(
    design: Any,
    *,
    method: str = "auto",
    costs: Mapping[Any, Cost] | None = None,
    required: Iterable[Hashable] = (),
    forbidden: Iterable[Hashable] = (),
    times: int = 1,
    cap: int | None = None,
    time_limit: float | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Reporter | None = None,
) -> Census:
    """Count the minimum covers, and give one from each isomorphism class.

    The arguments are those of `minimum_cover`. `method` finds the minimum, and the exhaustive
    search lists the covers, within its size limits. Isomorphisms keep the blocks, the costs and
    the required and forbidden points. At the time limit, or past 100,000 classes, the census is
    not complete; on Ctrl-C it is raised inside `kirkman.Interrupted`.
    """
    from kirkman.solvers._exact.bitset.search import check_size

    clock, design = Clock(time_limit), as_design(design)
    problem = pose(design, costs, required, forbidden, times, cap)
    check_size(problem)
    if not problem.costs[~problem.required & ~problem.forbidden].all():
        raise InputError("all minimum covers are listed only if each optional point costs above 0")
    labels = design.points
    try:
        cover = minimum_cover(
            design,
            method=method,
            costs=costs,
            required=_labelled(labels, problem.required),
            forbidden=_labelled(labels, problem.forbidden),
            times=times,
            cap=cap,
            time_limit=time_limit,
            seed=seed,
            executor=executor,
            progress=progress,
        )
    except Interrupted as stop:
        raise Interrupted(stop.best and Census(stop.best, (), complete=False)) from None
    if not cover.optimal:
        return Census(cover, (), complete=False)
    run, held = Run(problem, clock, seed, progress), set(cover.points)
    run.offer(np.array([label in held for label in labels], dtype=bool))
    run.prove(run.upper, cover.reason)
    classes, complete = _Classes(problem, labels), False
    try:
        with suppress(OutOfTime):
            complete = _enumerate(run, classes, executor)
    except KeyboardInterrupt:
        raise Interrupted(Census(cover, classes.listed(), complete=False)) from None
    return Census(cover, classes.listed(), complete)


class _Classes:
    """One cover for each canonical form. Orbit sizes follow from the orders of the groups."""

    def __init__(self, problem: Problem, labels: tuple[Hashable, ...]) -> None:
        self._labels, self._graph = labels, LeviGraph(problem.blocks)
        self._colours = 2 * point_colours(problem, problem.required, problem.forbidden)
        self._group_order = 0
        self.found: dict[bytes, tuple[list[int], int]] = {}

    def add(self, chosen: Points) -> None:
        self._group_order = self._group_order or self._graph.order(self._colours)
        form, _ = self._graph.canonical_form(self._colours + chosen)
        key, numbers = sha256(form).digest(), np.flatnonzero(chosen).tolist()
        if key in self.found:
            # Jobs end in any order, and the answer should not depend on it.
            self.found[key] = min(self.found[key], (numbers, self.found[key][1]))
        else:
            self.found[key] = numbers, self._graph.order(self._colours + chosen)

    def listed(self) -> tuple[CoverClass, ...]:
        return tuple(
            CoverClass(tuple(self._labels[p] for p in numbers), order, self._group_order // order)
            for numbers, order in sorted(self.found.values(), key=lambda pair: (-pair[1], pair[0]))
        )


def _enumerate(run: Run, classes: _Classes, executor: Executor | None) -> bool:
    """Meet each class at least once, since the cases hold an image of every cover."""
    from kirkman.solvers._exact.bitset.search import Search

    engine = Search(run, every=True)
    jobs = Jobs(split(run, engine, run.upper))
    with closing(outcomes(run, engine, run.upper, jobs, executor)) as stream:
        for chosen in (chosen for _, outcome in stream for chosen in outcome.covers):
            if not run.problem.is_cover(chosen) or run.problem.cost(chosen) != run.upper:
                raise AssertionError("the search listed a set that is no minimum cover")
            run.clock.check()
            classes.add(chosen)
            run.report("Listing all minimum covers", jobs.share_done, 1)
            if len(classes.found) > MAX_CLASSES:
                logging.getLogger("kirkman").warning("Stopped past %s classes.", f"{MAX_CLASSES:,}")
                return False
    return True


def _labelled(labels: tuple[Hashable, ...], chosen: Points) -> list[Hashable]:
    return [labels[point] for point in np.flatnonzero(chosen)]
