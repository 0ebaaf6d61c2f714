"""Simulated annealing on who sits where, a round at a time.

A round is a row of places. Table `i` holds the places `starts[i]:starts[i + 1]`, and the places
past the last table are the bench. While one round is reseated the others stand still, so the
cost of each player at each table is tabulated once, and a swap is then judged in constant time.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kirkman._compiling import compiled, inlined

Numbers = NDArray[np.int64]
Meetings = NDArray[np.int16]
Reals = NDArray[np.float32]

# The kinds of fault, gravest first. A pair that meets m times adds (m - 1)² to REPEATS.
KINDS = 5
UNFAIR_BYES, REPEATS, HOSTLESS, UNFAIR_TABLES, UNFAIR_DUTY = range(KINDS)
# The turns that players share: sitting out or at a short table, and opening a table.
ASIDE, OPENING = range(2)
# A player who costs nothing is offered swaps one time in eight: when these random bits are 0.
_SKIP_BITS = 7 << 16


class Quotas(NamedTuple):
    """Player `p` should take turn `u` from `low[u, p]` to `high[u, p]` times.

    Taking d too few or too many adds d² to the faults of kind `fault[u, p]`. Place `s` gives a
    turn of kind `u` if `places[u, s]` is 1.
    """

    places: Numbers
    low: Numbers
    high: Numbers
    fault: Numbers


class Ledger(NamedTuple):
    """What the rounds add up to: meetings by pair, turns by player, and faults by kind."""

    met: Meetings
    turns: Numbers
    faults: Numbers


@inlined
def _meeting_cost(met: int) -> int:
    """What one more meeting costs a pair that has met `met` times."""
    return max(0, 2 * met - 1)


@inlined
def _turn_cost(taken: int, low: int, high: int) -> int:
    """What one more turn costs a player who has `taken` some."""
    return max(0, 2 * (taken - high) + 1) + min(0, 2 * (taken - low) + 1)


@compiled
def book(row: Numbers, starts: Numbers, quotas: Quotas, ledger: Ledger, sign: int) -> None:
    """Enter a round in the ledger (`sign` 1), or strike it out (-1)."""
    met, turns, faults = ledger
    leaving = (1 - sign) // 2
    for table in range(len(starts) - 1):
        for first in range(starts[table], starts[table + 1]):
            for second in range(starts[table], first):
                a, b = row[first], row[second]
                faults[REPEATS] += sign * _meeting_cost(met[a, b] - leaving)
                met[a, b] += sign
                met[b, a] += sign
    for turn in range(2):
        for place in range(len(row)):
            if quotas.places[turn, place]:
                p = row[place]
                cost = _turn_cost(
                    turns[turn, p] - leaving, quotas.low[turn, p], quotas.high[turn, p]
                )
                faults[quotas.fault[turn, p]] += sign * cost
                turns[turn, p] += sign


class Bath(NamedTuple):
    """The heat: `weights` prices each kind of fault, and `noise` is logistic, of 2^j + n values.

    `costs` and `opening` are room to work in, a row for each table and one for the bench.
    """

    weights: Reals
    noise: Reals
    costs: Reals
    opening: Reals


@inlined
def _tabulate(row: Numbers, starts: Numbers, quotas: Quotas, ledger: Ledger, bath: Bath) -> None:
    """Price each player at each table, and as an opener, for a round that is struck out."""
    n, met = len(row), ledger.met
    costs, opening = bath.costs, bath.opening
    for table in range(len(starts)):
        aside = starts[table] < n and quotas.places[ASIDE, starts[table]]
        for p in range(n):
            costs[table, p] = _price(ASIDE, p, quotas, ledger, bath) if aside else 0
    for table in range(len(starts) - 1):
        for place in range(starts[table], starts[table + 1]):
            mate = row[place]
            for p in range(n):
                costs[table, p] += np.float32(_meeting_cost(met[mate, p]))
    for p in range(n):
        opening[p] = _price(OPENING, p, quotas, ledger, bath)


@inlined
def _price(turn: int, p: int, quotas: Quotas, ledger: Ledger, bath: Bath) -> float:
    cost = _turn_cost(ledger.turns[turn, p], quotas.low[turn, p], quotas.high[turn, p])
    return float(bath.weights[quotas.fault[turn, p]] * cost)


@inlined
def _swap_each(
    row: Numbers,
    table_at: Numbers,
    opens: Numbers,
    met: Meetings,
    bath: Bath,
    heat: float,
    luck: int,
) -> int:
    """Offer each place the other players in turn, and make the swap that looks best in the heat."""
    n, costs, opening, noise = len(row), bath.costs, bath.opening, bath.noise
    bench = len(costs) - 1
    # Unsigned indices spare numba its test for negative ones.
    for first in range(n):
        luck = luck * 6364136223846793005 + 1442695040888963407
        offset = (luck >> 44) & (len(noise) - n - 1)
        a, here = np.uint32(row[first]), np.uint32(table_at[first])
        staying, opener, seated = costs[here, a], opens[first], int(here < bench)
        if staying <= 0 and opener * opening[a] <= 0 and luck & _SKIP_BITS:
            continue
        best, partner = 0.0, first
        for second in range(n):
            b, there = np.uint32(row[second]), np.uint32(table_at[second])
            change = np.float32(opener - opens[second]) * (opening[b] - opening[a])
            if here != there:
                change += costs[there, a] - staying + costs[here, b] - costs[there, b]
                change -= np.float32(_meeting_cost(met[a, b]) * (seated + int(there < bench)))
            elif opener == opens[second]:
                continue
            felt = change - heat * noise[np.uint32(offset + second)]
            if felt < best:
                best, partner = felt, second
        row[first], row[partner] = row[partner], row[first]
        if table_at[first] != table_at[partner]:
            _replace(costs, table_at[first], met, row[partner], row[first])
            _replace(costs, table_at[partner], met, row[first], row[partner])
    return luck


@inlined
def _replace(costs: Reals, table: int, met: Meetings, old: int, new: int) -> None:
    if table < len(costs) - 1:
        for p in range(len(met)):
            costs[table, p] += np.float32(_meeting_cost(met[new, p]) - _meeting_cost(met[old, p]))


class Record(NamedTuple):
    """The best rounds so far with their faults, and the faults at which to stop."""

    seats: Numbers
    faults: Numbers
    goal: Numbers


@inlined
def _less(faults: Numbers, others: Numbers) -> bool:
    for kind in range(len(faults)):
        if faults[kind] != others[kind]:
            return bool(faults[kind] < others[kind])
    return False


@compiled
def reseat(
    seats: Numbers,
    starts: Numbers,
    table_at: Numbers,
    quotas: Quotas,
    ledger: Ledger,
    record: Record,
    bath: Bath,
    heat: float,
    luck: int,
    first: int,
    last: int,
) -> int:
    """Make visits `first` to `last`, to the rounds in turn. Return where it stopped."""
    for visit in range(first, last):
        if not _less(record.goal, record.faults):
            return visit
        row = seats[visit % len(seats)]
        book(row, starts, quotas, ledger, -1)
        _tabulate(row, starts, quotas, ledger, bath)
        luck = _swap_each(row, table_at, quotas.places[OPENING], ledger.met, bath, heat, luck)
        book(row, starts, quotas, ledger, 1)
        if _less(ledger.faults, record.faults):
            for kind in range(len(ledger.faults)):
                record.faults[kind] = ledger.faults[kind]
            for number in range(len(seats)):
                for place in range(len(row)):
                    record.seats[number, place] = seats[number, place]
    return last
