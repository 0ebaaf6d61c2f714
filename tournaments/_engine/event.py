"""A tournament in numbers: its tables, its history and the turns that its players share."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def table_sizes(players: int, table_size: int, byes: bool) -> tuple[int, ...]:
    """The tables of a round, largest first. Whoever they do not seat sits out."""
    if byes or table_size == 2:
        return (table_size,) * (players // table_size)
    tables = -(-players // table_size)
    size, larger = divmod(players, tables)
    return (size + 1,) * larger + (size,) * (tables - larger)


def level(taken: Numbers, turns: int, rounds: int) -> tuple[Numbers, Numbers]:
    """The least and most of `turns` more that each player takes if the totals are to be level.

    Nobody takes more than one turn a round.
    """
    low, high = 0, int(taken.max()) + rounds
    while low < high:
        middle = (low + high + 1) // 2
        if np.clip(middle - taken, 0, rounds).sum() <= turns:
            low = middle
        else:
            high = middle - 1
    least = np.clip(low - taken, 0, rounds)
    return least, least if least.sum() == turns else np.clip(low + 1 - taken, 0, rounds)


@dataclass(frozen=True, eq=False)
class Event:
    """The `rounds` still to plan, for players numbered from 0.

    A planned round is a row of places: table after table, and then the bench.

    Attributes:
        met: How often each pair met in played rounds.
        apart: The pairs that must never meet.
        aside: How often each player has sat out or, if nobody sits out, sat at a short table.
        marked: The players who are premium already.
        played: For each played round, how many of its tables hold present players, and how many
            of those players it did not seat.
        pending: Rounds planned earlier and not played, by round, table and seat; -1 is no one.
    """

    sizes: tuple[int, ...]
    rounds: int
    met: NDArray[np.int16]
    apart: Flags
    aside: Numbers
    marked: Flags
    played: tuple[tuple[int, int], ...]
    pending: Numbers

    @property
    def players(self) -> int:
        return len(self.marked)

    @property
    def tables(self) -> int:
        return len(self.sizes)

    @property
    def seated(self) -> int:
        """How many play in each round."""
        return int(self.starts[-1])

    @property
    def bench(self) -> int:
        """How many sit out each round."""
        return self.players - self.seated

    @cached_property
    def meetings(self) -> int:
        """How many pairs meet in a round."""
        return sum(comb(size, 2) for size in self.sizes)

    @cached_property
    def interchangeable(self) -> bool:
        """Whether players can trade parts in a schedule with no loss."""
        return not (self.played or len(self.pending) or self.apart.any())

    def is_plane(self, repeats: int) -> bool:
        """Whether planned rounds that add `repeats` repeats are an affine plane."""
        size = self.sizes[0]
        square = self.players == size * size == size * self.tables
        return square and self.rounds == size + 1 and not repeats

    @cached_property
    def starts(self) -> Numbers:
        """The first place of each table, and of the bench."""
        return np.cumsum([0, *self.sizes])

    @cached_property
    def table_at(self) -> Numbers:
        """The table of each place. The bench counts as one past the last."""
        return np.repeat(np.arange(self.tables + 1), [*self.sizes, self.bench])

    @cached_property
    def aside_places(self) -> Flags:
        """The places on the bench or at a short table."""
        return np.array([*self.sizes, 0])[self.table_at] < self.sizes[0]

    @cached_property
    def aside_quota(self) -> tuple[Numbers, Numbers]:
        """The least and most times that each player takes such a place in a fair schedule."""
        return level(self.aside, self.rounds * int(self.aside_places.sum()), self.rounds)

    def turns_aside(self, seats: Numbers) -> Numbers:
        """How often each player takes such a place in these rows."""
        return np.bincount(seats[:, self.aside_places].ravel(), minlength=self.players)

    def duty_quota(self, hosts: Flags) -> tuple[Numbers, Numbers]:
        """The least and most tables that each of `hosts` opens if they share that evenly."""
        return level(np.zeros(hosts.sum(), np.int64), self.rounds * self.tables, self.rounds)

    @cached_property
    def host_order(self) -> Numbers:
        """The players as they are asked to host: the marked, then the others, as listed."""
        return np.argsort(~self.marked, kind="stable")

    @property
    def fixed_hosts(self) -> Flags:
        """The marked players, unless they can take whichever parts turn out to host."""
        return self.marked & (not self.interchangeable)

    def first_hosts(self, count: int) -> Flags:
        """The marked players, and the next in order until there are `count`."""
        return self.marked | (self.host_order.argsort() < count)

    def padded(self, seats: Numbers) -> Numbers:
        """Rows of places as an array by round, table and seat, with -1 for an empty seat."""
        places = self.starts[:-1, None] + np.arange(self.sizes[0])
        empty = places >= self.starts[1:, None]
        return np.where(empty, -1, seats[:, np.where(empty, 0, places)])


def count_meetings(tables: Numbers, players: int) -> NDArray[np.int16]:
    """How often each pair meets in an array by round, table and seat, with -1 for no one."""
    met = np.zeros((players + 1, players + 1), np.int16)
    for seated in tables:
        met[seated[:, :, None], seated[:, None, :]] += 1
    np.fill_diagonal(met, 0)
    return met[:-1, :-1]
