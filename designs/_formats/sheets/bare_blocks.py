"""Files with one block a line, and the look-alikes that must not be taken for them."""

import re
from collections import Counter
from math import isqrt

from kirkman import InputError
from kirkman._arguments import shown
from kirkman.designs._design import Design
from kirkman.designs._formats.sheets.cells import Label, label
from kirkman.designs._formats.sheets.lists import SPACE, split_names, usual_separator
from kirkman.designs._formats.sheets.rows import Row
from kirkman.designs._formats.sheets.schedule_rows import LAYOUTS, resembles_header
from kirkman.designs._formats.sheets.schedule_text import brackets

_IF_BLOCKS = "or, if each line is a block, separate its points with commas"
_BLOCK_NUMBER = re.compile(r"^\s*(?:block|line|table|group)\s*[0-9]+\s*:", re.IGNORECASE)


def blocks_of_lines(lines: list[str]) -> Design:
    """The design whose blocks are the lines of a text."""
    lists = {
        number: (brackets(line) or [_BLOCK_NUMBER.sub("", line)])[0]
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.lstrip().startswith("#")
    }
    for number, text in lists.items():
        if re.fullmatch(r"\s*p\s+(?:hs|ds)\s+[0-9]+\s+[0-9]+\s*", text):
            raise InputError(f"line {number} is the header of a PACE file; use --format hgr")
    separator = usual_separator(lists.values())
    rows = []
    for number, text in lists.items():
        try:
            rows.append(Row(number, [name for name, _ in split_names(text, separator)]))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    rows = [row for row in rows if row.cells]
    if separator in (SPACE, "\t") and all(_is_number(c) for row in rows for c in row.cells):
        _refuse_other_formats([[int(cell) for cell in row.cells] for row in rows])
    return blocks_of_rows(rows)


def blocks_of_rows(rows: list[Row]) -> Design:
    """The design whose blocks are the rows of a sheet."""
    rows = [
        Row(row.line, [cell for cell in row.cells if cell])
        for row in rows
        if not row.cells[0].startswith("# ")
    ]
    if not rows:
        raise InputError("the file holds no blocks")
    _refuse_heading(rows)
    return Design([_block(row) for row in rows])


def _block(row: Row) -> list[Label]:
    try:
        if len(set(row.cells)) < len(row.cells):
            twice = shown(label(Counter(row.cells).most_common(1)[0][0]))
            raise InputError(
                f"{twice} is in this block twice; remove one or, if the lines are not blocks, "
                "add a header such as round,table,player"
            )
        return [label(cell) for cell in row.cells]
    except InputError as error:
        raise InputError(f"line {row.line}: {error}") from None


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 30


def _refuse_heading(rows: list[Row]) -> None:
    """A title or an unknown header would pass for a block, and change the cover."""
    for row in rows[:5]:
        if resembles_header(row.cells):
            raise InputError(f"line {row.line} looks like a header of no known layout; {LAYOUTS}")
    first, rest = rows[0], rows[1:]
    others = {cell for row in rest for cell in row.cells}
    if len(rest) < 2 or not others.isdisjoint(first.cells):
        return
    words_above_numbers = all(map(_is_number, others)) and not all(map(_is_number, first.cells))
    lone_phrase = len(first.cells) == 1 and " " in first.cells[0] and len(rest[-1].cells) > 1
    set_apart = rest[0].line > first.line + 1 and rest[-1].line - rest[0].line < len(rest)
    if words_above_numbers or lone_phrase or (set_apart and not _is_number(first.cells[0])):
        raise InputError(
            f"line {first.line}: {shown(' '.join(first.cells))} may be a title or a block; "
            "start a title with '# ', or move the block further down"
        )


def _refuse_other_formats(rows: list[list[int]]) -> None:
    numbers = [number for row in rows for number in row]
    if len(rows) > 1 and len(rows[0]) == 2:
        header = f"the first line, '{rows[0][0]} {rows[0][1]}', looks like the header of"
        if _is_orlib(numbers):
            raise InputError(f"{header} an OR-Library file; use --format orlib {_IF_BLOCKS}")
        if _counts_the_rest(rows):
            format = "stn" if len(rows[1]) == 3 else "stn or --format orlib"
            raise InputError(f"{header} a benchmark file; use --format {format} {_IF_BLOCKS}")
    if _is_moorhouse_plane(rows, numbers):
        raise InputError(
            "this looks like a projective plane with a record for each point; "
            f"use --format moorhouse {_IF_BLOCKS}"
        )
    if _is_moorhouse_group(numbers):
        raise InputError(
            "these look like the generators of a plane's symmetries; "
            f"give the plane's own file with --format moorhouse {_IF_BLOCKS}"
        )


def _is_orlib(numbers: list[int]) -> bool:
    """Whether two counts, the costs and the counted blocks use up the numbers exactly."""
    blocks, position = numbers[0], 2 + numbers[1]
    while blocks and position < len(numbers):
        end = position + numbers[position] + 1
        if not all(1 <= point <= numbers[1] for point in numbers[position + 1 : end]):
            return False
        blocks, position = blocks - 1, end
    return blocks == 0 and position == len(numbers)


def _counts_the_rest(rows: list[list[int]]) -> bool:
    """Whether the first two numbers may count points and blocks, even in a file cut short."""
    (points, blocks), rest = rows[0], rows[1:]
    labels = {number for row in rest for number in row}
    if max(labels) > max(points, blocks):
        return False
    if all(len(row) == 2 for row in rest):
        return blocks == len(rest) and blocks not in labels
    return blocks == len(rest) or not labels.issuperset(rows[0])


def _is_moorhouse_plane(rows: list[list[int]], numbers: list[int]) -> bool:
    """Whether 0 to n²+n come n+1 times each, and taking the lines for blocks could mislead.

    Whole records would give the dual plane, which up to order 8 is the same plane.
    """
    counts = Counter(numbers)
    order = isqrt(len(counts))
    if order < 2 or counts != dict.fromkeys(range(order * order + order + 1), order + 1):
        return False
    return order > 8 or any(len(row) != order + 1 for row in rows)


def _is_moorhouse_group(numbers: list[int]) -> bool:
    """Whether runs of n²+n+1 numbers permute a plane's points and its lines in turn."""
    count = len(set(numbers)) // 2
    order = isqrt(count)
    if order <= 8 or count != order * order + order + 1 or len(numbers) <= 2 * count:
        return False
    return all(number // count == place // count % 2 for place, number in enumerate(numbers))
