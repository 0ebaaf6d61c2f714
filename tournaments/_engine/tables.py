"""Rounds as arrays by round, table and seat, with -1 for no one."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from kirkman.designs import Design
from kirkman.designs._internal import Incidence, design_from_incidence

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Meetings = NDArray[np.int16]


def count_meetings(tables: Numbers, players: int) -> Meetings:
    """How often each pair meets."""
    met = np.zeros((players + 1, players + 1), np.int16)
    for seated in tables:
        met[seated[:, :, None], seated[:, None, :]] += 1
    np.fill_diagonal(met, 0)
    return met[:-1, :-1]


def whereabouts(tables: Numbers, players: int) -> tuple[Numbers, Numbers]:
    """The table and the seat of each player in each round; -1 for one who has a bye."""
    rounds, count, width = tables.shape
    place = np.full((rounds, players + 1), -1)
    place[np.arange(rounds)[:, None, None], tables] = np.arange(count * width).reshape(-1, width)
    return place[:, :-1] // width, np.where(place < 0, -1, place % width)[:, :-1]


def seats_of(tables: Numbers, chosen: Flags) -> Flags:
    """Whether each seat holds one of the chosen players."""
    return np.append(chosen, False)[tables]


def design_of(parts: Sequence[Numbers], labels: Iterable[Hashable]) -> Design:
    """The rounds of all `parts` as one design, without a Python object for each seat."""
    points = tuple(labels)
    members = np.concatenate([part[part >= 0] for part in parts])
    filled = [row for part in parts for row in (part >= 0).sum(axis=2)]
    sizes = np.concatenate(filled)
    incidence = Incidence(len(points), members, np.append(0, sizes[sizes > 0].cumsum()))
    tables = tuple(int((row > 0).sum()) for row in filled)
    return design_from_incidence(incidence, points, sizes=tables)
