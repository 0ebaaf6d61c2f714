"""Schedules as people type them: headings for rounds, and tables in lines, brackets or Markdown."""

import re
from itertools import count
from typing import NamedTuple

from kirkman import InputError
from kirkman._arguments import shown
from kirkman.designs._formats.sheets.cells import Label, tidy
from kirkman.designs._formats.sheets.lists import (
    NOBODY,
    QUOTED,
    SPACE,
    split_names,
    usual_separator,
)
from kirkman.designs._formats.sheets.rows import Row
from kirkman.designs._formats.sheets.schedule_rows import LAYOUTS, RowReader
from kirkman.designs._formats.sheets.seating import (
    BYE_WORDS,
    ROUND_WORDS,
    TABLE_WORDS,
    ScheduleFile,
    Seating,
    place,
)

_LEAD = r"[\s#*_=>•-]*+"
_END = r"[*_]*+\s*+(?:[:.)=–—-][*_]*+|$|(?<=\s))"
_ROUND = re.compile(
    rf"{_LEAD}(?:{ROUND_WORDS})[\s#_.]*+([0-9]{{1,9}})(?: of [0-9]+)?(?![^\W_])[*_]*+\s*+:?[*_]*+",
    re.IGNORECASE,
)
_ROUND_ONE = re.compile(rf"{_LEAD}round 1\b", re.IGNORECASE)
_TABLE = re.compile(
    rf"{_LEAD}(?:{TABLE_WORDS})(?:[\s#_.]*+([0-9]{{1,9}})|\s++([a-z])\b){_END}", re.IGNORECASE
)
_NUMBERED = re.compile(r"\s*+([0-9]{1,9})(?::|[.)]\s)")
_BYE = re.compile(rf"{_LEAD}(?:{BYE_WORDS})[*_]*+\s*+:[*_]*+", re.IGNORECASE)
_PREMIUM = re.compile(rf"{_LEAD}(?:hosts|premium)[*_]*+\s*+:[*_]*+", re.IGNORECASE)
_NOTES = re.compile(rf"{_LEAD}(?:notes|summary)[\s:*_]*+", re.IGNORECASE)
_RULE = re.compile(r"[\s|:=_*+~─,;-]*+")
_INSIDE = rf'(?>(?:{QUOTED}|[^()\[\]{{}}"]++|\(host\))+)'
_BRACKETS = re.compile(rf"[(\[{{]({_INSIDE})[)\]}}]")
_ONLY_BRACKETS = re.compile(rf"\s*+(?=[(\[{{])(?>(?:[(\[{{]{_INSIDE}[)\]}}]|[\s,;|.\[\]{{}}])+)")
_CELL = re.compile(r"\|((?:\\.|[^|\\]++)*)")


class _Names(NamedTuple):
    """A list of names, not yet split: a table, those who sit out, or those who may host."""

    line: int
    kind: str
    round: Label
    text: str
    table: Label | None = None


def has_rounds(lines: list[str]) -> bool:
    """Whether the lines name rounds, hold a Markdown table, or put several tables in brackets."""
    return any(_opens_round(line) or _is_row(line) or len(brackets(line)) > 1 for line in lines)


def brackets(text: str) -> list[str]:
    """The lists in a text such as "(1, 2) (3, 4)", or none if it holds anything else."""
    return _BRACKETS.findall(text) if _ONLY_BRACKETS.fullmatch(text) else []


def _opens_round(line: str) -> re.Match[str] | None:
    match = _ROUND.match(line)
    if match and "\t" in line and _ROUND.match(line, match.end()):
        return None  # the header of a pasted spreadsheet
    # "r1 r2 r3" and "R2-D2, Ada" are lists of names.
    if match and "round" not in match[0].lower() and ":" not in match[0]:
        rest = line[match.end() :]
        return match if _RULE.fullmatch(rest) or brackets(rest) else None
    return match


def _is_row(line: str) -> bool:
    return line.lstrip().startswith("|")


def _has_title(lines: list[str]) -> bool:
    """A first line that alone is underlined with = is a title, even if it says "Week 3"."""
    underlines = [number for number, line in enumerate(lines) if line.startswith("===")]
    return underlines == [1] and any(_ROUND_ONE.match(line) for line in lines[2:])


def read_rounds(lines: list[str]) -> ScheduleFile:
    """The schedule in lines for which `has_rounds` holds."""
    if _has_title(lines):
        lines = ["", *lines[1:]]
    reader = _TextReader(lines)
    number = 0
    try:
        for number, line in enumerate(lines, 1):
            reader.read(number, line)
        separator = usual_separator(
            (names.text for names in reader.lists), "," if reader.markdown else SPACE
        )
        for names in reader.lists:
            number = names.line
            reader.seat(names, separator)
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None
    if reader.markdown and reader.rows.columns is None and reader.rows.round is None:
        raise InputError(f"the table has no header that names a layout; {LAYOUTS}")
    return reader.seating.finish()


class _TextReader:
    """Sorts out the lines first, because all the lists together tell what separates names."""

    def __init__(self, lines: list[str]) -> None:
        self.seating = Seating()
        self.rows = RowReader(self.seating)
        self.lists: list[_Names] = []
        self.markdown = any(map(_is_row, lines))
        self._headed = any(map(_opens_round, lines))
        self._labelled = self.markdown or any(map(_TABLE.match, lines))
        self._unheaded_rounds = count(1)
        self._bracketed = False
        self._in_notes = False

    def read(self, number: int, line: str) -> None:
        if _RULE.fullmatch(line):
            return
        if match := _opens_round(line):
            self.rows.round, self._in_notes = int(match[1]), False
            self._after_heading(number, line[match.end() :])
        elif match := _PREMIUM.match(line):
            self.lists.append(_Names(number, "premium", 0, line[match.end() :]))
        elif self._in_notes or _NOTES.fullmatch(line):
            self._in_notes = True
        elif _is_row(line):
            cells = [tidy(_unescaped(cell)) for cell in _CELL.findall(line)]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                self.rows.read(Row(number, cells))
        elif not self._headed and brackets(line):
            self.rows.round = next(self._unheaded_rounds)
            self._tables(number, line)
        elif self.rows.round is not None:
            self._tables(number, line)
        elif (_TABLE.match(line) and re.search("[,;|]", line)) or brackets(line):
            raise InputError("this table is in no round; put a line such as 'Round 1' above it")

    def _after_heading(self, number: int, rest: str) -> None:
        """Tables may follow on the heading's own line. So may a date or a theme."""
        if _TABLE.match(rest):
            self._tables(number, rest)
        elif not self._labelled and not _RULE.fullmatch(rest):
            found = brackets(rest)
            if len(found) == 1 and not re.search("[,;|]|^[0-9 ]+$", found[0]):
                return
            if not found and "|" not in rest and ";" not in rest:
                raise _unbracketed(rest)
            self._bracketed = True
            for text in found or re.split("[|;]", rest):
                self._add(number, "table", text)

    def _tables(self, number: int, line: str) -> None:
        if match := _BYE.match(line):
            self._add(number, "bye", line[match.end() :])
        elif match := _TABLE.match(line) or _NUMBERED.match(line):
            self._add(number, "table", line[match.end() :], place(match[match.lastindex or 1]))
        elif found := brackets(line):
            self._bracketed = True
            for text in found:
                self._add(number, "table", text)
        elif line.lstrip().startswith("#"):
            return
        elif self._labelled or self._bracketed:
            raise InputError(
                f"{shown(line.strip())} is not a table like the others; keep each table on one "
                "line, and start a comment with #"
            )
        else:
            self._add(number, "line", re.sub(r"^\s*[-*•] ", "", line))

    def _add(self, number: int, kind: str, text: str, table: Label | None = None) -> None:
        assert self.rows.round is not None
        self.lists.append(_Names(number, kind, self.rows.round, text, table))

    def seat(self, names: _Names, separator: str) -> None:
        text = _unescaped(names.text) if self.markdown else names.text
        found = brackets(text)
        listed = split_names(found[0] if len(found) == 1 else text, separator)
        if names.kind == "premium":
            for name, _ in listed:
                self.seating.premium(name)
        elif names.kind == "bye":
            if not re.fullmatch(NOBODY, tidy(text)):
                for name, _ in listed:
                    self.seating.seat(names.round, None, name, names.line)
        elif names.kind == "line" and len(listed) == 1:
            raise InputError(f"{shown(listed[0][0])} is not a table; start a comment with #")
        else:
            table = self.seating.table(names.round, names.table, (n for n, _ in listed), names.line)
            for name, is_host in listed:
                if is_host:
                    self.seating.host(names.round, table, name)


def _unbracketed(text: str) -> InputError:
    if not _BRACKETS.search(text):
        return InputError(f"cannot tell the tables in {shown(text.strip())}; put each in ( )")
    stray = tidy(_BRACKETS.sub(" ", text)).strip(", ")
    return InputError(
        f"{shown(stray)} stands outside the tables' brackets; remove it, "
        "or move it to a line that starts with #"
    )


def _unescaped(markdown: str) -> str:
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", markdown)
