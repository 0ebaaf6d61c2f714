"""A schedule as plain text, Markdown, CSV and JSON. Each reads back as the same schedule."""

import csv
import io
import json
import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import fields
from itertools import zip_longest
from typing import Any, NamedTuple

from rich.cells import cell_len

from kirkman.designs._formats.design_json import SCHEDULE_FORMAT, SCHEDULE_VERSION
from kirkman.designs._formats.sheets.cells import guarded, tidy
from kirkman.designs._formats.sheets.lists import quoted
from kirkman.tournaments._schedule import Schedule

_WIDEST_COLUMN = 20
_MARKUP = re.compile(r"[\\`*_{}\[\]<>()#+!|~&$@:=^]|(?<=www)\.|(?<=[0-9])\.|^-", re.IGNORECASE)


class Table(NamedTuple):
    """A table as it is shown."""

    number: int
    players: tuple[Hashable, ...]
    host: Hashable | None


class Round(NamedTuple):
    """A round as it is shown."""

    number: int
    played: bool
    tables: list[Table]
    byes: tuple[Hashable, ...]

    @property
    def heading(self) -> str:
        """Such as "Round 2 (played)"."""
        return f"Round {self.number}{' (played)' if self.played else ''}"


def shown_rounds(schedule: Schedule) -> Iterator[Round]:
    """The rounds with their numbers, hosts and byes."""
    parts = zip(schedule.rounds, schedule.hosts, schedule.byes, strict=True)
    for number, (tables, hosts, byes) in enumerate(parts, 1):
        numbered = [Table(n, *table) for n, table in enumerate(zip(tables, hosts, strict=True), 1)]
        yield Round(number, number <= schedule.played_rounds, numbered, byes)


def default_title(schedule: Schedule) -> str:
    """What heads a schedule that has no title of its own."""
    return f"{len(schedule.players):,} players at tables of {schedule.table_size}"


def named_notes(schedule: Schedule) -> list[str]:
    """The notes that name players."""
    notes = [f"Hosts: {_listed(schedule.premium)}"]
    if schedule.upgrades:
        notes.append(f"Not yet premium: {_listed(schedule.upgrades)}")
    return notes


def _listed(names: Iterable[Hashable]) -> str:
    return ", ".join(map(quoted, names))


def _underlined(title: str) -> list[str]:
    return [title, "=" * max(3, cell_len(title))]


def as_text(schedule: Schedule, title: str) -> str:
    """Aligned columns for a terminal, with a star on each table's host."""
    names = {player: quoted(player) for player in schedule.design.points}
    width = min(max(map(cell_len, names.values())), _WIDEST_COLUMN) + 1
    digits = len(str(max(map(len, schedule.rounds))))
    lines = _underlined(title or default_title(schedule))
    for round_ in shown_rounds(schedule):
        lines += ["", round_.heading]
        for number, players, host in round_.tables:
            seats = (names[player] + "*" * (player == host) for player in players)
            row = " | ".join(seat + " " * (width - cell_len(seat)) for seat in seats)
            lines.append(f"  Table {number:>{digits}}:  {row.rstrip()}")
        if round_.byes:
            lines.append(f"  Sitting out: {_listed(round_.byes)}")
    legend = "Players are in seat order, and * opens the table."
    notes = [legend, *schedule.summary(), *named_notes(schedule)]
    return "\n".join([*lines, "", "Notes", *(f"  {note}" for note in notes), ""])


def as_markdown(schedule: Schedule, title: str) -> str:
    """A table for each round, to paste in a forum."""
    names = {player: _escaped(player) for player in schedule.design.points}
    seats = max(map(len, schedule.design.blocks))
    header = ["Table", "Host", *(f"Seat {seat}" for seat in range(1, seats + 1))]
    lines = _underlined(_escaped(title or default_title(schedule)))
    for round_ in shown_rounds(schedule):
        rows = [header, ["---"] * len(header)]
        for number, players, host in round_.tables:
            cells = [str(number), names.get(host, ""), *(names[player] for player in players)]
            rows.append([cell for cell, _ in zip_longest(cells, header, fillvalue="")])
        lines += ["", f"## {round_.heading}", "", *(f"| {' | '.join(row)} |" for row in rows)]
        if round_.byes:
            lines += ["", f"Sitting out: {_escaped(_listed(round_.byes))}"]
    lines += ["", "## Notes", "", *(f"- {note}" for note in schedule.summary())]
    for note in named_notes(schedule):
        subject, listed = note.split(": ", 1)
        lines.append(f"- {subject}: {_escaped(listed)}")
    return "\n".join([*lines, ""])


def _escaped(text: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", tidy(str(text)))


def as_csv(schedule: Schedule, title: str) -> str:
    """A row for each seat and each bye. It has no title, so that any program can read it."""
    names = {player: guarded(player) for player in schedule.design.points}
    premium = set(schedule.premium)
    text = io.StringIO()
    # Some spreadsheets split at semicolons, which would start a new cell inside a name.
    risky = any(";" in name for name in names.values())
    writer = csv.writer(
        text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC if risky else csv.QUOTE_MINIMAL
    )
    writer.writerow(["round", "table", "seat", "player", "host", "premium"])
    for round_ in shown_rounds(schedule):
        places: list[tuple[object, object, Hashable, bool]] = [
            (number, seat, player, player == host)
            for number, players, host in round_.tables
            for seat, player in enumerate(players, 1)
        ]
        places += [("bye", "", player, False) for player in round_.byes]
        for table, seat, player, hosts in places:
            marks = ("yes" if mark else "no" for mark in (hosts, player in premium))
            writer.writerow([round_.number, table, seat, names[player], *marks])
    return text.getvalue()


def as_json(schedule: Schedule, title: str) -> str:
    """The design, with the hosts and all that is known of the schedule."""
    design = schedule.design.to_dict()
    value: dict[str, Any] = {**design, "format": SCHEDULE_FORMAT, "version": SCHEDULE_VERSION}
    value["name"] = title or design["name"]
    keys = [field.name for field in fields(schedule) if field.name != "design"]
    for key in (*keys, "repeats_unavoidable", "repeats_optimal"):
        value[key] = getattr(schedule, key)
    return json.dumps(value, default=int) + "\n"  # numpy's integers are labels too
