"""A schedule as a page to print."""

from collections import defaultdict
from collections.abc import Hashable
from importlib.resources import files
from typing import NamedTuple
from unicodedata import normalize

from kirkman import InputError
from kirkman.tournaments._pages.text import Round, Table, default_title, shown_rounds
from kirkman.tournaments._schedule import Schedule

MAX_PAGE_SEATS = 200_000
# At larger tables a card would be all names, and the page would grow with their square.
_LARGEST_TABLE_ON_CARDS = 12


class _Stop(NamedTuple):
    """A player's place in one round; `table` is None for a bye."""

    round: int
    table: Table | None
    seat: int = 0


def as_html(schedule: Schedule, title: str) -> str:
    """One self-contained page: the rounds with room for scores, then a card for each player."""
    from jinja2 import Environment, StrictUndefined

    seats = len(schedule.design.points) * len(schedule.rounds)
    if seats > MAX_PAGE_SEATS:
        raise InputError(
            f"the page would hold {seats:,} seats, past the limit of {MAX_PAGE_SEATS:,}; "
            "plan fewer rounds, or write CSV"
        )
    rounds = list(shown_rounds(schedule))
    page = files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(page).render(
        title=title or default_title(schedule),
        schedule=schedule,
        rounds=rounds,
        itineraries=_itineraries(schedule, rounds),
        with_company=max(map(len, schedule.design.blocks)) <= _LARGEST_TABLE_ON_CARDS,
    )


def _itineraries(schedule: Schedule, rounds: list[Round]) -> dict[Hashable, list[_Stop]]:
    """The stops of each present player, in the order in which one looks up a name."""
    stops: defaultdict[Hashable, list[_Stop]] = defaultdict(list)
    for round_ in rounds:
        for table in round_.tables:
            for seat, player in enumerate(table.players, 1):
                stops[player].append(_Stop(round_.number, table, seat))
        for player in round_.byes:
            stops[player].append(_Stop(round_.number, None))
    return {player: stops[player] for player in sorted(schedule.players, key=_alphabetical)}


def _alphabetical(player: Hashable) -> tuple[int, str]:
    return (
        (player, "") if isinstance(player, int) else (0, normalize("NFD", str(player)).casefold())
    )
