"""The search for an event's rounds.

It keeps one best draft, to which everything that it finds is offered. First come the published
rounds and the constructions. Then runs of annealing, each twice as long as the last, take turns
at two tasks: fewer clashes, and better tiebreaks at the same clashes.

What it tries next depends on the seed and on work counted in steps. The clock only cuts it short.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from kirkman.tournaments._engine.annealing import (
    COLD,
    COOL,
    FROZEN,
    HOT,
    VERY_HOT,
    Cooling,
    anneal,
    fitted,
    run_lengths,
    sweep_work,
)
from kirkman.tournaments._engine.best import BestDraft
from kirkman.tournaments._engine.bounds import fewest_hosts
from kirkman.tournaments._engine.clock import StageClock
from kirkman.tournaments._engine.drafts import (
    Clashes,
    Draft,
    count_clashes,
)
from kirkman.tournaments._engine.event import Event
from kirkman.tournaments._engine.hosts import few_hosts, fewest_for_tables, hosted
from kirkman.tournaments._engine.starts import (
    Candidate,
    constructions,
    intact_rounds,
    published_start,
    random_start,
)
from kirkman.tournaments._engine.tables import Flags, Numbers, seats_of

# Up to this many players, the fewest hosts for given tables are proved in a moment.
_PROVABLE = 50
_INSTANT = 0.01
_FIRST_MENDS = 3
_LONGEST_REPAIR = 20_000_000


class SeatingSearch:
    """The ways to find a better draft for one event, and the order in which they are tried."""

    def __init__(self, event: Event, seed: int, clock: StageClock) -> None:
        self._event, self._clock = event, clock
        self._rng = np.random.default_rng(seed)
        self._kept = BestDraft(event, self._rng)
        self._goal = self._kept.goal

    @property
    def best(self) -> Draft:
        return self._kept.draft

    @property
    def hosts_if_uneven(self) -> int:
        return self._kept.hosts_if_uneven

    def keep_published(self) -> bool:
        """Take the published rounds just as they are, if they fit the event and break no wish."""
        event = self._event
        if len(event.published) != event.rounds:
            return False
        start = published_start(event, self._rng)
        if event.published.changed(event.padded(start.seats)):
            return False
        self._kept.offer(start)
        return not self.best.clashes.broken

    def run(self, first: Candidate | None) -> None:
        """Search until the bounds are met, or patience or time runs out.

        `first` holds the rounds that settled the event's length, if any did.
        """
        if first:
            self._kept.offer(first)
            # The length was chosen to have no repeats, so clubs may not be spread at their cost.
            self._kept.repeats_allowed = self._event.all_meet
        near_misses = self._try_constructions()
        if self.best.clashes.unfair_byes:
            self._kept.offer(random_start(self._event, self._rng))
        for sweeps in run_lengths(self._event):
            if self._kept.at_goal() and not self._kept.worth_a_run(sweeps):
                return
            if not self._clock.running():
                return
            self._improve_tiebreaks(sweeps)
            self._reduce_clashes(near_misses, sweeps)
            if len(self._event.published):
                # Rounds with fewer clashes were found without a thought for the published ones.
                self._mend_published(sweeps)

    def repair(self) -> None:
        """If time ran out with a wish broken, take a moment more: there would be no answer."""
        event, untimed = self._event, StageClock(None, None)
        for sweeps in run_lengths(event):
            if self.best.clashes.acceptable or self._clock.interrupted:
                return
            start = Candidate(self.best.name, self.best.seats, self._allowed_hosts())
            run = start, self._goal, sweeps, HOT, self._rng, untimed
            self._kept.offer(anneal(event, *run, tiebreaks=False))
            self._clock.interrupted |= untimed.interrupted
            if sweeps * sweep_work(event) > _LONGEST_REPAIR:
                return

    def share_short_tables(self) -> None:
        """If nobody is premium, let even turns at the smaller tables cost more hosts.

        The two can exclude each other: with a host a table, the hosts have all those tables.
        """
        event = self._event
        if event.premium.any() or not self.best.tiebreaks.unfair_tables:
            return
        self._kept.put_even_turns_first()
        anyone = event.first_hosts(event.max_hosts or event.players)
        for sweeps in run_lengths(event):
            if not self._kept.worth_a_run(sweeps) or not self._clock.running():
                return
            if self.best.tiebreaks.unfair_tables and not self._rehost(anyone, sweeps, COOL):
                self._attempt(
                    random_start(event, self._rng, anyone), self.best.clashes, sweeps, HOT
                )
            if not self.best.tiebreaks.unfair_tables:
                self._improve_tiebreaks(sweeps)

    def choose_hosts(self) -> int:
        """Look for fewer hosts at the best draft's tables. Return how many those must have."""
        event, best, clock = self._event, self.best, self._clock
        bound, hosts = event.tables, None
        if not self._kept.spare_hosts():
            return bound
        if (event.players <= _PROVABLE or event.is_plane(best.repeats)) and clock.running():
            seconds = max(clock.left_in_stage, _INSTANT)
            hosts, bound = fewest_for_tables(event.padded(best.seats), event.players, seconds)
            if hosts.sum() > bound:
                clock.timed_out = True
        if (hosts is None or event.fixed_hosts.any()) and clock.running():
            hosts = self._few_hosts(best.seats, best.repeats)
        if hosts is not None and (hosts | event.fixed_hosts).sum() < best.hosts.sum():
            self._kept.offer(Candidate(best.name, best.seats, hosts))
        return bound

    def _try_constructions(self) -> list[Candidate]:
        """Offer those that meet the bound on clashes, and return the two nearest of the others."""
        event, misses = self._event, []
        for start in self._first_candidates():
            clashes, repeats = count_clashes(event, start.seats)
            if clashes == self._goal:
                hosts = (
                    self._few_hosts(start.seats, repeats) if start.hosts is None else start.hosts
                )
                self._kept.offer(replace(start, hosts=hosts))
            if clashes != self._goal or not self._kept.at_goal():
                misses.append((clashes, start))
            if self._kept.at_goal() and not (
                self._kept.spare_hosts() or self.best.tiebreaks.unfair_tables
            ):
                break
            if not self._clock.running():
                break
        if not self._kept.at_goal():
            self._kept.offer(min(misses, key=lambda miss: miss[0])[1])
        allowed = self._allowed_hosts()

        def distance(miss: tuple[Clashes, Candidate]) -> tuple[int, int]:
            clashes, start = miss
            hostless = 0 if allowed is None else (~hosted(event.padded(start.seats), allowed)).sum()
            return clashes.unmet, clashes.cost + int(hostless)

        return [replace(start, hosts=allowed) for _, start in sorted(misses, key=distance)[:2]]

    def _first_candidates(self) -> Iterator[Candidate]:
        """The published rounds, the constructions that are long enough, and if need be the rest."""
        event, too_short = self._event, []
        if len(event.published):
            yield (start := published_start(event, self._rng))
            self._kept.offer(start)
            for sweeps in islice(run_lengths(event), _FIRST_MENDS):
                self._mend_published(sweeps)
            if self._kept.at_goal() and not self._kept.spare_hosts():
                return
        for design in constructions(event):
            if intact_rounds(design, event, self._rng) >= event.rounds:
                yield fitted(event, design, self._rng, self._clock)
            else:
                too_short.append(design)
        for design in too_short:
            if not self._kept.at_goal():
                yield fitted(event, design, self._rng, self._clock)

    def _reduce_clashes(self, near_misses: list[Candidate], sweeps: int) -> None:
        """Try for fewer clashes, whatever the tiebreaks."""
        event = self._event
        # Among pairs that have all met, costs go up in steps of two or more.
        coolings = [HOT, VERY_HOT] if self._goal.cost else [HOT]
        runs = [(start, COOL) for start in near_misses]
        runs += [(random_start(event, self._rng, self._allowed_hosts()), c) for c in coolings]
        for start, cooling in runs:
            if not self._kept.at_goal():
                self._attempt(start, self._goal, sweeps, cooling, tiebreaks=False)
        best = self.best
        if (event.all_meet or event.clubs) and best.clashes.acceptable and not self._kept.at_goal():
            # The gravest bound may be out of reach. Settle for what we have, and lower the others.
            start = Candidate(best.name, best.seats, best.hosts if event.max_hosts else None)
            if event.all_meet:
                goal = self._goal._replace(unmet=best.clashes.unmet)
            else:
                goal = self._goal._replace(clubmates=best.clashes.clubmates)
            self._attempt(start, goal, sweeps, HOT, tiebreaks=False)

    def _allowed_hosts(self) -> Flags | None:
        """As many hosts as the limit allows. If the first choice has not worked, a random one."""
        event = self._event
        if event.max_hosts is None:
            return None
        stuck = self._kept.work_since_advance and not self.best.clashes.acceptable
        if stuck and not event.interchangeable and self._rng.integers(2):
            order = np.argsort(self._rng.random(event.players) - event.premium)
            return np.asarray(order.argsort() < event.max_hosts)
        return event.first_hosts(event.max_hosts)

    def _improve_tiebreaks(self, sweeps: int) -> None:
        """Try for the fewest hosts at once, then for ever fewer, then for the rest."""
        event = self._event
        if self.best.clashes.broken:
            return
        if self._kept.spare_hosts() or (self._kept.could_improve() and not len(event.published)):
            start = random_start(event, self._rng, self._fewest_hosts())
            self._attempt(start, self._goal, sweeps, HOT)
        fewer = (self._kept.spare_hosts() + 1) // 2
        while fewer > 0:
            if self._rehost(self._most_needed_hosts(fewer), sweeps, COOL):
                fewer = min(fewer, self._kept.spare_hosts())
            else:
                fewer = 1 if fewer > 1 else 0
        if any(self.best.tiebreaks[1:]):
            self._rehost(self.best.hosts, sweeps, COLD)

    def _mend_published(self, sweeps: int) -> None:
        """From the published rounds, try to beat the best draft, or match it with fewer moves."""
        for cooling in FROZEN, COOL:
            if not self._kept.at_goal() or self._kept.spare_hosts():
                self._attempt_from_published(self._fewest_hosts(), self._goal, sweeps, cooling)
            best = self.best
            if best.tiebreaks.changed and best.clashes.acceptable:
                self._attempt_from_published(best.hosts, best.clashes, sweeps, cooling)

    def _attempt_from_published(
        self, hosts: Flags, goal: Clashes, sweeps: int, cooling: Cooling
    ) -> None:
        start = replace(published_start(self._event, self._rng), hosts=hosts)
        self._attempt(start, goal, sweeps, cooling)

    def _fewest_hosts(self) -> Flags:
        return self._event.first_hosts(int(self.best.hosts.sum()) - self._kept.spare_hosts())

    def _few_hosts(self, seats: Numbers, repeats: int) -> Flags:
        event, seed = self._event, int(self._rng.integers(1 << 62))
        enough = max(fewest_hosts(event, repeats)[0], int(event.premium.sum()))
        return few_hosts(event.padded(seats), event.fixed_hosts, enough, seed)

    def _most_needed_hosts(self, fewer: int) -> Flags:
        """The hosts without the `fewer` upgrades who are least often the only host at a table."""
        best, event = self.best, self._event
        alone = seats_of(event.padded(best.seats), best.hosts).sum(axis=2) == 1
        needed = np.bincount(best.on_duty[alone], minlength=event.players)
        upgrades = self._rng.permutation(np.flatnonzero(best.hosts & ~event.premium))
        hosts = best.hosts.copy()
        hosts[upgrades[needed[upgrades].argsort(kind="stable")[:fewer]]] = False
        return hosts

    def _rehost(self, hosts: Flags, sweeps: int, cooling: Cooling) -> bool:
        """Try to fit the best draft to these hosts, with no more clashes."""
        best = self.best
        return self._attempt(Candidate(best.name, best.seats, hosts), best.clashes, sweeps, cooling)

    def _attempt(
        self, start: Candidate, goal: Clashes, sweeps: int, cooling: Cooling, tiebreaks: bool = True
    ) -> bool:
        """Anneal from `start`, and say whether that gave a better draft."""
        event, clock = self._event, self._clock
        if not clock.running():
            return False
        self._kept.work_since_advance += sweeps * sweep_work(event)
        found = anneal(event, start, goal, sweeps, cooling, self._rng, clock, tiebreaks=tiebreaks)
        return self._kept.offer(found)
