"""What the organiser asks for: checked, and turned from names into numbers."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import chain
from math import comb, prod

import numpy as np

from kirkman import InputError
from kirkman._arguments import shown, whole_number
from kirkman.designs import Design
from kirkman.designs._design import Block, _listed
from kirkman.designs._formats.sheets.cells import folded
from kirkman.designs._formats.sheets.seating import Byes, Hosts, ScheduleFile
from kirkman.tournaments._engine.event import Event, Flags, Numbers, count_meetings, table_sizes
from kirkman.tournaments._reading import as_schedule_file
from kirkman.tournaments._schedule import Schedule

MAX_PLAYERS = 2_500
MAX_ROUNDS = 2_500
MAX_TABLE_SIZE = 100
MAX_MEETINGS = 10_000_000

Rounds = tuple[tuple[Block, ...], ...]


@dataclass(frozen=True, eq=False)
class Request:
    """An event and its names. `event.rounds` is 0 if the length is left to us.

    Attributes:
        labels: The players by number, then those who have left.
        past: The played rounds by round, table and seat, with -1 for no one.
        past_hosts: Who opened each of their tables, or None where that is not known.
        past_byes: Who sat out each of them.
    """

    event: Event
    labels: tuple[Hashable, ...]
    past: Numbers
    past_hosts: Hosts
    past_byes: Byes
    table_size: int
    has_marks: bool


def checked_request(
    players: int | Iterable[Hashable],
    table_size: int,
    rounds: int | None,
    premium: Iterable[Hashable] | None,
    byes: bool,
    apart: Iterable[Iterable[Hashable]],
    played: Schedule | ScheduleFile | Design | None,
    keep: int | None,
) -> Request:
    """The arguments of `schedule` as a request, or an InputError."""
    numbers = _numbered(players)
    count = len(numbers)
    table_size = whole_number("the table size", table_size, 2, MAX_TABLE_SIZE)
    if byes and count < table_size:
        raise InputError(
            f"with byes every table is full, and {count} cannot fill {table_size} seats"
        )
    sizes = table_sizes(count, table_size, byes)
    if played is None and keep is not None:
        raise InputError("keep needs played, the schedule whose first rounds it keeps")
    earlier = as_schedule_file(Design(rounds=[]) if played is None else played, "played")
    shape = _checked_shape(earlier.design)
    kept, past_hosts, past_byes = _kept(earlier, keep)
    labels = _everyone(numbers, kept, past_byes)
    past, pending = np.split(_in_numbers(earlier.design, labels, shape), [len(kept)])
    rounds = len(pending) if rounds is None else _rounds_left(rounds, len(past))
    if premium is None and earlier.premium is not None:
        premium = [player for player in earlier.premium if player in numbers]
    filled = (past >= 0).sum(axis=2)
    meetings = int((filled * (filled - 1)).sum()) // 2 + rounds * sum(comb(s, 2) for s in sizes)
    whole_number("the number of meetings (pairs at a table, in all)", meetings, 0, MAX_MEETINGS)
    marked = np.zeros(count, bool)
    marked[_chosen(() if premium is None else premium, numbers, "the premium players")] = True
    present = np.where(past < count, past, -1)
    bench = count - sum(sizes)
    event = Event(
        sizes=sizes,
        rounds=rounds,
        met=count_meetings(present, count),
        apart=_apart(apart, numbers, len(sizes), bench),
        aside=_turns_aside(past, len(labels), table_size, bench)[:count],
        marked=marked,
        played=tuple((int(row.any(axis=1).sum()), count - int(row.sum())) for row in present >= 0),
        pending=np.where(pending < count, pending, -1),
    )
    return Request(event, labels, past, past_hosts, past_byes, table_size, premium is not None)


def _numbered(players: int | Iterable[Hashable]) -> dict[Hashable, int]:
    if not isinstance(players, Iterable):
        players = range(1, whole_number("the number of players", players, 2, MAX_PLAYERS) + 1)
    labels = _labels(players, "the players")
    whole_number("the number of players", len(labels), 2)
    label, times = Counter(labels).most_common(1)[0]
    if times > 1:
        raise InputError(f"the players hold {shown(label)} twice; give each a name of their own")
    return {label: number for number, label in enumerate(labels)}


def _labels(items: object, name: str) -> list[Hashable]:
    labels = _listed(items, name, MAX_PLAYERS)
    try:
        usable = None not in set(labels)
    except TypeError:
        usable = False
    if not usable:
        raise InputError(f"{name}: each name must be hashable, and not None")
    return labels


def _chosen(items: object, numbers: dict[Hashable, int], name: str) -> list[int]:
    labels = _labels(items, name)
    for label in labels:
        if label not in numbers:
            raise InputError(f"{name}: {shown(label)} is not one of the players")
    return sorted({numbers[label] for label in labels})


def _rounds_left(rounds: int, played: int) -> int:
    rounds = whole_number("the number of rounds", rounds, 1, MAX_ROUNDS)
    if rounds <= played:
        raise InputError(
            f"nothing is left to plan: the number of rounds is {rounds}, and that includes the "
            f"{played} played; ask for more rounds, or keep fewer"
        )
    return rounds - played


def _apart(groups: object, numbers: dict[Hashable, int], tables: int, bench: int) -> Flags:
    apart = np.zeros((len(numbers), len(numbers)), bool)
    for number, group in enumerate(_listed(groups, "the groups kept apart", 100_000), 1):
        name = f"group {number} of those kept apart"
        members = _chosen(group, numbers, name)
        if len(members) < 2:
            raise InputError(f"{name} needs at least two different players")
        if len(members) > tables + bench:
            raise InputError(
                f"{name} has {len(members)} players, who need a table each, "
                f"and the number of tables is {tables}"
            )
        apart[np.ix_(members, members)] = True
    np.fill_diagonal(apart, False)
    return apart


def _kept(played: ScheduleFile, keep: int | None) -> tuple[Rounds, Hosts, Byes]:
    """The rounds that were really played, with their hosts and byes."""
    rounds = played.design.rounds or ()
    keep = len(rounds) if keep is None else whole_number("the rounds to keep", keep, 0)
    if keep > len(rounds):
        raise InputError(f"cannot keep {shown(keep)} rounds; the schedule has {len(rounds)}")
    if () in rounds[:keep]:
        raise InputError(f"played round {rounds.index(()) + 1} has no tables; keep fewer rounds")
    hosts = played.hosts or tuple((None,) * len(tables) for tables in rounds)
    seated = (set(chain(*tables)) for tables in rounds[:keep])
    byes = played.byes or tuple(
        tuple(player for player in played.design.points if player not in present)
        for present in seated
    )
    return rounds[:keep], hosts[:keep], byes[:keep]


def _everyone(numbers: dict[Hashable, int], kept: Rounds, byes: Byes) -> tuple[Hashable, ...]:
    """The players, then those of the played rounds who have left."""
    before = dict.fromkeys(chain.from_iterable(chain(*kept, byes)))
    left = [player for player in before if player not in numbers]
    _check_spelling(left, [player for player in numbers if player not in before])
    if left and len(left) == len(before):
        raise InputError(f"no one in the played rounds, such as {shown(left[0])}, is a player now")
    return (*numbers, *left)


def _in_numbers(played: Design, labels: tuple[Hashable, ...], shape: tuple[int, ...]) -> Numbers:
    everyone = {label: number for number, label in enumerate(labels)}
    array = np.full(shape, -1)
    for row, tables in zip(array, played.rounds or (), strict=True):
        for seats, table in zip(row, tables, strict=False):
            seats[: len(table)] = [everyone.get(player, -1) for player in table]
    return array


def _checked_shape(played: Design) -> tuple[int, int, int]:
    """The rounds, the most tables in a round, and the most seats at a table."""
    if played._round_sizes is None:
        raise InputError("the played schedule has tables but no rounds; group them into rounds")
    whole_number("the number of players in played rounds", len(played.points), 0, MAX_PLAYERS)
    rounds = whole_number("the number of played rounds", len(played._round_sizes), 0, MAX_ROUNDS)
    seats = int(played._incidence.sizes.max(initial=1))
    whole_number("the size of a played table", seats, 1, MAX_TABLE_SIZE)
    shape = rounds, max([1, *played._round_sizes]), seats
    whole_number("played rounds × their most tables × most seats", prod(shape), 0, MAX_MEETINGS)
    return shape


def _check_spelling(left: list[Hashable], joined: list[Hashable]) -> None:
    """One who seems to have left and one who seems to have joined may be the same person."""
    newcomers = {folded(player): player for player in joined}
    for player in left:
        if (twin := newcomers.get(folded(player))) is not None:
            raise InputError(
                f"the played rounds have {shown(player)} and the players {shown(twin)}; "
                "write the name the same way in both"
            )


def _turns_aside(past: Numbers, everyone: int, table_size: int, bench: int) -> Numbers:
    """The played rounds that each has missed or, if nobody sits out now, spent at a short table."""
    seated = past >= 0
    if bench:
        return len(past) - np.bincount(past[seated], minlength=everyone)
    short = seated.sum(axis=2, keepdims=True) < table_size
    return np.bincount(past[seated & short], minlength=everyone)
