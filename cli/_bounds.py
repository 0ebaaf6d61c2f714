"""The options that bound the points in each block."""

import re
from typing import Annotated

import typer

from kirkman import InputError
from kirkman._internal import read_text, shown

_EACH = "For each block its own: 1,2,1 or @FILE."

Times = Annotated[
    str | None,
    typer.Option(metavar="T", help=f"Put at least T points in every block; 1 by default. {_EACH}"),
]
Cap = Annotated[
    str | None, typer.Option(metavar="C", help=f"Put at most C points in any block. {_EACH}")
]


def per_block(flag: str, typed: str | None) -> int | list[int] | None:
    """One number, or several that are typed out or are in the file named after an @."""
    if typed is None:
        return None
    in_file = typed.startswith("@")
    words = re.findall(r"[^\s,;\[\]]+", read_text(typed[1:]) if in_file else typed)
    for place, word in enumerate(words or [typed], 1):
        if not re.fullmatch(r"[+-]?[0-9]{1,18}", word):
            where = f"{typed[1:]}, entry {place}" if in_file else flag
            raise InputError(f"{where}: {shown(word)} is not a whole number")
    numbers = list(map(int, words))
    return numbers if in_file or len(numbers) > 1 else numbers[0]
