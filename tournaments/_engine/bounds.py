"""What no schedule can beat. Each rule is a function whose docstring says why it is sound.

"Any schedule" means one with the event's table sizes, its played rounds, its pairs kept apart
and fair sit-outs.
"""

from dataclasses import dataclass, replace
from math import comb, isqrt

import numpy as np

from kirkman.tournaments._engine.event import Event, Numbers

# (players, table size): the most repeat-free rounds, where a theorem allows fewer than counting.
_THEOREMS = {
    (12, 3): (4, "no nearly Kirkman triple system has 12 points (Kotzig and Rosa, 1974)"),
    (36, 6): (3, "no two Latin squares of order 6 are orthogonal (Tarry, 1900)"),
    (100, 10): (9, "no plane has order 10 (Lam, Thiel and Swiercz, 1989)"),
}


@dataclass(frozen=True)
class RepeatBounds:
    """Lower bounds on what the planned rounds add.

    `repeats` bounds the repeats, for `reason`. `overlaps` bounds the times that a pair shares two
    rounds, which is m(m - 1)/2 for a pair that meets m times. `cost` bounds the sum of (m - 1)².
    """

    repeats: int
    reason: str
    overlaps: int
    cost: int


def repeat_bounds(event: Event) -> RepeatBounds:
    """The best that the rules give."""
    within = _overlap(event, event.tables, event.bench)
    with_played = [event.rounds * _overlap(event, *past) for past in event.played]
    # A pair that a round shares with one fixed earlier round is a repeat.
    crowding = max([(event.rounds - 1) * within, *with_played]), crowding_reason(event)
    rules = [_too_few_pairs(event), _too_few_partners(event), crowding, _theorem(event)]
    repeats, reason = max(rules, key=lambda rule: rule[0])
    overlaps = comb(event.rounds, 2) * within + sum(with_played)
    cost = max(repeats, overlaps, _level_cost(event, repeats))
    return RepeatBounds(repeats, reason if repeats else "", overlaps, cost)


def crowding_reason(event: Event) -> str:
    """Why rounds overlap when tables are few."""
    tables = min([event.tables, *(tables for tables, _ in event.played)])
    return (
        f"a table of {event.sizes[0]} must hold players who shared one of the {tables} tables "
        "of an earlier round"
        if tables > 1
        else "there is only one table"
    )


def _strangers(event: Event) -> Numbers:
    """For each player, how many others are still there to be met."""
    return np.asarray(((event.met == 0) & ~event.apart).sum(axis=1) - 1)


def _too_few_pairs(event: Event) -> tuple[int, str]:
    """Every meeting beyond the number of pairs that have yet to meet is a repeat."""
    meetings, pairs = event.rounds * event.meetings, int(_strangers(event).sum()) // 2
    reason = f"the rounds hold {meetings:,} meetings, and there are {pairs:,} new pairs"
    return max(0, meetings - pairs), reason


def _too_few_partners(event: Event) -> tuple[int, str]:
    """The same count for each player; a repeat is counted by both of its players.

    With byes, a player sits out the most that is fair, or one round fewer. The number who do the
    latter is known, and they are taken to be those whom it costs least.
    """
    least, most = event.aside_quota
    mates, strangers = event.sizes[-1] - 1, _strangers(event)

    def excess(sat_out: Numbers | int) -> Numbers:
        return np.maximum(0, (event.rounds - sat_out) * mates - strangers)

    if event.bench:
        steps = np.sort((excess(least) - excess(most))[most > least])
        total = excess(most).sum() + steps[: most.sum() - event.rounds * event.bench].sum()
    else:
        total = excess(0).sum()
    return (int(total) + 1) // 2, "some players have more meetings than new people to meet"


def _overlap(event: Event, tables: int, absent: int) -> int:
    """The least pairs that a planned round shares with a round of `tables` tables.

    A table shares fewest when it draws on those tables evenly: its player number j, from 0, then
    joins j // tables former table-mates. At best the `absent`, who had none, take the seats that
    would cost most.
    """
    seats = np.arange(event.seated) - event.starts[event.table_at[: event.seated]]
    return int(np.sort(seats // max(1, tables))[::-1][absent:].sum())


def _theorem(event: Event) -> tuple[int, str]:
    """Striking out a round that has a repeat removes one, until the rest could be repeat-free."""
    most, reason = _longest_by_theorem(event) or (event.rounds, "")
    return max(0, event.rounds - most), reason


def _longest_by_theorem(event: Event) -> tuple[int, str] | None:
    """n rounds of n² players in tables of n extend to a plane, which some orders do not have."""
    size = event.sizes[0]
    if event.players != size * event.tables:
        return None
    if (event.players, size) in _THEOREMS:
        return _THEOREMS[event.players, size]
    two_squares = any(isqrt(size - a * a) ** 2 == size - a * a for a in range(isqrt(size) + 1))
    if event.tables == size and size % 4 in (1, 2) and not two_squares:
        return size - 1, f"no plane has order {size} (Bruck and Ryser, 1949)"
    return None


def _level_cost(event: Event, repeats: int) -> int:
    """The cost is convex, so `repeats` cost least when all pairs share them evenly."""
    pairs = max(1, comb(event.players, 2) - int(event.apart.sum()) // 2)
    taken = event.met[event.met > 1].astype(np.int64) - 1
    each, more = divmod(repeats + int(taken.sum()) // 2, pairs)
    return pairs * each**2 + more * (2 * each + 1) - int(taken @ taken) // 2


def counting_bound(event: Event) -> int:
    """The most rounds that the pairs suffice for, if no one has played yet.

    With byes, someone plays at least the average number of rounds, and must meet new people.
    """
    if event.bench:
        plays = (event.players - 1) // (event.sizes[0] - 1)
        return plays * event.players // (event.players - event.bench)
    return comb(event.players, 2) // event.meetings


def most_rounds(event: Event) -> int:
    """The most rounds that can be planned without adding a repeat, by all the rules."""
    low, high = 0, counting_bound(event)
    if not repeat_bounds(replace(event, rounds=high)).repeats:
        return high
    while low < high:
        middle = (low + high + 1) // 2
        if repeat_bounds(replace(event, rounds=middle)).repeats:
            high = middle - 1
        else:
            low = middle
    return low


def fewest_hosts(event: Event, repeats: int) -> tuple[int, str]:
    """A lower bound on the hosts of any planned rounds that add at most `repeats` repeats.

    The text names the theorem that it rests on, and is empty if counting is enough.
    """
    rules = (_hosts_by_counting(event, repeats), ""), _hosts_of_plane(event, repeats)
    return max(rules, key=lambda rule: rule[0])


def _hosts_of_plane(event: Event, repeats: int) -> tuple[int, str]:
    """n + 1 repeat-free rounds of n² players are a plane, and up to order 8 one over a field."""
    size = event.sizes[0]
    if not event.is_plane(repeats) or size > 8:
        return 0, ""
    return 2 * size - 1, "the theorem of Jamison, Brouwer and Schrijver on planes over a field"


def _hosts_by_counting(event: Event, repeats: int) -> int:
    plays = event.rounds - (event.aside_quota[0] if event.bench else np.zeros(event.players))
    # Each table of each round needs a host who is not sitting out.
    hosts = int(np.searchsorted(np.cumsum(np.sort(plays)[::-1]), event.rounds * event.tables)) + 1
    rules = _guests_meet_too_many, _openers_meet_too_many
    while hosts < event.players and any(rule(event, hosts, repeats) for rule in rules):
        hosts += 1
    return hosts


def _openers_meet_too_many(event: Event, hosts: int, repeats: int) -> bool:
    """Whoever opens a table meets all the others there, and each such pair includes a host."""
    meetings = event.rounds * (event.seated - event.tables)
    return meetings > comb(hosts, 2) + hosts * (event.players - hosts) + repeats


def _guests_meet_too_many(event: Event, hosts: int, repeats: int) -> bool:
    """Whether hosts and guests would meet more often than there are such pairs, plus repeats.

    A table of s with 1 + y hosts holds s - 1 + y(s - 2 - y) such meetings. That is concave in y,
    so the spare hosts add fewest by filling whole tables, and only a full one takes any away.
    """
    spare, size = hosts - event.tables, event.sizes[-1]
    filled, rest = divmod(spare, size - 1)
    if event.players == size * event.tables:
        added = rest * (size - 2 - rest) - filled * (size - 1)
    else:
        added = -spare if filled else 0
    meetings = event.rounds * (event.seated - event.tables + added)
    return meetings > hosts * (event.players - hosts) + repeats
