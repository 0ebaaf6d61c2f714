"""Sharing out seats, duty and byes."""

from itertools import product

import numpy as np
import pytest

from kirkman.tournaments._engine.event import level
from kirkman.tournaments._engine.turns import share_duty, share_seats


def random_tables(rng, players, rounds, tables, size):
    rows = [rng.permutation(players)[: tables * size] for _ in range(rounds)]
    return np.array(rows).reshape(rounds, tables, size)


@pytest.mark.parametrize("seed", range(30))
def test_no_choice_of_hosts_is_more_even(seed):
    rng = np.random.default_rng(seed)
    tables = random_tables(rng, 7, 4, 2, 3)
    hosts = rng.permutation(7) < 5
    choices = [[player for player in table if hosts[player]] for table in tables.reshape(-1, 3)]
    on_duty = share_duty(tables, hosts).ravel()
    assert all(host in table for host, table in zip(on_duty, choices, strict=True))
    least = min((np.bincount(choice) ** 2).sum() for choice in product(*choices))
    assert (np.bincount(on_duty) ** 2).sum() == least


@pytest.mark.parametrize("seed", range(30))
def test_seats_at_full_tables_end_within_one(seed):
    rng = np.random.default_rng(seed)
    count, size, rounds = rng.integers(2, 9, 3)
    players = count * size + rng.integers(size)
    tables = random_tables(rng, players, rounds, count, size)
    seated = share_seats(tables, np.zeros((players, size), int))
    assert (np.sort(seated) == np.sort(tables)).all()
    taken = [np.bincount(seated[:, :, seat].ravel(), minlength=players) for seat in range(size)]
    assert np.ptp(taken, axis=0).max() <= 1


@pytest.mark.parametrize("seed", range(30))
def test_quotas_admit_exactly_the_most_level_shares(seed):
    rng = np.random.default_rng(seed)
    taken, rounds = rng.integers(4, size=4), int(rng.integers(1, 4))
    turns = int(rng.integers(4 * rounds + 1))
    shares = np.array([s for s in product(range(rounds + 1), repeat=4) if sum(s) == turns])
    unevenness = ((shares + taken) ** 2).sum(axis=1)
    least, most = level(taken, turns, rounds)
    admitted = ((least <= shares) & (shares <= most)).all(axis=1)
    assert (admitted == (unevenness == unevenness.min())).all()
