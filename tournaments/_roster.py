"""Reading who plays, and who of them is premium."""

import logging
import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from kirkman import InputError
from kirkman._arguments import shown
from kirkman._files import FilePath, located
from kirkman.designs._formats.sheets.cells import (
    Label,
    folded,
    heading,
    is_mark,
    label,
    marked,
    tidy,
)
from kirkman.designs._formats.sheets.lists import QUOTED
from kirkman.designs._formats.sheets.rows import (
    MAX_COLUMNS,
    ROWS_ABOVE_HEADER,
    TABLE_SUFFIXES,
    Row,
    read_rows,
    read_typed_text,
    split_rows,
)

MAX_ROSTER_BYTES = 10_000_000
MAX_ROSTER_ROWS = 100_000

# Where several columns could hold the names, the first of these that fits wins.
_NAME = (
    re.compile(r"(?:(?:full|player|player s|your|member|participant) ?)?names?"),
    re.compile(r"players?|participants?|person|people|attendees?|entrants?"),
    re.compile(r"(?:user|nick|display|screen) ?names?|members?|handle"),
)
_FIRST = re.compile(r"(?:first|given|fore) ?names?|first")
_LAST = re.compile(r"(?:last|family|sur) ?names?|last")
_PREMIUM = (
    re.compile(r"(?:is |has |can )?(?:premium|host)s?(?: member| account| player| y n| yes no)?"),
    re.compile(r"(?:.* )?(?:premium|host(?:s|ing)?|own(?:s|er)?|teach(?:es|er)?)(?: .*)?"),
)
_TITLE = re.compile(
    r"\b(?:league|tournament|roster|players|names|list|sign ?ups?|night|cup|club|championship"
    r"|export|exported|report|generated|20[0-9][0-9])\b"
)
_BULLET = re.compile(r"(?:[0-9]{1,6}[.)]|[-*•]) ")
_ADD_HEADER = "put a header such as name,premium directly above the players"
_MOST_TITLE_LINES = 3
_log = logging.getLogger("kirkman")


@dataclass(frozen=True, repr=False)
class Roster:
    """The `players` in the file's order, and those marked `premium` (None without marks)."""

    players: tuple[Hashable, ...]
    premium: tuple[Hashable, ...] | None = None

    def __repr__(self) -> str:
        marks = "" if self.premium is None else f", {len(self.premium)} premium"
        return f"<Roster: {len(self.players)} players{marks}>"


@dataclass(frozen=True)
class _Entry:
    line: int
    name: str
    mark: str | None = None


def read_roster(path: FilePath) -> Roster:
    """Read one name a line, or a CSV, TSV or .xlsx file with a name and maybe a premium column.

    Other columns, blank rows and a title above the header are ignored. A name that is a plain
    integer comes back as one. The limits are 10 MB and 100,000 rows.
    """
    lines = None
    if Path(path).suffix.lower() in TABLE_SUFFIXES:
        sheet = read_rows(path, _name_columns, MAX_ROSTER_BYTES)
    else:
        lines = read_typed_text(path, MAX_ROSTER_BYTES)
        sheet = split_rows(lines, _name_columns)
    with located(path):
        rows = [row for row in _limited(sheet) if not row.cells[0].startswith("# ")]
        headers = [row for row in rows[:ROWS_ABOVE_HEADER] if _name_columns(row.cells)]
        # A title such as "Players" may stand above the real header.
        top = max(headers, key=_header_merit, default=None)
        if lines is not None and _is_plain_list(lines, rows, top):
            rows = list(_whole_lines(lines, rows))
        return _roster(_without_header(rows) if top is None else _under(top, rows))


def _limited(sheet: Iterable[Row]) -> list[Row]:
    rows = list(islice(sheet, MAX_ROSTER_ROWS + 1))
    if len(rows) > MAX_ROSTER_ROWS:
        raise InputError(f"the roster is past the limit of {MAX_ROSTER_ROWS:,} rows")
    return rows


def _header_merit(row: Row) -> tuple[bool, int]:
    premium = any(_PREMIUM[0].fullmatch(heading(cell)) for cell in row.cells)
    return premium, sum(not cell.isdigit() for cell in row.cells if cell)


def _is_plain_list(text: str, rows: list[Row], top: Row | None) -> bool:
    """In a text file without columns, "Smith, Jo" is one name."""
    if top is not None:
        return len(top.cells) == 1
    return not _has_marks(rows) and not re.search(r"\S *\t+ *\S|;", text)


def _whole_lines(text: str, rows: list[Row]) -> Iterator[Row]:
    lines = text.split("\n")
    for row in rows:
        line = tidy(lines[row.line - 1]).rstrip(", ")
        if re.fullmatch(QUOTED, line):
            yield row
        elif line.count(",") > 1:
            raise InputError(
                f"line {row.line}: {shown(line)} may be several names; "
                "give each a line of its own, or put the name in double quotes"
            )
        elif line:
            yield Row(row.line, [line])


def _matching(pattern: re.Pattern[str], cells: list[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if pattern.fullmatch(heading(cell))]


def _name_columns(cells: list[str]) -> list[list[int]]:
    """The equally good ways to make a name from the columns under this header, if it is one."""
    if len(cells) > MAX_COLUMNS:
        return []
    names, first, last = (_matching(pattern, cells) for pattern in (_NAME[0], _FIRST, _LAST))
    if last and (first or names) and not (first and names):
        return [[column, last[0]] for column in first or names]
    for pattern in (*_NAME, _FIRST, _LAST):
        if found := _matching(pattern, cells):
            return [[column] for column in found]
    return []


def _under(top: Row, rows: list[Row]) -> Iterator[_Entry]:
    """The players below a header."""
    if len(top.cells) == 1 and sum(row.line < top.line for row in rows) > _MOST_TITLE_LINES:
        raise InputError(
            f"line {top.line}: {shown(top.cells[0])} may be a header or a player; "
            "remove the lines above a header, or put the header 'name' above the first player"
        )
    ways = _name_columns(top.cells)
    marks = _matching(_PREMIUM[0], top.cells) or _matching(_PREMIUM[1], top.cells)
    for role, found in (("name", [way[0] for way in ways]), ("premium", marks)):
        if len(found) > 1:
            both = " and ".join(shown(top.cells[column]) for column in found[:2])
            raise InputError(f"line {top.line}: {both} could both be the {role} column; rename one")
    rows = [row for row in rows if row.line > top.line and row.cells != top.cells]
    _tell_premium_column(top, marks, rows)
    for row in rows:
        name = tidy(" ".join(map(row.cell, ways[0])))
        mark = row.cell(marks[0]) if marks else None
        if row is rows[-1] and heading(row.cells[0]) in ("total", "totals"):
            continue
        if len(row.cells) > len(top.cells) and ways[0][-1] == len(top.cells) - 1:
            raise InputError(
                f"line {row.line}: {shown(row.cells[-1])} is under no heading; name its column, "
                "or put a name that holds a comma in double quotes"
            )
        if name:
            yield _Entry(row.line, name, mark)
        elif not all(map(_is_preprinted, row.cells)):
            raise InputError(f"line {row.line}: the name is missing; fill it in or remove the row")


def _tell_premium_column(top: Row, marks: list[int], rows: list[Row]) -> None:
    """Say so if the column is a guess, or if one that may be meant is ignored."""
    if marks:
        if not _PREMIUM[0].fullmatch(heading(title := top.cells[marks[0]])):
            _log.warning("Taking %s for the premium column.", shown(title))
        return
    for column, title in enumerate(top.cells):
        cells = [cell for row in rows[:ROWS_ABOVE_HEADER] if (cell := row.cell(column))]
        if title and cells and all(map(is_mark, cells)):
            _log.warning("Ignoring %s; if it marks the hosts, head it 'premium'.", shown(title))
            return


def _is_preprinted(cell: str) -> bool:
    """Whether an unused row of a sign-up sheet may hold this: its number, or an empty box."""
    return cell.isdigit() or (is_mark(cell) and not marked(cell, "premium"))


def _has_marks(rows: list[Row]) -> bool:
    """Whether a second and last column holds mostly yes or no."""
    second = [row.cells[-1] for row in rows if len(row.cells) == 2]
    return 2 * sum(map(is_mark, second)) > len(second) and all(len(r.cells) <= 2 for r in rows)


def _without_header(rows: list[Row]) -> Iterator[_Entry]:
    """Names alone, or each with a mark beside it."""
    margin = min((next(i for i, c in enumerate(row.cells) if c) for row in rows), default=0)
    rows = [Row(row.line, row.cells[margin:]) for row in rows]
    if rows and _is_title(rows):
        rows = rows[1:]
    marks = _has_marks(rows)
    for row in rows:
        if (len(row.cells) > 1 and not marks) or not row.cells[0]:
            raise InputError(
                f"line {row.line} has several columns, and none is headed 'name'; {_ADD_HEADER}, "
                "or put a name that holds a comma in double quotes"
            )
        yield _Entry(row.line, row.cells[0], row.cell(1) if marks else None)


def _is_title(rows: list[Row]) -> bool:
    """Whether the first line of a list without a header is no player."""
    first, text = rows[0], rows[0].cells[0]
    set_apart = len(rows) > 2 and rows[1].line - first.line > rows[2].line - rows[1].line
    if text.endswith(":"):
        return True
    if _TITLE.search(heading(text)):
        if set_apart:
            return True
        raise InputError(
            f"line {first.line}: {shown(text)} may be a title or a player; "
            "put the header 'name' directly above the first player"
        )
    if set_apart:
        _log.warning("Taking %s for a player; if it is a title, start it with '# '.", shown(text))
    return False


def _roster(found: Iterable[_Entry]) -> Roster:
    entries = list(found)
    if not entries:
        raise InputError("the roster names no players; list one in each row")
    listed = all(_BULLET.match(entry.name) for entry in entries)
    lines: dict[str, int] = {}
    players: list[Label] = []
    premium: list[Label] = []
    for entry in entries:
        name = entry.name.split(" ", 1)[1] if listed else entry.name
        with located(f"line {entry.line}"):
            if (first := lines.setdefault(folded(name), entry.line)) != entry.line:
                raise InputError(
                    f"{shown(name)} is on line {first} too; remove one, "
                    "or tell two players of one name apart with an initial"
                )
            players.append(label(name))
            if marked(entry.mark or "", "premium"):
                premium.append(players[-1])
    return Roster(tuple(players), None if entries[0].mark is None else tuple(premium))
