"""Planned rounds with their hosts, and the order in which we prefer them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kirkman.tournaments._engine.event import Event, Flags, Numbers, count_meetings
from kirkman.tournaments._engine.starts import Start
from kirkman.tournaments._engine.turns import share_duty


class Clashes(NamedTuple):
    """What is wrong with who meets whom, gravest first.

    `cost` is what the rounds add to the sum of (m − 1)² over the pairs that meet m > 0 times.
    """

    apart: int
    unfair_byes: int
    cost: int


class Burdens(NamedTuple):
    """What decides between rounds with equal clashes, gravest first."""

    upgrades: int
    unfair_tables: int
    unfair_duty: int


@dataclass(frozen=True, eq=False)
class Draft:
    """Rows of places, which add `repeats` repeats.

    `hosts` includes all the marked players. `premium` leaves out those of them who open no table,
    unless others had to be added.
    """

    name: str
    seats: Numbers
    hosts: Flags
    premium: Flags
    openers: Numbers
    repeats: int
    clashes: Clashes
    burdens: Burdens


def count_clashes(event: Event, seats: Numbers) -> tuple[Clashes, int]:
    """The clashes of these rounds, and the repeats that they add."""
    new = count_meetings(event.padded(seats), event.players)
    again = (new > 0) & (new + event.met > 1)
    before = np.maximum(event.met[again], 1).astype(np.int64) - 1
    after = (new[again] + event.met[again]).astype(np.int64) - 1
    excess = _excess(event.turns_aside(seats), *event.aside_quota)
    clashes = Clashes(
        apart=int(new[event.apart].sum()) // 2,
        unfair_byes=int(excess @ excess) if event.bench else 0,
        cost=int(after @ after - before @ before) // 2,
    )
    return clashes, int((after - before).sum()) // 2


def drafted(
    event: Event,
    start: Start,
    hosts: Flags,
    clashes: Clashes,
    repeats: int,
    rng: np.random.Generator,
) -> Draft:
    """Rounds with a host at each table as a draft.

    If players can trade parts, those first in `host_order` host and the others' parts are drawn.
    """
    if event.interchangeable:
        parts = np.argsort(rng.random(event.players) - hosts)
        start = start.cast(event.host_order[parts.argsort()])
        hosts = event.first_hosts(int(hosts.sum()))
    hosts = hosts | event.marked
    openers = share_duty(event.padded(start.seats), hosts)
    duty = np.bincount(openers.ravel(), minlength=event.players)
    premium = (duty > 0) | (event.marked & duty[~event.marked].any())
    excess = _excess(event.turns_aside(start.seats), *event.aside_quota)
    burdens = Burdens(
        upgrades=int((hosts & ~event.marked).sum()),
        unfair_tables=int(excess @ excess),
        unfair_duty=int((_excess(duty[hosts], *event.duty_quota(hosts)) ** 2).sum()),
    )
    return Draft(start.name, start.seats, hosts, premium, openers, repeats, clashes, burdens)


def _excess(turns: Numbers, least: Numbers, most: Numbers) -> Numbers:
    """The turns that each player has too many or, below 0, too few."""
    return turns - np.clip(turns, least, most)
