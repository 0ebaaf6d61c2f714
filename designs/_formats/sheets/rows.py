"""The rows of a CSV file or a workbook, as tidy text with their line numbers."""

import csv
import io
import logging
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from kirkman import InputError
from kirkman._files import FilePath, located, read_bytes, read_text
from kirkman.designs._formats.sheets.cells import tidy, unguarded

MAX_COLUMNS = 3_000
MAX_LINES = 5_000_000
MAX_LINE_LENGTH = 1_000_000
MAX_WORKBOOK_BYTES = 10_000_000
MAX_WORKBOOK_CELLS = 2_000_000
ROWS_ABOVE_HEADER = 50
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

_OTHER_SPREADSHEETS = (".xls", ".ods", ".numbers")
_log = logging.getLogger("kirkman")


class Row(NamedTuple):
    """A row that is not blank. Empty cells at its end are dropped."""

    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """The text in a column, which may be absent."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


HeaderTest = Callable[[list[str]], object]


def read_rows(path: FilePath, is_header: HeaderTest, limit: int) -> Iterable[Row]:
    """The rows of a file. `is_header` helps to pick the separator, or the sheet of a workbook."""
    if Path(path).suffix.lower() != ".xlsx":
        return split_rows(read_typed_text(path, limit), is_header)
    content = read_bytes(path, min(limit, MAX_WORKBOOK_BYTES))
    with located(path):
        sheets = _sheets(content)
        if not sheets:
            raise InputError("the workbook is empty")
    name = max(sheets, key=lambda name: has_header(sheets[name], is_header))
    if len(sheets) > 1:
        _log.info("%s has several sheets; reading %r.", path, name)
    return sheets[name]


def read_typed_text(path: FilePath, limit: int) -> str:
    """The text of a file, with plain newlines, and without the fences of a forum's code block."""
    if Path(path).suffix.lower() in _OTHER_SPREADSHEETS:
        raise InputError(f"{path}: cannot read this kind of spreadsheet; save it as .xlsx or CSV")
    text = read_text(path, limit).replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path}: the file is past the limit of {MAX_LINES:,} lines")
    for pattern, fault in (
        ("\0", "is not UTF-8 text; save the file as UTF-8"),
        (f"(?m)^.{{{MAX_LINE_LENGTH}}}.", f"is past the limit of {MAX_LINE_LENGTH:,} characters"),
    ):
        if found := re.search(pattern, text):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"{path}: line {line} {fault}")
    return unfenced(text)


def unfenced(text: str) -> str:
    """`text` with blank lines for the fences of a forum's code block."""
    return re.sub(r"(?m)^```\w*\r?$", "", text)


def has_header(rows: Iterable[Row], is_header: HeaderTest) -> bool:
    """Whether one of the first rows is a header."""
    return any(is_header(row.cells) for row in islice(rows, ROWS_ABOVE_HEADER))


def split_rows(text: str, is_header: HeaderTest) -> Iterator[Row]:
    """CSV text split at the separator that reveals a header, or else splits the most rows."""

    def merit(separator: str) -> tuple[int, int]:
        rows = [row.cells for row in islice(_split(start, separator, False), ROWS_ABOVE_HEADER)]
        header = next(filter(is_header, rows), [])
        return len(header), sum(len(cells) > 1 for cells in rows)

    start = text[:100_000]
    separator = max("\t;,|", key=lambda mark: (*merit(mark), mark in start, mark == ","))
    return _split(text, separator, True)


def _split(text: str, separator: str, strict: bool) -> Iterator[Row]:
    # The NUL is a row of its own, unless a quotation is still open at the end.
    reader = csv.reader(io.StringIO(text + "\n\0"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith("\0"):
                if strict and cells != ["\0"]:
                    raise csv.Error
                return
            row = _row(line, [unguarded(tidy(cell)) for cell in cells])
            if row.cells and not (line == 1 and row.cells[0].startswith("sep=")):
                yield row
            line = reader.line_num + 1
    except csv.Error:
        remedy = "close its quotation mark, or shorten it"
        raise InputError(f"line {line}: a cell does not end; {remedy}") from None


def _row(line: int, cells: list[str]) -> Row:
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, cells)


def _sheets(content: bytes) -> dict[str, list[Row]]:
    """The visible sheets that hold anything."""
    import openpyxl

    try:
        _refuse_bomb(content)
        with warnings.catch_warnings(action="ignore"):  # about styles, which play no part here
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=saved)
                for saved in (True, False)
            )
            budget = _Budget()
            sheets = {
                sheet.title: list(_sheet_rows(sheet, formulas[sheet.title], budget))
                for sheet in values.worksheets
                if sheet.sheet_state == "visible"
            }
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever a damaged file provokes
        raise InputError("this is not a readable workbook; save it again as .xlsx or CSV") from None
    return {name: rows for name, rows in sheets.items() if rows}


def _refuse_bomb(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            limit = f"{MAX_WORKBOOK_BYTES / 1e6:g} MB"
            raise InputError(f"unpacked, the workbook is past the limit of {limit}; save it as CSV")
        for part in archive.infolist():
            with archive.open(part) as file:
                # Reading a stated amount keeps a false size from filling the memory.
                xml = file.read(part.file_size + 1)
            if b"<!ENTITY" in xml.replace(b"\0", b""):
                raise InputError("the workbook defines XML entities; save it again as .xlsx or CSV")


class _Budget:
    """A few bytes of a workbook can stand for many cells, or repeat a long text many times."""

    def __init__(self) -> None:
        self.cells = self.characters = 0

    def spend(self, texts: list[str]) -> None:
        self.cells += len(texts) + 1
        self.characters += sum(map(len, texts))
        if self.cells > MAX_WORKBOOK_CELLS or self.characters > MAX_WORKBOOK_BYTES:
            limits = f"{MAX_WORKBOOK_CELLS:,} cells or {MAX_WORKBOOK_BYTES:,} characters"
            raise InputError(f"the workbook is past the limit of {limits}; save it as CSV")


def _sheet_rows(values: Any, formulas: Any, budget: _Budget) -> Iterator[Row]:
    values.reset_dimensions()  # some programs state them wrongly
    formulas.reset_dimensions()
    for line, (saved, typed) in enumerate(zip(values.rows, formulas.values, strict=True), 1):
        texts = list(map(_cell_text, saved, typed))
        budget.spend(texts)
        if any(texts) and (row := _row(line, [unguarded(tidy(text)) for text in texts])).cells:
            yield row


def _cell_text(saved: Any, typed: object) -> str:
    """What the cell shows. A formula that was never worked out stands for its own text."""
    value = typed if saved.value is None and saved.data_type == "n" else saved.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
