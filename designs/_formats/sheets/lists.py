"""Names listed on one line, such as `Ada*, "Smith, Jo", Femi`, where a star marks the host."""

import re
from collections.abc import Iterable
from functools import cache

from kirkman import InputError
from kirkman._arguments import shown
from kirkman.designs._formats.sheets.cells import tidy

QUOTED = r'"(?>(?:[^"]++|"")*)"'
SPACE = " "
NOBODY = r"(?i:none|nobody|-)\.?"

_SEPARATORS = (*"|;,\t，、", " vs. ", " vs ", " v ", " - ", " & ", " and ", " / ")
_HOST = re.compile(r"(.+?) ?(?:\*|\((?:host|premium)\))", re.IGNORECASE)
_CONJUNCTION = re.compile(r'(?:[^"]* )?(?:and|&) ')
_NUMBERS = re.compile(r"[0-9*\s]+")
_NEEDS_QUOTES = re.compile(
    r'[|;,，、"*()\[\]{}]|(?:^| )(?:vs\.?|v|-|&|and|/)(?: |$)|^[0-9]+ [0-9 ]+$|'
    f"^{NOBODY}$"
)


def quoted(name: object) -> str:
    """A name as `split_names` reads it back."""
    text = tidy(str(name))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def usual_separator(lists: Iterable[str], default: str = SPACE) -> str:
    """The separator that the most lists hold."""
    bare = [re.sub(QUOTED, "", text.strip()) for text in lists]
    counts = {mark: sum(mark in text for text in bare) for mark in _SEPARATORS}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else default


def split_names(text: str, separator: str) -> list[tuple[str, bool]]:
    """Each name of a list, and whether it is marked as a host."""
    if separator == SPACE or _NUMBERS.fullmatch(text):
        text, separator = tidy(text), SPACE
    elif separator not in text or ('"' in text and separator not in re.sub(QUOTED, "", text)):
        separator = usual_separator([text], separator)
    fields = [name for field in _field(separator).findall(text) if (name := tidy(field))]
    if separator == "," and fields and _CONJUNCTION.match(fields[-1]):
        raise InputError(
            f"cannot tell whether {shown(fields[-1])} is one name; "
            "separate names with commas only, or put this one in double quotes"
        )
    return [_name(field) for field in fields]


@cache
def _field(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    return re.compile(rf"((?: *+{QUOTED})?.*?)(?:{mark}|$)")


def _name(field: str) -> tuple[str, bool]:
    host = _HOST.fullmatch(field) if field.endswith(("*", ")")) else None
    name = host[1] if host else field
    if re.fullmatch(QUOTED, name):
        name = tidy(name[1:-1].replace('""', '"'))
    elif name.count('"') % 2:
        raise InputError(f"{shown(name)} has a lone quotation mark; close or remove it")
    if not name:
        raise InputError("a name is empty; fill it in or remove it")
    return name, host is not None
