"""Collects the seats that a file names, in any order, and makes a design of them."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from kirkman import InputError
from kirkman._arguments import shown
from kirkman.designs._design import MAX_POINTS, Design
from kirkman.designs._formats.sheets.cells import Label, folded, heading, label

MAX_SEATS = 5_000_000

ROUND_WORDS = "round|rnd|rd|r|week|day|session"
TABLE_WORDS = "table|tbl|group|pod|block|match|game|flight|board"
BYE_WORDS = "byes?|sits? out|sitting out|sit-?outs?|out|rests?|resting|absent|n/a"

_NUMBERED = re.compile(rf"(?:(?:{ROUND_WORDS}|{TABLE_WORDS}|seat|t) )?([0-9]{{1,9}})(?: 0)?")
_Value = TypeVar("_Value")

Hosts = tuple[tuple[Hashable | None, ...], ...]
Byes = tuple[tuple[Hashable, ...], ...]


@dataclass(frozen=True)
class ScheduleFile:
    """What a file says. All but the design is None if the file does not tell.

    Attributes:
        design: The tables, each in seat order.
        premium: Those who can host.
        hosts: For each round, who opens each table; None for a table with no host marked.
        byes: For each round, those who are listed as sitting out.
    """

    design: Design
    premium: tuple[Hashable, ...] | None = None
    hosts: Hosts | None = None
    byes: Byes | None = None


@lru_cache(maxsize=4096)
def place(text: str) -> Label:
    """Which round, table or seat is meant: "Table 2", "table_02" and "2" all give 2."""
    words = heading(text)
    return int(match[1]) if (match := _NUMBERED.fullmatch(words)) else words or text


@lru_cache(maxsize=4096)
def is_bye(text: str) -> bool:
    """Whether the text, in the place of a table, says that a player sits out."""
    return text in ("-", "–", "—") or bool(re.fullmatch(BYE_WORDS, folded(text)))


class Seating:
    """Seats so far. Errors name earlier lines; the caller adds the present one."""

    def __init__(self) -> None:
        self._tables: dict[Label, dict[Label, list[tuple[int, Label]]]] = {}
        self._lines: dict[Label, dict[Label, int]] = {}
        self._players: dict[str, Label] = {}
        self._hosts: dict[tuple[Label, Label], Label] = {}
        self._byes: dict[Label, list[Label]] = {}
        self._premium: set[Label] = set()
        self._seats = 0

    def player(self, name: str) -> Label:
        """Note a player, who may never be seated."""
        if name not in self._players:
            if len(self._players) == MAX_POINTS:
                raise InputError(f"past the limit of {MAX_POINTS:,} players")
            self._players[name] = label(name)
        return self._players[name]

    def seat(self, round_: Label, table: Label | None, name: str, line: int, seat: int = 0) -> None:
        """Seat a player at a table, or with None let them sit out."""
        self._seats += 1
        if self._seats > MAX_SEATS:
            raise InputError(f"past the limit of {MAX_SEATS:,} seats and byes")
        player, lines = self.player(name), self._lines.setdefault(round_, {})
        if player in lines:
            first = "" if lines[player] == line else f" (also on line {lines[player]})"
            raise InputError(
                f"{shown(player)} is in round {round_} twice{first}; remove one, "
                "or tell two players of one name apart with an initial"
            )
        lines[player] = line
        tables = self._tables.setdefault(round_, {})
        if table is None:
            self._byes.setdefault(round_, []).append(player)
        else:
            tables.setdefault(table, []).append((seat, player))

    def table(self, round_: Label, table: Label | None, names: Iterable[str], line: int) -> Label:
        """Seat a whole table, by default under the next number, and give its key."""
        tables = self._tables.setdefault(round_, {})
        key = len(tables) + 1 if table is None else table
        if key in tables:
            raise InputError(
                f"round {round_} has table {key} twice; renumber it, or add the missing round"
            )
        for name in names:
            self.seat(round_, key, name, line)
        if key not in tables:
            raise InputError(f"table {key} of round {round_} has no players; fill or remove it")
        return key

    def host(self, round_: Label, table: Label, name: str) -> None:
        """Note who opens a table."""
        player = self.player(name)
        self._hosts.setdefault((round_, table), player)
        self._premium.add(player)

    def premium(self, name: str) -> None:
        """Note someone who may host."""
        self._premium.add(self.player(name))

    def finish(self) -> ScheduleFile:
        """The schedule, with numbered rounds, tables and seats in order."""
        if not any(self._tables.values()):
            raise InputError("no table has any players; list them under each round")
        self._refuse_strays()
        self._refuse_two_spellings()
        rounds, hosts, byes = [], [], []
        for round_, tables in _in_order(self._tables):
            ordered = _in_order(tables)
            rounds.append([[p for _, p in sorted(seats, key=_number)] for _, seats in ordered])
            hosts.append(tuple(self._hosts.get((round_, table)) for table, _ in ordered))
            byes.append(tuple(self._byes.get(round_, ())))
        players = self._players.values()
        return ScheduleFile(
            Design(rounds=rounds, points=players),
            tuple(player for player in players if player in self._premium) or None,
            tuple(hosts) if self._hosts else None,
            tuple(byes),
        )

    def _refuse_strays(self) -> None:
        """Among numbers, a remark such as "ill" would pass for a table or a round of its own."""
        for round_, tables in self._tables.items():
            lines = self._lines[round_]
            if isinstance(round_, str) and len(lines) == 1:
                raise InputError(
                    f"line {min(lines.values())}: nobody else is in round {shown(round_)}; "
                    "correct the round"
                )
            named = [table for table in tables if isinstance(table, str)]
            if 0 < len(named) < len(tables):
                _, player = tables[named[0]][0]
                raise InputError(
                    f"line {lines[player]}: {shown(named[0])} is not a table's number like the "
                    "others; write a number, or 'bye'"
                )

    def _refuse_two_spellings(self) -> None:
        """Names that are spelled nearly alike are two players if some round holds them both."""
        spellings: dict[str, Label] = {}
        for name, player in self._players.items():
            other = spellings.setdefault(folded(name), player)
            rounds = self._lines.values()
            if other != player and not any(other in at and player in at for at in rounds):
                line = min((at[player] for at in rounds if player in at), default=None)
                if line is not None:
                    raise InputError(
                        f"line {line}: {shown(player)} is spelled {shown(other)} elsewhere; "
                        "use one spelling"
                    )


def _number(seat: tuple[int, Label]) -> int:
    return seat[0]


def _in_order(places: dict[Label, _Value]) -> list[tuple[Label, _Value]]:
    numbered = all(isinstance(key, int) for key in places)
    return [(key, places[key]) for key in (sorted(places) if numbered else places)]
