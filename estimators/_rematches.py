"""Reseating a Swiss round to avoid rematches, in many events at once.

Players go by their rank in the standings, 0 for the leader. A set of them is one 64-bit word, so
its highest player is its lowest bit. Arrays have a row for each rank or seat, and a column for
each event.
"""

from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from kirkman.estimators._tables import Flags, Integers, TablePlan

Ranks = NDArray[np.uint8]
PlayerSets = NDArray[np.uint64]

# Larger fields are paired by points alone: they can mostly avoid a rematch among players on equal
# points, and that changes no total.
REMATCH_FIELD = 64

# Enough for 11 players at tables of 2.
_MOST_SEATINGS = 1_000
_ONE = np.uint64(1)


class Opponents:
    """Who has met whom, in `count` events."""

    def __init__(self, count: int, tables: TablePlan) -> None:
        self._tables = tables
        self._events = np.arange(count)
        # Unlike the other sets here, these go by the players' own numbers.
        self._met: PlayerSets = np.zeros((len(tables.of_seat), count), dtype=np.uint64)
        self._seatings = _all_seatings(tables)

    def seat(self, ranked: Integers, points: Integers) -> Integers:
        """Seat the players who are `ranked` by points, byes last, and note whom they meet.

        The arguments and the result have a row for each event.
        """
        events, tables = self._events, self._tables
        seated = players = np.ascontiguousarray(ranked.T)
        if self._met.any():
            met = _look_up(_transposed(_look_up(self._met, players, events)), players, events)
            points = points[events, players]
            if len(self._seatings):
                order = _best_of(self._seatings, met, points, tables)
            else:
                order = _Reseating(met, _score_groups(points), tables).fill()
            seated = players[order, events]
        bits = _ONE << seated.astype(np.uint8)
        self._met[seated, events] |= (
            np.bitwise_or.reduceat(bits, tables.starts)[tables.of_seat] ^ bits
        )
        return np.ascontiguousarray(seated.T)


def _transposed(rows: PlayerSets) -> PlayerSets:
    """Each event's matrix of bits, transposed by swapping the corners of its blocks."""
    size = 1 << (len(rows) - 1).bit_length()
    square = np.zeros((size, rows.shape[1]), dtype=np.uint64)
    square[: len(rows)] = rows
    for power in range(size.bit_length() - 1):
        half = 1 << power
        low_bits = sum(1 << bit for bit in range(size) if not bit & half)
        upper, lower = square.reshape(-1, 2, half, rows.shape[1]).swapaxes(0, 1)
        change = (upper >> half ^ lower) & low_bits
        lower ^= change
        upper ^= change << half
    return square


def _all_seatings(tables: TablePlan) -> Ranks:
    """A row for each way to fill the tables, or none if there are too many."""
    players = len(tables.of_seat)
    playing = set(range(players - tables.byes))
    seatings: list[tuple[int, ...]] = [()]
    for size in tables.sizes[tables.sizes > 1].tolist():
        if len(seatings) * comb(len(playing) - len(seatings[0]) - 1, size - 1) > _MOST_SEATINGS:
            return np.empty((0, players), dtype=np.uint8)
        longer = []
        for seating in seatings:
            highest, *rest = sorted(playing.difference(seating))
            longer += [(*seating, highest, *others) for others in combinations(rest, size - 1)]
        seatings = longer
    byes = range(len(playing), players)
    return np.array([(*seating, *byes) for seating in seatings], dtype=np.uint8)


def _best_of(seatings: Ranks, met: PlayerSets, points: Integers, tables: TablePlan) -> Ranks:
    """The seating with the fewest rematches, and then the least squared gaps in points."""
    first, second = np.triu_indices(len(met), 1)
    table_of = tables.of_seat[np.argsort(seatings)]
    together = (table_of[:, first] == table_of[:, second]).astype(np.float64)
    gaps = (points[first] - points[second]).astype(np.float64) ** 2
    rematches = met[first] >> second[:, None].astype(np.uint8) & 1
    costs = gaps + rematches * (gaps.sum(axis=0) + 1)
    best: Ranks = seatings[(costs.T @ together.T).argmin(axis=1)].T
    return best


def _score_groups(points: Integers) -> PlayerSets:
    """For each rank, the players on the same points."""
    ranks = np.arange(len(points), dtype=np.uint8)
    groups: PlayerSets = (_ONE << ranks)[:, None].repeat(points.shape[1], axis=1)
    same = points[1:] == points[:-1]
    for rank in range(1, len(points)):
        groups[rank] |= groups[rank - 1] * same[rank - 1]
    for rank in reversed(range(1, len(points))):
        groups[rank - 1] |= groups[rank] * same[rank - 1]
    return groups


def _highest(players: PlayerSets) -> Ranks:
    rank: Ranks = np.bitwise_count(~players & (players - _ONE))
    return rank


class _Reseating:
    """Fills the seats from the top down. Each takes the first of these that avoids a rematch:

    1. a player from the highest score group left;
    2. the highest player left, after a swap with a player on equal points at an earlier table;
    3. a float: the highest player left who has met nobody at the table;
    4. the highest player left, after a swap with any player at the nearest earlier table.

    At tables of 2, the first two pair any even group in which each has met under half of it.
    """

    def __init__(self, met: PlayerSets, groups: PlayerSets, tables: TablePlan) -> None:
        self.met, self.groups, self.tables = met, groups, tables
        players, count = met.shape
        self.events = np.arange(count)
        self.order: Ranks = np.arange(players, dtype=np.uint8)[:, None].repeat(count, axis=1)
        self.left = np.full(count, (1 << (players - tables.byes)) - 1, dtype=np.uint64)
        # The players at each full table, and at all of them.
        self.members = np.zeros((len(tables.sizes), count), dtype=np.uint64)
        self.settled = np.zeros(count, dtype=np.uint64)

    def fill(self) -> Ranks:
        """The player at each seat."""
        for table in range(len(self.tables.sizes) - self.tables.byes):
            start, end = self.tables.starts[table], self.tables.ends[table]
            self.order[start] = _highest(self.left)
            self.left ^= _ONE << self.order[start]
            for seat in range(start + 1, end):
                self._fill_seat(table, seat)
            self.members[table] = np.bitwise_or.reduce(_ONE << self.order[start:end])
            self.settled |= self.members[table]
        return self.order

    def _fill_seat(self, table: int, seat: int) -> None:
        here = self.order[self.tables.starts[table] : seat]
        free = self.left & ~np.bitwise_or.reduce(_look_up(self.met, here, self.events))
        highest = _highest(self.left)
        in_group = free & _look_up(self.groups, highest, self.events)
        chosen = self.order[seat] = np.where(in_group, _highest(in_group), highest)
        stuck = self._swap(table, seat, np.flatnonzero(in_group == 0), equal_points=True)
        can_float = free[stuck] != 0
        floats = stuck[can_float]
        chosen[floats] = self.order[seat][floats] = _highest(free[floats])
        self._swap(table, seat, stuck[~can_float], equal_points=False)
        self.left ^= _ONE << chosen

    def _swap(self, table: int, seat: int, events: Integers, equal_points: bool) -> Integers:
        """End the rematch that the player at `seat` makes. Gives the events where that fails.

        That player moves to an earlier table, or else the only one here whom they have met.
        """
        if not table or not len(events):
            return events
        start = self.tables.starts[table]
        here = self.order[start : seat + 1].take(events, axis=1)
        met = _look_up(self.met, here, events)
        rivals = met[-1] & np.bitwise_or.reduce(_ONE << here)
        movers = np.array([here[-1], _highest(rivals)])
        stays = here != movers[:, None]
        welcome = self.settled[events] & ~np.bitwise_or.reduce(met * stays, axis=1)
        welcome[1] *= np.bitwise_count(rivals) == 1
        if equal_points:
            welcome &= _look_up(self.groups, movers, events)
        failed = np.ones(len(events), dtype=np.bool_)
        for mover, partners in zip(movers, welcome, strict=True):
            if len(hopeful := np.flatnonzero(partners * failed)):
                moved = self._move(table, mover[hopeful], partners[hopeful], events[hopeful])
                failed[hopeful[moved]] = False
        return events[failed]

    def _move(self, table: int, movers: Ranks, partners: PlayerSets, events: Integers) -> Flags:
        """Swap each mover with one of its `partners`, at the nearest table where the mover fits."""
        earlier = self.members[table - 1 :: -1].take(events, axis=1)
        # A mover can replace anyone at a table of strangers, or the only one whom they have met.
        known = earlier & _look_up(self.met, movers, events)
        partners = np.where(known, known, earlier) & partners * (np.bitwise_count(known) <= 1)
        moved: Flags = partners.any(axis=0)
        events, movers, partners = events[moved], movers[moved], partners[:, moved]
        nearest = (partners != 0).argmax(axis=0)
        partner = _highest(partners[nearest, np.arange(len(events))])
        seats = self.order[: self.tables.ends[table]].take(events, axis=1)
        # Seats not yet filled may hold anything, but they come after the one that is looked for.
        here, there = (seats == movers).argmax(axis=0), (seats == partner).argmax(axis=0)
        self.order[here, events], self.order[there, events] = partner, movers
        both = _ONE << partner | _ONE << movers
        self.members[table - 1 - nearest, events] ^= both
        self.settled[events] ^= both
        return moved


def _look_up(sets: PlayerSets, players: Ranks | Integers, events: Integers) -> PlayerSets:
    """`sets[players, events]`, but quicker."""
    return sets.take(players * np.intp(sets.shape[1]) + events)
