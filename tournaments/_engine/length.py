"""The most rounds that can be had: without a repeat, or with given hosts.

Each length is probed by the constructions and a short search, so a result is the most found.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kirkman.designs._families.resolvable import longest_rounds
from kirkman.tournaments._engine.annealing import COOL, HOT, anneal, fitted, run_lengths, sweep_work
from kirkman.tournaments._engine.bounds import fewest_hosts, most_rounds
from kirkman.tournaments._engine.clock import Clock
from kirkman.tournaments._engine.drafts import Clashes, count_clashes
from kirkman.tournaments._engine.event import Event, Flags
from kirkman.tournaments._engine.hosts import hosted
from kirkman.tournaments._engine.starts import (
    Source,
    Start,
    hosted_sources,
    intact_rounds,
    random_start,
    sources,
)

_LONGEST_RUN = 40_000_000


class Allowance(NamedTuple):
    """The most repeats that rounds may add, and the most that those may cost."""

    repeats: int
    cost: int


_NO_REPEAT = Allowance(0, 0)


def most_without_repeat(event: Event, seed: int, clock: Clock) -> tuple[int, Start | None]:
    """At least one round, and the rounds themselves if it took a probe to find them."""
    size = event.sizes[0]
    if event.interchangeable and event.players == size * event.tables:
        return longest_rounds(event.players, size), None
    rng, known = np.random.default_rng(seed), list(sources(event))
    found: dict[int, Start | None] = {}

    def possible(rounds: int) -> bool:
        found[rounds] = _probe(replace(event, rounds=rounds), known, None, _NO_REPEAT, rng, clock)
        return found[rounds] is not None

    rounds = _most(_guess(event, known, rng), most_rounds(event), possible, clock)
    return max(1, rounds), found.get(rounds)


def most_hosted(event: Event, hosts: Flags, allowed: Allowance, seed: int, clock: Clock) -> int:
    """The most rounds, fewer than the event's, that `hosts` can open within the allowance."""
    rng, known = np.random.default_rng(seed), list(hosted_sources(event))

    def possible(rounds: int) -> bool:
        shorter = replace(event, rounds=rounds)
        enough = fewest_hosts(shorter, allowed.repeats)[0] <= hosts.sum()
        return bool(enough) and _probe(shorter, known, hosts, allowed, rng, clock) is not None

    return _most(_guess(event, known, rng), event.rounds - 1, possible, clock)


def _guess(event: Event, known: list[Source], rng: np.random.Generator) -> int:
    """A construction has to leave room for the played rounds; an earlier plan already does."""
    return max(
        intact_rounds(source, event, rng) - (0 if source.personal else len(event.played))
        for source in known
    )


def _most(guess: int, high: int, possible: Callable[[int], bool], clock: Clock) -> int:
    """The last possible number up to `high`, or 0: by doubling steps from `guess`, then halving."""
    low, step = 0, 1
    while low < high:
        probe = min(max(guess, low + 1), high)
        if possible(probe):
            low, guess = probe, min(probe + step, (probe + high + 1) // 2)
        else:
            high, guess = probe - 1, max(probe - step, (low + probe) // 2)
        step *= 2
        if low < high and not clock.running():
            break
    return low


def _probe(
    event: Event,
    known: Iterable[Source],
    hosts: Flags | None,
    allowed: Allowance,
    rng: np.random.Generator,
    clock: Clock,
) -> Start | None:
    """Rounds within the allowance with no other clash, and one of `hosts` at each table."""

    def passes(start: Start) -> bool:
        if hosts is not None and not hosted(event.padded(start.seats), hosts).all():
            return False
        clashes, repeats = count_clashes(event, start.seats)
        return clashes <= Clashes(0, 0, allowed.cost) and repeats <= allowed.repeats

    lengths = [sweeps for sweeps in run_lengths(event) if sweeps * sweep_work(event) < _LONGEST_RUN]
    starts = []
    for source in known:
        if lengths or intact_rounds(source, event, rng) >= event.rounds:
            starts.append(fitted(event, source, rng, clock))
            if passes(starts[-1]):
                return starts[-1]
    for sweeps in lengths:
        nearest = min(starts, key=lambda start: count_clashes(event, start.seats)[0].cost)
        for start, heat in (nearest, COOL), (random_start(event, rng), HOT):
            cast = replace(start, hosts=hosts)
            result = anneal(event, cast, allowed.cost, sweeps, heat, rng, clock)
            if passes(result):
                return result
    return None
