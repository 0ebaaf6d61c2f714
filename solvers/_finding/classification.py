"""Listing the designs with given parameters, up to isomorphism."""

import math
from contextlib import closing
from dataclasses import dataclass
from math import comb, factorial, prod

import numpy as np

from kirkman import InputError, Interrupted, NoDesignError, Reporter, TimeLimitError
from kirkman._internal import OutOfTime
from kirkman.designs import Design, Group
from kirkman.designs._internal import (
    Incidence,
    Indices,
    Parameters,
    canonical_labelling,
    count_automorphisms,
    incidence_of,
    possible_parameters,
)
from kirkman.solvers._finding.calls import checked, limit_passed, none_with_group, prescribed
from kirkman.solvers._finding.points import PointByPoint
from kirkman.solvers._finding.rounds import resolution
from kirkman.solvers._finding.watch import Watch

MAX_POINTS = 64
MAX_BLOCKS = 300
MAX_SMALL_SETS = 3000
MAX_KEPT_PLACES = 10_000_000


@dataclass(frozen=True, repr=False)
class Classification:
    """Designs of which no two are isomorphic.

    Attributes:
        designs: One from each class, those with the most automorphisms first.
        automorphisms: The order of each one's group.
        complete: Whether every design that was asked for is isomorphic to one of these.
        reason: Why the list is complete, or why it may not be.
    """

    designs: tuple[Design, ...]
    automorphisms: tuple[int, ...]
    complete: bool
    reason: str

    @property
    def count(self) -> int:
        """The number of designs listed."""
        return len(self.designs)

    def to_dict(self) -> dict[str, object]:
        """The result as plain values for JSON."""
        pairs = zip(self.designs, self.automorphisms, strict=True)
        designs = [design.to_dict() | {"automorphisms": order} for design, order in pairs]
        verdict = {"count": self.count, "complete": self.complete, "reason": self.reason}
        return {**verdict, "designs": designs}

    def __repr__(self) -> str:
        return f"<Classification: {'' if self.complete else 'at least '}{self.count} designs>"


def all_designs(
    v: int,
    k: int,
    lam: int = 1,
    *,
    strength: int = 2,
    resolvable: bool = False,
    group: Group | None = None,
    time_limit: float | None = None,
    progress: Reporter | None = None,
) -> Classification:
    """The designs that `find_design` could give, up to isomorphism. Blocks may repeat.

    A resolvable design counts once, however many ways it has to form rounds. Without a group, a
    complete list is checked against a direct count of incidence matrices. At the time limit the
    result holds the designs so far; so does the `best` of the Interrupted that Ctrl-C raises.
    """
    watch = Watch("Classifying", time_limit, progress)
    try:
        wanted = possible_parameters(v, k, lam, strength=strength, resolvable=resolvable)
    except NoDesignError as error:
        return Classification((), (), True, str(error))
    if group is not None and (limit := limit_passed(wanted)):
        raise InputError(limit)
    classes = _Classes(wanted, prescribed(wanted, group), watch)
    try:
        reason = classes.list_with_group() if len(classes.generators) else classes.list_all()
    except (OutOfTime, TimeLimitError):
        return classes.result(False, "the time ran out")
    except _TooMany:
        return classes.result(False, f"the designs pass the limit of {MAX_KEPT_PLACES:,} places")
    except KeyboardInterrupt:
        raise Interrupted(classes.result(False, "the search was interrupted")) from None
    return classes.result(True, reason)


class _TooMany(Exception):
    """The designs no longer fit in memory."""


class _Classes:
    """Keeps the first design of each isomorphism class."""

    def __init__(self, wanted: Parameters, generators: Indices, watch: Watch) -> None:
        self._wanted, self.generators, self._watch = wanted, generators, watch
        self._seen: set[bytes] = set()
        self._kept: list[tuple[Design, int]] = []
        self._matrices = 0

    def result(self, complete: bool, reason: str) -> Classification:
        kept = sorted(self._kept, key=lambda pair: -pair[1])
        designs, orders = tuple(pair[0] for pair in kept), tuple(pair[1] for pair in kept)
        return Classification(designs, orders, complete, reason)

    def list_all(self) -> str:
        wanted = self._wanted
        small_sets = sum(comb(wanted.v, size) for size in range(wanted.t))
        if wanted.v > MAX_POINTS or wanted.b > MAX_BLOCKS or small_sets > MAX_SMALL_SETS:
            raise InputError(
                f"without a group, classification is limited to {MAX_POINTS} points, {MAX_BLOCKS} "
                f"blocks and {MAX_SMALL_SETS:,} sets of under {wanted.t} points"
            )
        direct = PointByPoint(wanted, self._add_blocks, self._watch).run()
        if direct != self._matrices:
            raise AssertionError("the classes do not add up to the direct count of designs")
        if not self._kept:
            return f"no {wanted} design exists: an exhaustive search found none"
        return "the search ended, and the sizes of its classes add up to a direct count"

    def list_with_group(self) -> str:
        from kirkman.solvers._finding.candidates import Candidates
        from kirkman.solvers._finding.prescribed import base_blocks, developed, most_orbits

        candidates = Candidates(self._wanted, self.generators, self._watch)
        most = most_orbits(self._wanted)
        orbits = candidates.orbits(most, np.random.default_rng(0))
        if not orbits.complete:
            raise InputError(
                f"classification is limited to {most:,} orbits of blocks; give a larger group"
            )
        with closing(base_blocks(candidates, orbits, math.inf, 0, self._watch, True)) as bases:
            for base in bases:
                self._add(incidence_of(developed(base, self.generators)))
        return "the search over orbits ended" if self._kept else none_with_group(self._wanted)

    def _add_blocks(self, blocks: list[tuple[int, ...]]) -> None:
        self._add(Incidence.of(self._wanted.v, blocks))

    def _add(self, blocks: Incidence) -> None:
        wanted, clock = self._wanted, self._watch.clock
        key, _ = canonical_labelling(blocks, clock.left)
        if key in self._seen:
            return
        if len(self._seen) * len(blocks.members) > MAX_KEPT_PLACES:
            raise _TooMany
        self._seen.add(key)
        order = count_automorphisms(blocks, clock.left)
        # The orbit of this incidence matrix under all orders of its rows and its columns.
        swaps = prod(map(factorial, blocks.multiplicities().tolist()))
        self._matrices += factorial(wanted.v) * factorial(wanted.b) // (order * swaps)
        design: Design | None = Design(sorted(blocks.lists()), points=range(wanted.v))
        if design and wanted.resolvable:
            design = resolution(design, 0, self._watch)
        if design:
            self._kept.append((checked(design, wanted, self.generators, f"{wanted} design"), order))
            self._watch.stage = f"Classifying, with {len(self._kept):,} found so far"
