"""Sharing seats and the duty of hosting, once it is settled who meets whom.

Both are improved along augmenting paths: a player hands a turn to a table-mate, who hands one on
at another table, until it reaches someone who has had too few. Tables are arrays by round, table
and seat, with -1 for an empty seat.
"""

from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from kirkman.tournaments._engine.tables import Flags, Numbers, seats_of, whereabouts

# For a player: the rounds in which a turn can be handed over, and to whom.
Offers = Callable[[int], tuple[Numbers, Numbers]]
# A round, the player who gives up a turn in it, and the one who takes it.
Handover = tuple[int, int, int]


def _path(start: int, offers: Offers, wanting: Flags, stuck: Flags) -> list[Handover]:
    """Handovers from `start` to a wanting player, avoiding the stuck.

    If there are none, everyone reached becomes stuck.
    """
    came = {start: (-1, -1)}
    seen = stuck.copy()
    seen[start] = True
    queue = deque([start])
    while queue:
        giver = queue.popleft()
        rounds, takers = offers(giver)
        ends = np.flatnonzero(wanting[takers])
        if len(ends):
            steps = [(int(rounds[ends[0]]), giver, int(takers[ends[0]]))]
            while (player := steps[-1][1]) != start:
                steps.append((*came[player], player))
            return steps
        fresh = ~seen[takers]
        seen[takers] = True
        for number, taker in zip(rounds[fresh].tolist(), takers[fresh].tolist(), strict=True):
            if taker not in came:
                came[taker] = number, giver
                queue.append(taker)
    stuck |= seen
    return []


def share_duty(tables: Numbers, hosts: Flags) -> Numbers:
    """Who hosts each table, as evenly as these tables allow; -1 where no host sits."""
    present = np.where(seats_of(tables, hosts), tables, -1)
    duty = np.zeros(len(hosts) + 1, np.int64)
    on_duty = np.empty(tables.shape[:2], np.int64)
    for number, seated in enumerate(present):
        duty[-1] = len(tables) + 1
        on_duty[number] = seated[np.arange(len(seated)), duty[seated].argmin(axis=1)]
        duty[on_duty[number]] += 1
    duty = duty[:-1]
    table_of, _ = whereabouts(tables, len(hosts))

    def offers(host: int) -> tuple[Numbers, Numbers]:
        rounds = np.flatnonzero(on_duty[np.arange(len(tables)), table_of[:, host]] == host)
        mates = present[rounds, table_of[rounds, host]]
        return rounds[np.nonzero(mates >= 0)[0]], mates[mates >= 0]

    stuck = ~hosts
    while not stuck.all() and np.ptp(duty[~stuck]) > 1:
        busiest = int(np.where(stuck, -1, duty).argmax())
        for number, giver, taker in _path(busiest, offers, duty < duty[busiest] - 1, stuck):
            on_duty[number, table_of[number, giver]] = taker
            duty[giver] -= 1
            duty[taker] += 1
    return on_duty


def share_seats(tables: Numbers, taken: Numbers) -> Numbers:
    """The tables in a seat order that gives each player each seat about equally often.

    `taken[player, seat]` counts the played rounds. With full tables and nothing played, a player
    who has one seat twice more than another always has a path, so all end within one (de Werra).
    """
    tables, taken = tables.copy(), np.vstack([taken, taken[:1]])
    for seated in tables:
        _seat_greedily(seated, taken)
    taken = taken[:-1]
    table_of, seat_of = whereabouts(tables, len(taken))

    def offers(often: int, seldom: int, player: int) -> tuple[Numbers, Numbers]:
        rounds = np.flatnonzero(seat_of[:, player] == often)
        mates = tables[rounds, table_of[rounds, player], seldom]
        return rounds[mates >= 0], mates[mates >= 0]

    def even_out(player: int, often: int, seldom: int, stuck: Flags) -> bool:
        lead = taken[:, often] - taken[:, seldom]
        steps = _path(player, partial(offers, often, seldom), lead < lead[player] - 2, stuck)
        for number, giver, taker in steps:
            tables[number, table_of[number, giver], [often, seldom]] = taker, giver
            seat_of[number, [giver, taker]] = seldom, often
            taken[giver, [often, seldom]] += -1, 1
            taken[taker, [often, seldom]] += 1, -1
        return bool(steps)

    # Each path lowers the sum of the squared counts, so this ends.
    improved = True
    while improved:
        improved = False
        stuck: dict[tuple[int, int, int], Flags] = {}
        for player in np.flatnonzero(np.ptp(taken, axis=1) > 1).tolist():
            counts = taken[player]
            for often, seldom in np.argwhere(counts[:, None] - counts > 1).tolist():
                while (lead := int(counts[often] - counts[seldom])) > 1:
                    dead = stuck.setdefault((often, seldom, lead), np.zeros(len(taken), bool))
                    if dead[player] or not even_out(player, often, seldom, dead):
                        break
                    improved = True
    return tables


def _seat_greedily(seated: Numbers, taken: Numbers) -> None:
    """From the last seat down, give each to the player at the table who lacks it most."""
    rows = np.arange(len(seated))
    for seat in range(seated.shape[1] - 1, -1, -1):
        waiting = seated[:, : seat + 1]
        lead = taken[waiting, seat] * (seat + 1) - taken[:, : seat + 1].sum(axis=1)[waiting]
        chosen = np.where(seated[:, seat] < 0, seat, lead.argmin(axis=1))
        seated[rows, chosen], seated[:, seat] = seated[:, seat].copy(), seated[rows, chosen]
        taken[seated[:, seat], seat] += 1
