"""Splitting the blocks of a design into rounds, or proving that it cannot be done."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cached_property, partial
from itertools import count, islice
from math import lcm

import numpy as np

from kirkman import InputError, KirkmanError, Reporter, TimeLimitError
from kirkman._arguments import whole_number
from kirkman._clock import OutOfTime
from kirkman.designs import Design, DesignLike
from kirkman.designs._design import as_design, incidence_of
from kirkman.designs._incidence import Incidence, Indices
from kirkman.designs._structure import parallel_classes
from kirkman.designs._symmetry.bliss import LeviGraph
from kirkman.solvers._finding.exact_cover import exact_covers
from kirkman.solvers._finding.subsets import cycle_labels
from kirkman.solvers._finding.watch import Undecided, Watch

MAX_PLACES = 20_000
MAX_CLASSES = 100_000

_FIRST_STEPS = 3000
_STEPS_AN_EFFORT = 10_000
_SECONDS_FOR_GROUP = 10
_LONGEST_ORDER = 1000

Rounds = list[list[int]]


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
    """Three methods in turn, with growing effort. Each raises Undecided if it cannot tell."""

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
        for stage in count():
            steps = (_FIRST_STEPS + len(self._blocks)) * 2**stage
            yield partial(self._by_colouring, steps // 4 + len(self._blocks))
            yield partial(self._by_classes, steps)
            for _ in range(steps // 100 if len(self._generators) else 0):
                yield partial(self._by_symmetry, len(self._blocks) + 100 * (stage + 1))

    def _by_colouring(self, steps: int) -> Rounds | None:
        """Give each block a round. The blocks through the first point name the rounds."""
        named = {block: place for place, block in enumerate(self._blocks.dual[0].tolist())}
        v, b = self._blocks.point_count, len(self._blocks)
        if len(self._blocks.members) * self._rounds > 20 * MAX_PLACES:
            raise Undecided
        choices = [
            (place, block)
            for block in range(b)
            for place in ([named[block]] if block in named else range(self._rounds))
        ]
        options = [
            [block, *(b + place * v + point for point in self._members[block])]
            for place, block in choices
        ]
        if (cover := self._first_cover(b + self._rounds * v, options, steps)) is None:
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

    def _by_symmetry(self, steps: int) -> Rounds:
        """Guess an automorphism that permutes the rounds, and the lengths of its cycles on them.

        A base round in a cycle of length m consists of cycles of the m-th power on blocks. The base
        rounds must use each cycle of the automorphism on blocks once. To fail proves nothing.
        """
        v, powers = self._blocks.point_count, self._random_powers()
        cycle = np.unique(powers[:, v:].min(axis=0), return_inverse=True)[1]
        lengths, items = np.bincount(cycle)[cycle], int(cycle.max()) + 1
        spans, choices, options = self._random_spans(len(powers)), [], []
        for place, span in enumerate(spans):
            least = powers[::span].min(axis=0)
            orbit = np.unique(least[:v], return_inverse=True)[1]
            sizes = np.bincount(orbit)[orbit]
            for block in np.flatnonzero(
                (least[v:] == np.arange(v, len(least))) & (lengths % span == 0)
            ):
                points = self._blocks[block]
                met = dict(zip(orbit[points].tolist(), sizes[points].tolist(), strict=True))
                # Its images are disjoint if they have as many places as the orbits that they meet.
                if sum(met.values()) == len(points) * (lengths[block] // span):
                    choices.append((place, block))
                    options.append([cycle[block], *(items + number for number in met)])
            items += int(orbit.max()) + 1
            self._watch.tick()
        if (cover := self._first_cover(items, options, steps)) is None:
            raise Undecided
        rounds = []
        for place, span in enumerate(spans):
            base = [v + block for where, block in map(choices.__getitem__, cover) if where == place]
            rounds += [(np.unique(powers[i::span][:, base]) - v).tolist() for i in range(span)]
        return rounds

    def _first_cover(self, items: int, options: list[list[int]], steps: int) -> list[int] | None:
        """An exact cover, with the options tried in a random order."""
        order = self._rng.permutation(len(options)).tolist()
        shuffled = Incidence.of(items, [options[number] for number in order])
        if not shuffled.degrees.all():
            return None
        cover = next(exact_covers(shuffled, steps, self._watch), None)
        return None if cover is None else [order[number] for number in cover]

    @cached_property
    def _generators(self) -> Indices:
        """Automorphisms, on the points and then the blocks. None if they take long to find."""
        seconds = min(_SECONDS_FOR_GROUP, self._watch.clock.left / 2)
        try:
            return LeviGraph(self._blocks).generators(seconds=seconds)
        except KirkmanError:
            return np.empty((0, 0), dtype=np.intp)

    def _random_powers(self) -> Indices:
        """All powers of a random automorphism other than the identity."""
        generators, rng = self._generators, self._rng
        # Multiplying the generators by each other mixes them, and keeps the group that they give.
        for first, second in rng.integers(len(generators), size=(10, 2)):
            if first != second:
                generators[first] = generators[first][generators[second]]
        element = identity = np.arange(generators.shape[1])
        for generator in generators[rng.integers(len(generators), size=rng.integers(1, 5))]:
            element = generator[element]
        order = lcm(*np.bincount(cycle_labels(element[None])[0]).clip(1).tolist())
        if not 1 < order <= _LONGEST_ORDER:
            raise Undecided
        powers = [identity]
        for _ in range(order - 1):
            powers.append(element[powers[-1]])
        return np.array(powers[:: rng.choice([d for d in range(1, order) if order % d == 0])])

    def _random_spans(self, order: int) -> list[int]:
        """Divisors of `order` that add up to the number of rounds, with few or many long ones."""
        spans: list[int] = []
        for divisor in (d for d in range(order, 0, -1) if order % d == 0):
            fitting = (self._rounds - sum(spans)) // divisor
            greedy = divisor == 1 or self._rng.random() < 0.5
            spans += [divisor] * (fitting if greedy else int(self._rng.integers(fitting + 1)))
        return spans
