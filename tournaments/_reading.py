"""Reading an existing schedule, with the hosts that it names."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from kirkman import InputError
from kirkman._arguments import one_of, shown, whole_number
from kirkman._files import FilePath, located, parse_json, read_text
from kirkman.designs import Design
from kirkman.designs._design import Block
from kirkman.designs._formats.design_json import SCHEDULE_FORMAT, json_to_fields
from kirkman.designs._formats.sheets.rows import TABLE_SUFFIXES, unfenced
from kirkman.designs._formats.sheets.schedule_files import (
    MAX_SCHEDULE_BYTES,
    read_table_schedule,
    read_text_schedule,
)
from kirkman.designs._formats.sheets.seating import Byes, Hosts, ScheduleFile
from kirkman.tournaments._schedule import Schedule


def read_schedule(path: FilePath, format: str | None = None) -> ScheduleFile:
    """Read a schedule of up to 50 MB in any layout of docs/schedule-files.md.

    `format` is "json", "csv" (also for TSV and .xlsx) or "text" (also for Markdown); by default
    the extension picks it.
    """
    suffix = Path(path).suffix.lower()
    if format is None:
        if suffix in (".html", ".htm"):
            raise InputError(f"{path}: a page is for printing; read the schedule's JSON or CSV")
        format = "json" if suffix == ".json" else "csv" if suffix in TABLE_SUFFIXES else "text"
    readers = {"json": _read_json, "csv": read_table_schedule, "text": read_text_schedule}
    return readers[one_of("the format", format, readers)](path)


def as_schedule_file(schedule: Schedule | ScheduleFile | Design, name: str) -> ScheduleFile:
    """What a file of this schedule would say. `name` is the argument's, for an error."""
    if isinstance(schedule, Design):
        return ScheduleFile(schedule)
    if isinstance(schedule, Schedule):
        found = ScheduleFile(schedule.design, schedule.premium, schedule.hosts, schedule.byes)
        return _with_past_hosts(found, schedule.played_rounds)
    if not isinstance(schedule, ScheduleFile):
        raise InputError(
            f"{name} must be a Schedule, a Design or what read_schedule gives, "
            f"not {shown(schedule)}"
        )
    return schedule


def _read_json(path: FilePath) -> ScheduleFile:
    text = read_text(path, MAX_SCHEDULE_BYTES)
    with located(path):
        value = parse_json(unfenced(text))
        keys = {k.strip().lower(): v for k, v in value.items()} if isinstance(value, dict) else {}
        design = Design(**json_to_fields(value))
        premium = _premium(keys.get("premium"), design)
        if keys.get("format") != SCHEDULE_FORMAT:
            return ScheduleFile(design, premium)
        hosts, byes = _hosts(keys.get("hosts"), design), _byes(keys.get("byes"), design)
        played = whole_number('"played_rounds"', keys.get("played_rounds", 0), 0)
        return _with_past_hosts(ScheduleFile(design, premium, hosts, byes), played)


def _with_past_hosts(found: ScheduleFile, played: int) -> ScheduleFile:
    """Whoever opened a table in the `played` rounds is premium, even if no longer needed."""
    past = [host for hosts in (found.hosts or ())[:played] for host in hosts if host is not None]
    if not past:
        return found
    return replace(found, premium=tuple(dict.fromkeys([*(found.premium or ()), *past])))


def _premium(names: Any, design: Design) -> tuple[Hashable, ...] | None:
    if names is None:
        return None
    if not isinstance(names, list):
        raise InputError(f'"premium" must be a list of players, not {shown(names)}')
    players = set(design.points)
    for name in names:
        if type(name) not in (int, str) or name not in players:
            raise InputError(f'"premium" holds {shown(name)}, who is not a player; remove it')
    return tuple(names)


def _hosts(hosts: Any, design: Design) -> Hosts | None:
    if hosts is None:
        return None
    for number, openers, tables in _by_round("hosts", hosts, design):
        if len(openers) != len(tables) or any(
            host not in (None, *table) for host, table in zip(openers, tables, strict=True)
        ):
            raise _edited("hosts", f", round {number} must name a player of each table")
    return tuple(map(tuple, hosts))


def _byes(byes: Any, design: Design) -> Byes | None:
    if byes is None:
        return None
    for number, names, tables in _by_round("byes", byes, design):
        absent = set(design.points).difference(*tables) if names else set()
        if not all(type(name) in (int, str) and name in absent for name in names):
            raise _edited("byes", f", round {number} must name only players at no table")
    return tuple(tuple(dict.fromkeys(names)) for names in byes)


def _by_round(
    key: str, lists: Any, design: Design
) -> Iterator[tuple[int, list[Any], tuple[Block, ...]]]:
    """Each round's number, its list under `key`, and its tables."""
    rounds = design.rounds or ()
    if not isinstance(lists, list) or list(map(type, lists)) != [list] * len(rounds):
        raise _edited(key, " must hold a list for each round")
    return zip(count(1), lists, rounds)


def _edited(key: str, fault: str) -> InputError:
    return InputError(f'"{key}"{fault}; correct it, or remove the key "{key}"')
