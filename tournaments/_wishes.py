"""Wishes as bans on pairs and on hosts, and the naming of wishes that clash.

A pin needs nothing of its own: players pinned to one table are together, those pinned to two are
apart, and the tables get their numbers last.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from kirkman import InputError
from kirkman.tournaments._engine.bounds import hosts_for_byes
from kirkman.tournaments._engine.event import Event
from kirkman.tournaments._rules import Wish, listed_wishes

Numbering = Mapping[Hashable, int]


def with_wishes(event: Event, wishes: Sequence[Wish], numbers: Numbering) -> Event:
    """The event with just these wishes."""
    players = event.players
    apart = np.zeros((players, players), bool)
    # Those who stay together, even by way of others, share a party.
    party = np.arange(players)
    pinned = [(numbers[wish.players[0]], wish.number) for wish in wishes if wish.kind == "pin"]
    groups = [[numbers[p] for p in wish.players] for wish in wishes if wish.kind == "together"]
    first_at: dict[int, int] = {}
    groups += [[player, first_at.setdefault(table, player)] for player, table in pinned]
    for group in groups:
        party[np.isin(party, party[group])] = party[group[0]]
    kept_apart = [[numbers[p] for p in wish.players] for wish in wishes if wish.kind == "apart"]
    for group in *kept_apart, list(first_at.values()):
        apart[np.ix_(group, group)] = True
    together = party[:, None] == party
    np.fill_diagonal(apart, False)
    np.fill_diagonal(together, False)
    if together.any():
        # Whoever is kept from one of a party is kept from them all.
        first, second = np.nonzero(apart)
        apart[party[first], party[second]] = True
        apart = apart[np.ix_(party, party)]
        np.fill_diagonal(apart, False)
    limits = [wish.number for wish in wishes if wish.kind == "max-hosts" and wish.number < players]
    return replace(
        event,
        apart=apart,
        together=together,
        all_meet=any(wish.kind == "all-meet" for wish in wishes),
        max_hosts=min(limits, default=None),
    )


def refuse_impossible(event: Event, wishes: Sequence[Wish], numbers: Numbering) -> None:
    """Refuse wishes that plainly cannot all hold. Others may come out in the search."""

    def reason(some: Sequence[Wish]) -> str:
        return _seating_fault(event, some) or _pair_fault(with_wishes(event, some, numbers))

    if wishes and reason(wishes):
        culprits = clashing(wishes, lambda some: bool(reason(some)))
        subject = "these wishes cannot all" if len(culprits) > 1 else "this wish cannot"
        raise InputError(f"{subject} hold: {listed_wishes(culprits)}. {reason(culprits)}")


def _seating_fault(event: Event, wishes: Sequence[Wish]) -> str:
    tables = f"the number of tables is {event.tables}"
    pins: dict[Hashable, int] = {}
    for kind, players, number in wishes:
        if kind == "apart" and len(players) > event.tables + event.byes:
            return f"The {len(players)} need a table each, and {tables}"
        if kind == "pin" and number > event.tables:
            return f"There is no table {number}: {tables}"
        if kind == "pin" and pins.setdefault(players[0], number) != number:
            return "Nobody can sit at two tables"
        if kind == "max-hosts" and number < event.tables:
            return f"Each table needs a host, and {tables}"
    return ""


def _pair_fault(event: Event) -> str:
    if (event.apart & event.together).any():
        return "The same players would be both together and apart"
    party_size = event.together.sum(axis=1) + 1
    if party_size.max() > event.sizes[0]:
        return (
            f"{party_size.max()} would sit together, and the largest table seats {event.sizes[0]}"
        )
    if event.byes and event.rounds:
        must_sit_out = event.leftover_quota[0] > 0
        if (must_sit_out & (party_size > event.byes)).any():
            return f"Those together take their byes together, and a round has only {event.byes}"
        if event.max_hosts and event.max_hosts < (least := hosts_for_byes(event)):
            return f"Hosts take byes in their turn, so at least {least} are needed"
    hosts_never_meet = event.max_hosts == event.tables > 1 and not event.played
    if event.all_meet and not event.rounds and hosts_never_meet and not event.has_pair_wishes:
        return "With one host for each table, the hosts never meet"
    return ""


def clashing(
    wishes: Sequence[Wish], fail: Callable[[Sequence[Wish]], bool], given: Sequence[Wish] = ()
) -> Sequence[Wish]:
    """Few of `wishes` that still `fail` along with `given`, as all of them do. Found by halving."""
    if len(wishes) <= 1:
        return wishes
    first, second = wishes[: len(wishes) // 2], wishes[len(wishes) // 2 :]
    for half in first, second:
        if fail([*given, *half]):
            return clashing(half, fail, given)
    first = clashing(first, fail, [*given, *second])
    return [*first, *clashing(second, fail, [*given, *first])]
