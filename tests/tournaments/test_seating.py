"""The compiled loops keep running totals; each is compared with a count from scratch."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from kirkman.tournaments._engine import seating_kernel as kernel
from kirkman.tournaments._engine.casting_kernel import recast

PLAYERS = 12
STARTS = np.array([0, 4, 7, 10])


def counted(seats, quotas):
    met = np.zeros((PLAYERS, PLAYERS), int)
    for row in seats:
        for first, last in pairwise(STARTS):
            for a, b in combinations(sorted(row[first:last]), 2):
                met[a, b] += 1
    faults = np.zeros(kernel.KINDS, int)
    faults[kernel.REPEATS] = (np.maximum(met - 1, 0) ** 2).sum()
    for places, low, high, fault in zip(*quotas, strict=True):
        turns = np.bincount(seats[:, places == 1].ravel(), minlength=PLAYERS)
        np.add.at(faults, fault, (turns - turns.clip(low, high)) ** 2)
    return faults.tolist()


def prepared(rng):
    seats = np.array([rng.permutation(PLAYERS) for _ in range(5)])
    places, low, high, fault = np.zeros((4, 2, PLAYERS), np.int64)
    places[kernel.ASIDE, STARTS[-1] :] = places[kernel.OPENING, STARTS[:-1]] = 1
    high[kernel.ASIDE], low[kernel.OPENING, :5], high[kernel.OPENING, :5] = 1, 3, 3
    fault[kernel.OPENING] = [kernel.UNFAIR_DUTY] * 5 + [kernel.HOSTLESS] * 7
    quotas = kernel.Quotas(places, low, high, fault)
    empty = np.array(counted(seats[:0], quotas))
    ledger = kernel.Ledger(np.zeros((PLAYERS, PLAYERS), np.int16), np.zeros_like(low), empty)
    for row in seats:
        kernel.book(row, STARTS, quotas, ledger, 1)
    record = kernel.Record(seats.copy(), ledger.faults.copy(), np.zeros(kernel.KINDS, np.int64))
    bath = kernel.Bath(
        np.ones(kernel.KINDS, np.float32),
        rng.logistic(size=256 + PLAYERS).astype(np.float32),
        np.empty((len(STARTS), PLAYERS), np.float32),
        np.empty(PLAYERS, np.float32),
    )
    table_at = np.repeat(np.arange(4), [4, 3, 3, 2])
    return seats, STARTS, table_at, quotas, ledger, record, bath


@pytest.mark.parametrize("seed", range(10))
def test_the_ledger_and_the_record_stay_true(seed):
    seats, _, _, quotas, ledger, record, _ = state = prepared(np.random.default_rng(seed))
    before = counted(seats, quotas)
    kernel.reseat(*state, 0.5, seed, 0, 200)
    assert (np.sort(seats) == np.arange(PLAYERS)).all()
    assert ledger.faults.tolist() == counted(seats, quotas)
    assert record.faults.tolist() == counted(record.seats, quotas) < before


@pytest.mark.parametrize("seed", range(10))
def test_without_heat_no_visit_makes_things_worse(seed):
    seats, _, _, quotas, *_ = state = prepared(np.random.default_rng(seed))
    totals = [sum(counted(seats, quotas))]
    for visit in range(20):
        kernel.reseat(*state, 0.0, visit, visit, visit + 1)
        totals.append(sum(counted(seats, quotas)))
    assert totals == sorted(totals, reverse=True)
    assert totals[-1] < totals[0]


def test_a_run_stops_at_its_goal():
    *_, record, _ = state = prepared(np.random.default_rng(0))
    record.goal[kernel.REPEATS] = 1000
    assert kernel.reseat(*state, 0.1, 0, 0, 10_000) < 10_000
    assert record.faults[kernel.UNFAIR_BYES] == 0


@pytest.mark.parametrize("seed", range(10))
def test_recasting_returns_the_true_cost(seed):
    rng = np.random.default_rng(seed)
    clash, meets = ((half + half.T).astype(np.float32) for half in rng.integers(2, size=(2, 9, 9)))
    part = np.arange(9)

    def cost():
        return float(np.triu(clash * meets[np.ix_(part, part)]).sum())

    before = cost()
    players, others = rng.integers(9, size=(2, 300))
    after = recast(part, clash, meets, players, others, np.zeros(300, np.float32), before)
    assert after == cost() < before
    assert sorted(part) == list(range(9))
