"""Reading schedules and bare blocks from text, Markdown, CSV and workbooks."""

import re
from collections.abc import Iterable
from itertools import chain, islice

from kirkman import InputError
from kirkman._files import FilePath, located
from kirkman.designs._formats.sheets.bare_blocks import blocks_of_lines, blocks_of_rows
from kirkman.designs._formats.sheets.rows import (
    ROWS_ABOVE_HEADER,
    Row,
    has_header,
    read_rows,
    read_typed_text,
    split_rows,
)
from kirkman.designs._formats.sheets.schedule_rows import RowReader, header, round_heading
from kirkman.designs._formats.sheets.schedule_text import has_rounds, read_rounds
from kirkman.designs._formats.sheets.seating import ScheduleFile, Seating

MAX_SCHEDULE_BYTES = 50_000_000

_JSON_OBJECT = re.compile(r'\s*+\{\s*+"\w++"\s*+:')


def read_text_schedule(path: FilePath) -> ScheduleFile:
    """Read rounds as typed or in Markdown, a pasted spreadsheet, or one block a line."""
    text = read_typed_text(path, MAX_SCHEDULE_BYTES)
    with located(path):
        if _JSON_OBJECT.match(text):
            raise InputError("this looks like JSON; name the file .json, or use --format json")
        lines = text.split("\n")
        if has_rounds(lines):
            return read_rounds(lines)
        if has_header(split_rows(text, header), header):
            return _read_sheet(split_rows(text, header))
        return ScheduleFile(blocks_of_lines(lines))


def read_table_schedule(path: FilePath) -> ScheduleFile:
    """Read a CSV, TSV or .xlsx file with a seat, a table, a player or a block in each row."""
    rows = read_rows(path, header, MAX_SCHEDULE_BYTES)
    with located(path):
        return _read_sheet(rows)


def _read_sheet(sheet: Iterable[Row]) -> ScheduleFile:
    rest = iter(sheet)
    top = list(islice(rest, ROWS_ABOVE_HEADER))
    if any(header(row.cells) or round_heading(row.cells) is not None for row in top):
        seating = Seating()
        RowReader(seating).read_all(chain(top, rest))
        return seating.finish()
    rows = [*top, *rest]
    if all(len(row.cells) == 1 for row in rows) and any(" " in row.cells[0] for row in rows):
        # No commas: the points of a block are separated by spaces.
        lines = [""] * rows[-1].line
        for row in rows:
            lines[row.line - 1] = row.cells[0]
        return read_rounds(lines) if has_rounds(lines) else ScheduleFile(blocks_of_lines(lines))
    return ScheduleFile(blocks_of_rows(rows))
