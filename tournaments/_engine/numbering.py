"""Giving tables their numbers: as pinned, else as published, else so that players move about."""

from collections.abc import Mapping

import numpy as np

from kirkman.tournaments._engine.published import Origins
from kirkman.tournaments._engine.tables import Numbers

# Each round takes the best of some random numberings. Large events need few, as they have many
# tables for each round.
_MOST_TRIALS, _SEATS_IN_ALL_TRIALS = 64, 100_000


def table_numbers(
    tables: Numbers,
    origins: Origins,
    pins: Mapping[int, int],
    visits: Numbers,
    rng: np.random.Generator,
) -> Numbers:
    """The number of each table of each round, from 0.

    `pins` gives some players' numbers, and `visits[player, number]` counts the played rounds.
    """
    numbers = _promised(tables, origins, pins)
    # The last row takes the visits of empty seats.
    visits = np.vstack([visits, visits[:1]])
    promised = numbers >= 0
    np.add.at(visits, (tables[promised], numbers[promised][:, None]), 1)
    trials = int(np.clip(_SEATS_IN_ALL_TRIALS // tables.size, 1, _MOST_TRIALS))
    for seated, given in zip(tables, numbers, strict=True):
        visits[-1] = 0
        players = seated[given < 0]
        free = np.setdiff1d(np.arange(len(given)), given)
        choices = rng.permuted(np.tile(free, (trials, 1)), axis=1)
        # Cubes make one player's third return worse than several first returns.
        returns = visits[players, choices[:, :, None]].astype(float) ** 3
        chosen = choices[returns.sum(axis=(1, 2)).argmin()]
        given[given < 0] = chosen
        visits[players, chosen[:, None]] += 1
    return numbers


def _promised(tables: Numbers, origins: Origins, pins: Mapping[int, int]) -> Numbers:
    """The numbers that are settled beforehand, and -1 for the others."""
    numbers = np.full(tables.shape[:2], -1)
    published = len(origins.table)
    half_stay = 2 * origins.shared >= (tables[:published] >= 0).sum(axis=2)
    numbers[:published] = np.where(half_stay & (origins.table < tables.shape[1]), origins.table, -1)
    for player, number in pins.items():
        rounds, places, _ = np.nonzero(tables == player)
        numbers[rounds] = np.where(numbers[rounds] == number, -1, numbers[rounds])
        numbers[rounds, places] = number
    return numbers
