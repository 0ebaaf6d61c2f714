"""Planning a tournament: the one call that the other parts of the engine serve."""

from collections.abc import Hashable, Iterable

from kirkman._arguments import seconds_allowed, whole_number
from kirkman._progress import Reporter
from kirkman.designs import Design
from kirkman.designs._formats.sheets.seating import ScheduleFile
from kirkman.tournaments._request import checked_request
from kirkman.tournaments._schedule import Schedule


def schedule(
    players: int | Iterable[Hashable],
    table_size: int,
    rounds: int | None = None,
    *,
    premium: Iterable[Hashable] | None = None,
    byes: bool = False,
    apart: Iterable[Iterable[Hashable]] = (),
    played: Schedule | ScheduleFile | Design | None = None,
    keep: int | None = None,
    time_limit: float | None = 5,
    seed: int = 0,
    progress: Reporter | None = None,
) -> Schedule:
    """Seat `players` at tables of `table_size`, with the fewest repeats, then the fewest hosts.

    Repeats are spread evenly: a pair that meets m times costs (m − 1)². The result says what is
    proved about repeats and hosts. The limits are 2,500 players, 2,500 rounds, tables of 100 and
    10,000,000 meetings. Ctrl-C raises `kirkman.Interrupted` with the best schedule so far.

    Args:
        players: Their names, or how many there are; they are then numbered from 1.
        table_size: The seats at a full table. Leftover players make some tables smaller.
        rounds: How many, played ones included. By default, as many as `played` has if some of
            them are not kept, and otherwise the most found without a repeat.
        premium: Those who can host already; by default, the premium players of `played`. Others
            host only if these are too few.
        byes: Keep every table full, and let leftover players sit out in turn.
        apart: Groups of players, no two of whom may share a table.
        played: An earlier schedule, whose rounds keep their tables, seats, hosts and byes.
            Players may have left or joined since.
        keep: How many of the first rounds of `played` were really played, if not all. The search
            starts from the others.
        time_limit: Seconds for the search, not counting compilation. With None, a search that
            cannot meet its bound runs its full course, which can take hours.
        seed: Fixes the schedule, unless the time limit ends the search.
        progress: Called now and then with a `kirkman.Progress`.
    """
    request = checked_request(players, table_size, rounds, premium, byes, apart, played, keep)
    limit, seed = seconds_allowed(time_limit), whole_number("the seed", seed, 0, 2**63 - 1)
    # Here, so that bad input is refused and schedules are read without loading numba.
    from kirkman.tournaments._engine.stages import plan

    return plan(request, limit, seed, progress)
