"""The trade of rounds against hosts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kirkman.tournaments._engine.clock import Clock
from kirkman.tournaments._engine.drafts import Draft, count_clashes
from kirkman.tournaments._engine.event import Event, Flags
from kirkman.tournaments._engine.hosts import few_hosts
from kirkman.tournaments._engine.length import Allowance, most_hosted

_STEPS = 3
_MOST_PLAYERS_FOR_STEPS = 200


class Trade:
    """What fewer rounds would need, with no more repeats than the draft has.

    Attributes:
        hosts: For 1, 2, ... planned rounds, the fewest hosts found.
        carried: The most planned rounds found that the marked players can open alone.
    """

    def __init__(self, event: Event, draft: Draft) -> None:
        self.event, self.draft = event, draft
        self.hosts = np.full(event.rounds, event.players)
        self.carried = 0
        self._note(event.rounds, draft.premium)

    def explore(self, seed: int, clock: Clock) -> None:
        """Try one host a table, then the marked players, then the draft's own first rounds."""
        event, allowed = self.event, Allowance(self.draft.repeats, self.draft.clashes.cost)
        if not self.draft.burdens.upgrades:
            return
        marked = int(event.marked.sum())
        if self.hosts[-1] > event.tables >= marked:
            hosts = event.first_hosts(event.tables)
            self._note(most_hosted(event, hosts, allowed, seed, clock), hosts)
        if marked > event.tables:
            self._note(most_hosted(event, event.marked, allowed, seed, clock), event.marked)
        for shorter in self._shorter():
            seats = self.draft.seats[: shorter.rounds]
            if clock.running() and not count_clashes(shorter, seats)[0].unfair_byes:
                hosts = few_hosts(event.padded(seats), event.fixed_hosts, event.tables, seed)
                self._note(shorter.rounds, hosts)

    def _shorter(self) -> Iterator[Event]:
        """A few lengths between the longest that the fewest hosts carry and the event's."""
        event = self.event
        settled = max(self.carried, int((self.hosts <= event.tables).sum()))
        if event.players <= _MOST_PLAYERS_FOR_STEPS:
            steps = np.linspace(settled, event.rounds, _STEPS + 2).round().astype(int)
            for rounds in sorted(set(steps.tolist()) - {settled, event.rounds}):
                yield replace(event, rounds=rounds)

    def _note(self, rounds: int, hosts: Flags) -> None:
        marked = self.event.marked
        self.hosts[:rounds] = np.minimum(self.hosts[:rounds], hosts.sum())
        if hosts.sum() <= marked.sum() if self.event.interchangeable else marked[hosts].all():
            self.carried = max(self.carried, rounds)
