"""Splitting the blocks of a design into rounds, or proving that it cannot be done."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import count, islice

import numpy as np

from kirkman import InputError, Reporter, TimeLimitError
from kirkman._internal import OutOfTime, whole_number
from kirkman.designs import Design, DesignLike
from kirkman.designs._internal import Incidence, as_design, incidence_of, parallel_classes
from kirkman.solvers._finding.exact_cover import any_exact_cover, exact_covers
from kirkman.solvers._finding.symmetric_rounds import Rounds, SymmetricRounds
from kirkman.solvers._finding.watch import Undecided, Watch

MAX_PLACES = 20_000
MAX_CLASSES = 100_000

_FIRST_STEPS = 1_000_000
_FIRST_GUESSES = 100
_STEPS_AN_EFFORT = 5_000_000


def find_rounds(
    design: DesignLike,
    *,
    time_limit: float | None = None,
    seed: int = 0,
    progress: Reporter | None = None,
) -> Design | None:
    """The design in rounds that each hold every point once, or None if it is proved to have none.

    Rounds that are given, and those of planes, are found at any size. The search for others is
    limited to 20,000 places in blocks. Raises TimeLimitError after `time_limit` seconds.
    """
    watch = Watch("Searching for rounds", time_limit, progress)
    try:
        return resolution(as_design(design), whole_number("the seed", seed, 0), watch)
    except OutOfTime:
        raise TimeLimitError("the search for rounds did not end in the time limit") from None


def resolution(design: Design, seed: int, watch: Watch) -> Design | None:
    """As `find_rounds`, but under a caller's watch."""
    blocks, v = incidence_of(design), len(design.points)
    if design.rounds and all(sum(map(len, group)) == v for group in design.rounds):
        return design
    if not len(blocks):
        return Design(rounds=[], points=design.points, costs=design.costs, name=design.name)
    # Each point is in one block of each round, whose sizes add up to v.
    if np.ptp(blocks.degrees) or v % np.gcd.reduce(blocks.sizes):
        return None
    rounds = parallel_classes(blocks) or _RoundSearch(blocks, seed, watch).run()
    if rounds is None:
        return None
    # Design refuses a point twice in a round, so these counts show that every round is full.
    if len(rounds) != blocks.degrees[0] or sorted(np.concatenate(rounds)) != [*range(len(blocks))]:
        raise AssertionError("the rounds that were found do not hold each block once")
    labelled = [[design.blocks[block] for block in group] for group in sorted(map(sorted, rounds))]
    return Design(rounds=labelled, points=design.points, costs=design.costs, name=design.name)


class _RoundSearch:
    """Several methods in turn, with growing effort. Each raises Undecided if it cannot tell."""

    def __init__(self, blocks: Incidence, seed: int, watch: Watch) -> None:
        if len(blocks.members) > MAX_PLACES:
            raise InputError(f"the search for rounds is limited to {MAX_PLACES:,} places in blocks")
        self._blocks, self._members, self._watch = blocks, blocks.lists(), watch
        self._rounds, self._rng = int(blocks.degrees[0]), np.random.default_rng(seed)

    def run(self) -> Rounds | None:
        for attempt in self._attempts():
            self._watch.tick()
            with suppress(Undecided):
                return attempt()
        raise AssertionError("the attempts never end")

    def _attempts(self) -> Iterator[Callable[[], Rounds | None]]:
        yield partial(self._by_classes, _FIRST_STEPS // 10)
        yield partial(self._by_colouring, _FIRST_STEPS // 2)
        symmetric = SymmetricRounds(self._blocks, self._rng, self._watch)
        yield symmetric.by_merging
        for stage in count():
            for _ in range(_FIRST_GUESSES * 2**stage if len(symmetric.generators) else 0):
                yield partial(symmetric.by_base_rounds, _FIRST_STEPS // 10 * (stage + 1))
            yield partial(self._by_classes, _FIRST_STEPS * 2**stage)
            yield partial(self._by_colouring, _FIRST_STEPS * 2**stage)

    def _by_colouring(self, steps: int) -> Rounds | None:
        """Give each block a round. The blocks through the first point name the rounds."""
        if len(self._blocks.members) * self._rounds > steps // 10:  # too large even to set up
            raise Undecided
        named = {block: place for place, block in enumerate(self._blocks.dual[0].tolist())}
        v, b = self._blocks.point_count, len(self._blocks)
        choices = [
            (place, block)
            for block in range(b)
            for place in ([named[block]] if block in named else range(self._rounds))
        ]
        options = [
            [block, *(b + place * v + point for point in self._members[block])]
            for place, block in choices
        ]
        cover = any_exact_cover(b + self._rounds * v, options, steps, self._rng, self._watch)
        if cover is None:
            return None
        rounds: Rounds = [[] for _ in range(self._rounds)]
        for place, block in map(choices.__getitem__, cover):
            rounds[place].append(block)
        return rounds

    def _by_classes(self, steps: int) -> Rounds | None:
        """List every possible round, then choose some that use each block as often as it occurs."""
        copies: dict[bytes, list[int]] = {}
        for block, key in enumerate(self._blocks.as_sets()):
            copies.setdefault(key, []).append(block)
        covers = exact_covers(self._blocks.distinct(), steps, self._watch)
        classes = Incidence.of(len(copies), islice(covers, MAX_CLASSES))
        if len(classes) == MAX_CLASSES:
            raise Undecided
        if not classes.degrees.all():
            return None
        from kirkman.solvers._finding.equations import Equations, solutions

        ones, sums = np.ones_like(classes.members), self._blocks.multiplicities()
        equations = Equations(classes.members, classes.owners, ones, sums)
        effort, seed = steps / _STEPS_AN_EFFORT, int(self._rng.integers(2**31))
        with closing(solutions(equations, effort, seed, self._watch)) as found:
            if (chosen := next(found, None)) is None:
                return None
        unused = list(copies.values())
        return [[unused[block].pop() for block in classes[number]] for number in chosen]
