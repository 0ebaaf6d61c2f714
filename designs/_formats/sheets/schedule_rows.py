"""Schedules laid out in rows and columns: a seat a row, a table a row, or a player a row."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from kirkman import InputError
from kirkman._arguments import shown
from kirkman.designs._formats.sheets.cells import Label, heading, marked
from kirkman.designs._formats.sheets.lists import split_names
from kirkman.designs._formats.sheets.rows import MAX_COLUMNS, Row
from kirkman.designs._formats.sheets.seating import ROUND_WORDS, TABLE_WORDS, Seating, is_bye, place

_NUMBER = "(?: (?:number|no|nr|num|id))?"
_ROLES = {
    "round": re.compile(f"(?:round|rnd|rd|week|day|session){_NUMBER}"),
    "table": re.compile(f"(?:{TABLE_WORDS}){_NUMBER}"),
    "seat": re.compile(f"(?:seat|position){_NUMBER}"),
    "player": re.compile("(?:(?:player|full) )?name|player|person|participant|member|point"),
    "players": re.compile("players|names|members|participants"),
    "host": re.compile("(?:is )?host"),
    "premium": re.compile("(?:is )?premium(?: member)?"),
}
_ROUND = re.compile(rf"(?:{ROUND_WORDS}) [0-9]+")
_TABLE = re.compile(rf"(?:{TABLE_WORDS}) (?:[0-9]+|[a-z])")
_SEAT = re.compile(r"(?:seat|player|p) (?:[0-9]+|[a-z])")

LAYOUTS = (
    "use the columns round, table, player; or round, table, seat 1, seat 2, ...; "
    "or name, round 1, round 2, ..."
)


@dataclass
class Columns:
    """The columns that a header names: by role, and those of numbered rounds and seats."""

    headings: list[str]
    roles: dict[str, list[int]] = field(default_factory=dict)
    rounds: dict[int, Label] = field(default_factory=dict)
    seats: list[int] = field(default_factory=list)

    def __getitem__(self, role: str) -> int | None:
        return self.roles[role][0] if role in self.roles else None


def header(cells: list[str]) -> Columns | None:
    """The columns, if these cells are the header of a known layout."""
    if len(cells) > MAX_COLUMNS:
        return None
    columns = Columns([heading(cell) for cell in cells])
    for column, words in enumerate(columns.headings):
        for role, pattern in _ROLES.items():
            if pattern.fullmatch(words):
                columns.roles.setdefault(role, []).append(column)
        if _ROUND.fullmatch(words):
            columns.rounds[column] = place(words)
        elif _SEAT.fullmatch(words):
            columns.seats.append(column)
    roles = columns.roles
    if "table" in roles and ("player" in roles or "players" in roles or columns.seats):
        return columns
    if "round" in roles and columns.seats:
        return columns
    # "Round 1" alone in the first column is a heading above tables.
    if not columns.rounds or (list(columns.rounds) == [0] and "player" not in roles):
        return None
    # In "x, r1, r7" they are points, but not in "name, R1, R2".
    spelled_out = not columns.headings[min(columns.rounds)].startswith("r ")
    titled = "player" in roles or not cells[0]
    return columns if spelled_out or titled else None


def round_heading(cells: list[str]) -> Label | None:
    """The round that a row such as "Round 2" opens."""
    filled = [cell for cell in cells if cell]
    return place(filled[0]) if len(filled) == 1 and _ROUND.fullmatch(heading(filled[0])) else None


def resembles_header(cells: list[str]) -> bool:
    """Whether any cell is a word that heads a column of a schedule."""
    patterns = (*_ROLES.values(), _TABLE, re.compile("round [0-9]+(?: .*)?"))
    headings = map(heading, cells[:MAX_COLUMNS])
    return any(pattern.fullmatch(words) for words in headings for pattern in patterns)


class RowReader:
    """Seats the players of each row, by the last header and the last round heading above it."""

    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self.round: Label | None = None
        self.columns: Columns | None = None
        self._table: Label | None = None
        self._header: list[str] = []

    def read_all(self, rows: Iterable[Row]) -> None:
        """Read a sheet. Whatever stands above the first header or round is a title."""
        for row in rows:
            try:
                self.read(row)
            except InputError as error:
                raise InputError(f"line {row.line}: {error}") from None

    def read(self, row: Row) -> None:
        """Read one row."""
        if row.cells == self._header or row.cells[0].startswith("# "):
            return
        grid = self.columns is not None and self.columns.rounds
        if not grid and (round_ := round_heading(row.cells)) is not None:
            self.round = round_
        elif self.columns is None:
            if columns := header(row.cells):
                self._start(columns, row)
            elif self.round is not None:
                self._bare_table(row)
        elif grid:
            self._player_row(row, self.columns)
        elif self.columns.seats or "player" not in self.columns.roles:
            self._table_row(row, self.columns)
        else:
            self._seat_row(row, self.columns)

    def _start(self, columns: Columns, row: Row) -> None:
        if columns.headings.count("player") > 1:
            columns.seats = columns.roles.pop("player")
        for role, found in columns.roles.items():
            if len(found) > 1:
                names = " and ".join(shown(row.cells[column]) for column in found[:2])
                raise InputError(f"{names} could both be the {role} column; rename one")
        if columns.rounds and "table" in columns.roles:
            raise InputError(f"rounds side by side need a player in each row; {LAYOUTS}")
        if not columns.rounds and "round" not in columns.roles and self.round is None:
            raise InputError(f"the header has no round column; {LAYOUTS}")
        if columns.rounds and _name_column(columns) == len(columns.headings):
            columns.headings.append("")
        self.columns, self._header = columns, row.cells

    def _round_of(self, row: Row, columns: Columns) -> Label:
        """An empty round cell, as under merged cells, continues the round above."""
        if text := row.cell(columns["round"]):
            self.round, self._table = place(text), None
        if self.round is None:
            raise InputError("the round is missing; fill it in")
        return self.round

    def _seat_row(self, row: Row, columns: Columns) -> None:
        round_, table = self._round_of(row, columns), row.cell(columns["table"])
        if not (name := row.cell(columns["player"])):
            raise InputError("the player is missing; fill in the name, or remove the row")
        _refuse_overflow(row, columns)
        if marked(row.cell(columns["premium"]), "premium"):
            self.seating.premium(name)
        if is_bye(table):
            self.seating.seat(round_, None, name, row.line)
            return
        if table:
            self._table = place(table)
        if self._table is None:
            raise InputError(f"{shown(name)} has no table; fill it in, or write 'bye'")
        seat = place(row.cell(columns["seat"]))
        self.seating.seat(round_, self._table, name, row.line, seat if isinstance(seat, int) else 0)
        if marked(row.cell(columns["host"]), "host"):
            self.seating.host(round_, self._table, name)

    def _table_row(self, row: Row, columns: Columns) -> None:
        round_, table = self._round_of(row, columns), row.cell(columns["table"])
        if columns.seats:
            _refuse_overflow(row, columns)
            names = [name for column in columns.seats if (name := row.cell(column))]
        else:
            cells = [row.cell(columns["players"]), *row.cells[len(columns.headings) :]]
            names = [name for cell in cells for name, _ in split_names(cell, ",")]
        self._seat_table(round_, table, names, row.cell(columns["host"]), row.line)

    def _bare_table(self, row: Row) -> None:
        assert self.round is not None
        names = [cell for cell in row.cells if cell]
        table = names.pop(0) if _TABLE.fullmatch(heading(names[0])) or is_bye(names[0]) else ""
        if len(names) < 2 and not is_bye(table):
            raise InputError("expected a table, with one player in each cell")
        self._seat_table(self.round, table, names, "", row.line)

    def _seat_table(
        self, round_: Label, table: str, names: list[str], host: str, line: int
    ) -> None:
        if is_bye(table):
            for name in names:
                self.seating.seat(round_, None, name, line)
            return
        if host and host not in names and not is_bye(host):
            names = [host, *names]  # the other columns hold the host's guests
        key = self.seating.table(round_, place(table) if table else None, names, line)
        if host in names:
            self.seating.host(round_, key, host)

    def _player_row(self, row: Row, columns: Columns) -> None:
        name = row.cell(column := _name_column(columns))
        if not name and column >= len(self._header):
            raise InputError(f"no column names the players; {LAYOUTS}")
        if not name:
            raise InputError("the player is missing; fill in the name, or remove the row")
        if _TABLE.fullmatch(heading(name)):
            raise InputError(f"{shown(name)} stands where a player should; {LAYOUTS}")
        _refuse_overflow(row, columns)
        for role in ("premium", "host"):
            if marked(row.cell(columns[role]), role):
                self.seating.premium(name)
        for column, round_ in columns.rounds.items():
            table = row.cell(column)
            key = place(table) if table and not is_bye(table) else None
            self.seating.seat(round_, key, name, row.line)


def _name_column(columns: Columns) -> int:
    """The players' column, the last without a role before the rounds, or the first unheaded."""
    for role in ("player", "players"):
        if role in columns.roles:
            return columns.roles[role][0]
    taken = {column for found in columns.roles.values() for column in found}
    unheaded = [*columns.headings, ""].index("")
    return max(set(range(min(columns.rounds))) - taken, default=unheaded)


def _refuse_overflow(row: Row, columns: Columns) -> None:
    if len(row.cells) > len(columns.headings):
        raise InputError(
            f"{shown(row.cells[-1])} is under no heading; name its column, "
            "or put a name that holds a comma in double quotes"
        )
