"""Reading a design from a file of any format."""

from collections.abc import Callable
from pathlib import Path

from kirkman._arguments import one_of
from kirkman._files import FilePath, located, read_text
from kirkman.designs._design import Design
from kirkman.designs._formats.instances import parse_hgr, parse_moorhouse, parse_orlib, parse_stn
from kirkman.designs._formats.sheets.rows import TABLE_SUFFIXES, unfenced
from kirkman.designs._formats.sheets.schedule_files import read_table_schedule, read_text_schedule

_PARSERS: dict[str, Callable[[str], Design]] = {
    "json": Design.from_json,
    "hgr": parse_hgr,
    "stn": parse_stn,
    "orlib": parse_orlib,
    "moorhouse": parse_moorhouse,
}
_SCHEDULE_READERS = {"csv": read_table_schedule, "text": read_text_schedule}


def file_format(path: FilePath, format: str | None = None) -> str:
    """`format` if it is given, and otherwise the one that the extension stands for."""
    if format is not None:
        return one_of("the format", format, [*_SCHEDULE_READERS, *_PARSERS])
    suffix = Path(path).suffix.lower()
    if suffix in TABLE_SUFFIXES:
        return "csv"
    return suffix[1:] if suffix[1:] in _PARSERS else "text"


def read_design(path: FilePath, format: str | None = None) -> Design:
    """Read a design from a file of up to 200 MB (50 MB as text or CSV).

    `format` is "json", "csv", "text", "hgr", "stn", "orlib" or "moorhouse". By default the
    extension picks it, and an unknown extension means text.
    """
    format = file_format(path, format)
    if format in _SCHEDULE_READERS:
        return _SCHEDULE_READERS[format](path).design
    text = read_text(path)
    with located(path):
        return _PARSERS[format](unfenced(text))
