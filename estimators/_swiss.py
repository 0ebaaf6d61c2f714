"""The description of a Swiss event, which every top-cut method takes."""

from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import NamedTuple

from kirkman import InputError
from kirkman._internal import one_of, shown, whole_number

MAX_PLAYERS = 100_000
MAX_ROUNDS = 100
MAX_POINTS = 1_000
_DECIMALS = 3
# Lets 0.3333 stand for a third.
_TYPING_TOLERANCE = 1e-4


class _Preset(NamedTuple):
    table_size: int
    win_points: int
    draw_points: int
    draw_rate: float
    intentional_draws: bool


_DEFAULT = _Preset(4, 5, 1, 0.04, intentional_draws=False)
_PRESETS = {
    "commander": _Preset(4, 5, 1, 0.20, intentional_draws=True),
    "duel": _Preset(2, 3, 1, 0.03, intentional_draws=True),
}


class Record(NamedTuple):
    """A player's wins and draws. The other rounds are losses, and a bye counts as a win."""

    wins: int
    draws: int


@dataclass(frozen=True, init=False)
class Swiss:
    """A Swiss event in which the top `cut` of `players` advance after `rounds` rounds.

    A table has one winner, or all its players draw. `preset` fills what is not given:

    - None: tables of 4, 5 points a win and 1 a draw, 4% draws (a win probability of 0.24).
    - "commander": tables of 4, 5 and 1 points, 20% draws, and intentional draws.
    - "duel": tables of 2, 3 and 1 points, 3% draws, and intentional draws.

    `draw_rate` is the share of tables that draw without agreeing to. It and `win_probability`
    fix each other by p(win) = (1 − p(draw)) / table size. With `intentional_draws`, a table
    draws the last round if that puts all its players in the cut. Players left over make tables
    short, or with `byes` sit out and score a win; at tables of 2 these are the same.

    A preset only guesses how often players draw. So where it supplies the draw rate or the
    intentional draws, they vary between simulated events; what is given here is held fixed.

    The limits are 100,000 players, 100 rounds, and 1,000 points a win with three decimals.
    """

    players: int
    rounds: int
    cut: int
    table_size: int
    win_points: float
    draw_points: float
    draw_rate: float
    intentional_draws: bool
    byes: bool
    draw_rate_varies: bool
    intentional_draws_vary: bool

    def __init__(
        self,
        players: int,
        rounds: int,
        cut: int,
        *,
        preset: str | None = None,
        table_size: int | None = None,
        win_points: float | None = None,
        draw_points: float | None = None,
        win_probability: float | None = None,
        draw_rate: float | None = None,
        intentional_draws: bool | None = None,
        byes: bool = False,
    ) -> None:
        usual = _DEFAULT if preset is None else _PRESETS[one_of("the preset", preset, _PRESETS)]
        players = whole_number("the number of players", players, 2, MAX_PLAYERS)
        rounds = whole_number("the number of rounds", rounds, 1, MAX_ROUNDS)
        cut = whole_number("the cut", cut, 1)
        if cut > players:
            raise InputError(f"the cut is {shown(cut)}, above the field of {players:,} players")
        size = usual.table_size if table_size is None else table_size
        size = whole_number("the table size", size, 2)
        if size > players:
            raise InputError(f"{players:,} players cannot fill a table of {shown(size)}")
        win = _points("a win", usual.win_points if win_points is None else win_points)
        draw = _points("a draw", usual.draw_points if draw_points is None else draw_points)
        if win <= draw:
            raise InputError(
                f"the points for a win ({win:g}) must be above the points for a draw ({draw:g})"
            )
        rate_given = win_probability is not None or draw_rate is not None
        agreed = usual.intentional_draws if intentional_draws is None else intentional_draws
        vars(self).update(
            players=players,
            rounds=rounds,
            cut=cut,
            table_size=size,
            win_points=win,
            draw_points=draw,
            draw_rate=_draw_rate(size, win_probability, draw_rate)
            if rate_given
            else usual.draw_rate,
            intentional_draws=bool(agreed),
            byes=bool(byes),
            draw_rate_varies=preset is not None and not rate_given,
            intentional_draws_vary=preset is not None and intentional_draws is None,
        )

    @property
    def win_probability(self) -> float:
        """The chance that a given player wins a full table."""
        return (1 - self.draw_rate) / self.table_size

    @property
    def loss_probability(self) -> float:
        """The chance that a given player loses at a full table."""
        return self.win_probability * (self.table_size - 1)

    def total(self, wins: int, draws: int) -> float:
        """The points that a record scores."""
        return _tidy(float(wins) * self.win_points + float(draws) * self.draw_points)

    def minimal_records(self, total: float) -> tuple[Record, ...]:
        """The possible records that reach `total` with no win or draw to spare, by rising wins."""
        total = _number("the total", total, MAX_ROUNDS * MAX_POINTS)
        minimal: list[Record] = []
        for record in possible_records(self):
            if self.total(*record) >= total and (not minimal or record.draws < minimal[-1].draws):
                minimal.append(record)
        return tuple(minimal)

    def __str__(self) -> str:
        agreed = ", plus intentional draws in the last round" if self.intentional_draws else ""
        rounds = "1 round" if self.rounds == 1 else f"{self.rounds} rounds"
        about = "About " if self.draw_rate_varies else ""
        return (
            f"Top {self.cut:,} of {self.players:,} players after {rounds}, "
            f"at tables of {self.table_size}.\n"
            f"A win scores {self.win_points:g} and a draw {self.draw_points:g}. "
            f"{about}{100 * self.draw_rate:.4g}% of tables draw{agreed}."
        )


def possible_records(event: Swiss) -> list[Record]:
    """The final records that play can give, by rising wins and then draws."""
    if event.draw_rate == 1:
        return [Record(0, event.rounds)]
    most_draws = event.rounds if event.draw_rate else int(event.intentional_draws)
    return [
        Record(wins, draws)
        for wins in range(event.rounds + 1)
        for draws in range(min(most_draws, event.rounds - wins) + 1)
    ]


def checked_event(event: object) -> Swiss:
    """`event`, if it is a Swiss event."""
    if not isinstance(event, Swiss):
        raise InputError(f"the event must be a Swiss(players, rounds, cut), not {shown(event)}")
    return event


def _tidy(points: float) -> float:
    """Points without binary rounding error, so that equal totals compare equal."""
    rounded = round(points, _DECIMALS)
    return int(rounded) if rounded == int(rounded) else rounded


def _number(name: str, value: object, most: int) -> float:
    number = float(value) if isinstance(value, Decimal) and value.is_finite() else value
    if isinstance(number, bool) or not isinstance(number, Real) or number < 0 or not number <= most:
        raise InputError(f"{name} must be a number from 0 to {most:,}, not {shown(value)}")
    return float(number)


def _points(result: str, value: object) -> float:
    points = _number(f"the points for {result}", value, MAX_POINTS)
    if abs(points - _tidy(points)) > 1e-9:
        raise InputError(f"the points for {result} may have three decimals at most, not {points}")
    return _tidy(points)


def _draw_rate(table_size: int, win_probability: object, draw_rate: object) -> float:
    """The draw rate that one of the two figures gives, or that both agree on."""
    rule = "p(win) = (1 - p(draw)) / table size"
    if win_probability is None:
        return _number("the draw rate", draw_rate, 1)
    win = _number("the win probability", win_probability, 1)
    if draw_rate is None:
        implied = round(1 - table_size * win, 12)
        if implied < 0:
            raise InputError(
                f"a win probability of {win} breaks {rule}: "
                f"at tables of {table_size} it is at most 1/{table_size}"
            )
        return abs(implied)
    draw = _number("the draw rate", draw_rate, 1)
    if abs(win - (1 - draw) / table_size) > _TYPING_TOLERANCE:
        raise InputError(
            f"a win probability of {win:g} breaks {rule}: a draw rate of {draw:g} at tables of "
            f"{table_size} gives {(1 - draw) / table_size:g}; give only one of the two"
        )
    return draw
