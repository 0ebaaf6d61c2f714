"""The search for an event's rounds: constructions first, then ever longer runs of annealing.

What it tries next depends on the seed and on work counted in steps. The clock only cuts it short.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import comb

import numpy as np

from kirkman.tournaments._engine.annealing import (
    CHILLY,
    COOL,
    HOT,
    SCALDING,
    Heat,
    anneal,
    fitted,
    run_lengths,
    sweep_work,
)
from kirkman.tournaments._engine.bounds import fewest_hosts, repeat_bounds
from kirkman.tournaments._engine.clock import Clock
from kirkman.tournaments._engine.drafts import Clashes, Draft, count_clashes, drafted
from kirkman.tournaments._engine.event import Event, Flags, Numbers
from kirkman.tournaments._engine.hosts import few_hosts, fewest_for_tables, greedy_hosts, hosted
from kirkman.tournaments._engine.starts import Source, Start, intact_rounds, random_start, sources

# The work to spend on burdens alone after the hosts last became fewer.
_PATIENCE = 600_000_000
# How much longer to try before telling an organiser that the premium players are too few.
_EAGERNESS = 4
# Beyond small events, annealing cannot rebuild a repeat-free design with this share of all pairs.
_RIGID, _SMALL = 0.85, 15
# Up to this many players, the fewest hosts for given tables are proved in a moment.
_PROVABLE = 50
_INSTANT = 0.01


class Search:
    """The best draft so far: that with the fewest clashes, then the lightest burdens."""

    def __init__(self, event: Event, seed: int, clock: Clock, first: Start | None) -> None:
        self._event, self._clock = event, clock
        self._rng = np.random.default_rng(seed)
        self._goal = Clashes(0, 0, repeat_bounds(event).cost)
        self._idle = 0
        self._first = first
        self._best: Draft | None = None
        self._fair_first = False
        self._uneven: Draft | None = None

    @property
    def best(self) -> Draft:
        """Random rounds until there is something better."""
        if self._best is None:
            self._offer(random_start(self._event, self._rng))
        assert self._best is not None
        return self._best

    @property
    def premium_if_uneven(self) -> int:
        """The fewest hosts found with no more repeats, however the smaller tables are shared."""
        best, uneven = self.best, self._uneven or self.best
        rival = uneven if uneven.repeats <= best.repeats else best
        return int(min(best.premium.sum(), rival.premium.sum()))

    def run(self) -> None:
        """Search until the bounds are met, or patience or time runs out."""
        nearest = self._construct()
        if self.best.clashes.unfair_byes:
            self._offer(random_start(self._event, self._rng))
        for sweeps in run_lengths(self._event):
            if (self._reached() and self._spent(sweeps)) or not self._clock.running():
                return
            self._lighten(sweeps)
            self._separate(nearest, sweeps)

    def share_short_tables(self) -> None:
        """If nobody is marked, let fair turns at the smaller tables cost more hosts.

        The two can exclude each other: with a host a table, the hosts have all those tables.
        """
        event = self._event
        if event.marked.any() or not self.best.burdens.unfair_tables:
            return
        self._uneven, self._fair_first, self._idle = self.best, True, 0
        anyone = np.ones(event.players, bool)
        for sweeps in run_lengths(event):
            if self._spent(sweeps) or not self._clock.running():
                return
            if self.best.burdens.unfair_tables and not self._adapt(anyone, sweeps, COOL):
                start = random_start(event, self._rng, anyone)
                self._attempt(start, self.best.clashes.cost, sweeps, HOT)
            if not self.best.burdens.unfair_tables:
                self._lighten(sweeps)

    def choose_hosts(self) -> int:
        """Look for fewer hosts at the best draft's tables. Return how many those must have."""
        event, best, clock = self._event, self.best, self._clock
        bound, hosts = event.tables, None
        if not self._spare_hosts():
            return bound
        if (event.players <= _PROVABLE or event.is_plane(best.repeats)) and clock.running():
            seconds = max(clock.remaining, _INSTANT)
            hosts, bound = fewest_for_tables(event.padded(best.seats), event.players, seconds)
            if hosts.sum() > bound:
                clock.timed_out = True
        if (hosts is None or event.fixed_hosts.any()) and clock.running():
            hosts = self._good_hosts(best.seats, best.repeats)
        if hosts is not None and (hosts | event.fixed_hosts).sum() < best.hosts.sum():
            self._offer(Start(best.name, best.seats, hosts))
        return bound

    def _construct(self) -> list[Start]:
        """Offer the constructions that meet the bound on clashes; return the nearest others."""
        event, misses = self._event, []
        if self._first:
            self._offer(self._first)
        for source, long_enough in self._sources():
            if self._reached() and not long_enough:
                break
            start = fitted(event, source, self._rng, self._clock)
            clashes, repeats = count_clashes(event, start.seats)
            if clashes != self._goal:
                misses.append((clashes, start))
            elif start.hosts is None:
                self._offer(replace(start, hosts=self._good_hosts(start.seats, repeats)))
            else:
                self._offer(start)
            if self._reached() and not (self._spare_hosts() or self.best.burdens.unfair_tables):
                break
            if not self._clock.running():
                break
        if not self._reached():
            self._offer(min(misses, key=lambda miss: miss[0])[1])
        misses.sort(key=lambda miss: miss[0].cost)
        return [replace(start, hosts=None) for _, start in misses[:2]]

    def _sources(self) -> Iterator[tuple[Source, bool]]:
        """The sources with enough intact rounds, then the others."""
        short = []
        for source in sources(self._event):
            if intact_rounds(source, self._event, self._rng) >= self._event.rounds:
                yield source, True
            else:
                short.append((source, False))
        yield from short

    def _reached(self) -> bool:
        """Whether the clashes are at their bound."""
        return self._best is not None and self._best.clashes == self._goal

    def _good_hosts(self, seats: Numbers, repeats: int) -> Flags:
        event, seed = self._event, int(self._rng.integers(1 << 62))
        enough = max(fewest_hosts(event, repeats)[0], int(event.marked.sum()))
        return few_hosts(event.padded(seats), event.fixed_hosts, enough, seed)

    def _spare_hosts(self) -> int:
        """How many upgrades the best draft has beyond the bound."""
        excess = int(self.best.hosts.sum()) - fewest_hosts(self._event, self.best.repeats)[0]
        return min(self.best.burdens.upgrades, excess)

    def _burdened(self) -> bool:
        return self._spare_hosts() > 0 or any(self.best.burdens[1:])

    def _spent(self, sweeps: int) -> bool:
        """Whether the burdens are not worth another run."""
        event = self._event
        used = event.rounds * event.meetings / comb(event.players, 2)
        if not self.best.repeats and used > _RIGID and event.players > _SMALL:
            return True
        patience = max(_PATIENCE, 64 * sweep_work(event) if used < 0.25 else 0)
        if event.marked.any() and self._spare_hosts():
            patience *= _EAGERNESS
        return not self._burdened() or self._idle + sweeps * sweep_work(event) > patience

    def _separate(self, nearest: list[Start], sweeps: int) -> None:
        """Try for fewer clashes, whatever the burdens."""
        # Among pairs that have all met, costs go up in steps of two or more.
        heats = [HOT, SCALDING] if self._goal.cost else [HOT]
        runs = [(start, COOL) for start in nearest]
        runs += [(random_start(self._event, self._rng), heat) for heat in heats]
        for start, heat in runs:
            if not self._reached():
                self._attempt(start, self._goal.cost, sweeps, heat)

    def _lighten(self, sweeps: int) -> None:
        """Try for the fewest hosts at once, then for ever fewer, then for fair turns."""
        if self._burdened():
            hosts = self._event.first_hosts(int(self.best.hosts.sum()) - self._spare_hosts())
            self._attempt(random_start(self._event, self._rng, hosts), self._goal.cost, sweeps, HOT)
        fewer = (self._spare_hosts() + 1) // 2
        while fewer > 0:
            if self._adapt(self._busiest(fewer), sweeps, COOL):
                fewer = min(fewer, self._spare_hosts())
            else:
                fewer = 1 if fewer > 1 else 0
        if any(self.best.burdens[1:]):
            self._adapt(self.best.hosts, sweeps, CHILLY)

    def _busiest(self, fewer: int) -> Flags:
        """The hosts without the `fewer` upgrades who are least often the only host at a table."""
        best, event = self.best, self._event
        alone = np.append(best.hosts, False)[event.padded(best.seats)].sum(axis=2) == 1
        needed = np.bincount(best.openers[alone], minlength=event.players)
        upgrades = self._rng.permutation(np.flatnonzero(best.hosts & ~event.marked))
        hosts = best.hosts.copy()
        hosts[upgrades[needed[upgrades].argsort(kind="stable")[:fewer]]] = False
        return hosts

    def _adapt(self, hosts: Flags, sweeps: int, heat: Heat) -> bool:
        best = self.best
        return self._attempt(Start(best.name, best.seats, hosts), best.clashes.cost, sweeps, heat)

    def _attempt(self, start: Start, goal: int, sweeps: int, heat: Heat) -> bool:
        """Anneal from `start`, and say whether that gave a better draft."""
        if not self._clock.running():
            return False
        self._idle += sweeps * sweep_work(self._event)
        return self._offer(anneal(self._event, start, goal, sweeps, heat, self._rng, self._clock))

    def _offer(self, start: Start) -> bool:
        """Keep these rounds if they are the best so far."""
        event, best = self._event, self._best
        clashes, repeats = count_clashes(event, start.seats)
        if best and clashes > best.clashes:
            return False
        tables, hosts = event.padded(start.seats), start.hosts
        if hosts is None or hosts.all() or not hosted(tables, hosts).all():
            hosts = greedy_hosts(tables, event.fixed_hosts)
        more_hosts = best and clashes == best.clashes and hosts.sum() > best.hosts.sum()
        if more_hosts and not self._fair_first:
            return False
        draft = drafted(event, start, hosts, clashes, repeats, self._rng)
        if best and (self._rank(draft), draft.burdens) >= (self._rank(best), best.burdens):
            return False
        if not best or self._rank(draft) < self._rank(best):
            self._idle = 0
        self._best = draft
        return True

    def _rank(self, draft: Draft) -> tuple[Clashes, bool, int]:
        """What matters most in a draft. An advance in it renews the search's patience."""
        unfair = self._fair_first and draft.burdens.unfair_tables > 0
        return draft.clashes, unfair, draft.burdens.upgrades
