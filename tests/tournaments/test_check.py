import random
from collections import Counter
from itertools import combinations

import pytest

from kirkman import InputError
from kirkman.designs import Design
from kirkman.tournaments import Roster, ScheduleFile, check_schedule

FLAWED = Design(rounds=[[["a", "b"], ["c", "d"]], [["b", "a"], ["c", "e"]]])


@pytest.mark.parametrize("seed", range(30))
def test_counts_agree_with_brute_force(seed):
    rng = random.Random(seed)
    players, size = range(rng.randint(4, 11)), rng.randint(2, 4)
    orders = [rng.sample(players, len(players)) for _ in range(rng.randint(1, 6))]
    starts = range(0, len(players) - size + 1, size)
    rounds = [[order[start : start + size] for start in starts] for order in orders]
    tables = [table for round_ in rounds for table in round_]
    premium = rng.sample(players, 2)

    found = check_schedule(Design(rounds=rounds, points=players), Roster(players, premium))

    met = {(a, b): sum(a in t and b in t for t in tables) for a, b in combinations(players, 2)}
    assert found.repeated == tuple((*pair, n) for pair, n in met.items() if n > 1)
    assert found.unmet == tuple(pair for pair, n in met.items() if n == 0)
    assert (found.repeated_pairs, found.unmet_pairs) == (len(found.repeated), len(found.unmet))
    assert found.repeats == sum(max(n - 1, 0) for n in met.values())
    assert found.most_meetings == max(met.values())
    byes = Counter(p for r in rounds for p in players if not any(p in table for table in r))
    assert Counter(dict(found.byes)) + Counter(dict(found.away)) == byes
    stayed = set(players) - dict(found.away).keys()
    assert found.bye_spread == max(byes[p] - byes[q] for p in stayed for q in stayed)
    turns = [[sum(t[seat] == p for t in tables) for seat in range(size)] for p in players]
    assert found.seat_spread == max(max(row) - min(row) for row in turns)
    assert found.unhosted == tuple(
        (r, t)
        for r, round_ in enumerate(rounds, 1)
        for t, table in enumerate(round_, 1)
        if not set(table) & set(premium)
    )


def test_the_missed_rounds_of_one_who_left_are_no_byes():
    rounds = [[[1, 2], [3, 4, 5]], [[1, 3], [2, 4]], [[1, 4], [2, 3]], [[1, 2], [3, 4]]]
    found = check_schedule(Design(rounds=rounds))
    assert (found.away, found.byes, found.bye_spread) == (((5, 3),), (), 0)
    assert "uneven: someone" not in str(found) and "5 (missed 3)" in str(found)
    listed = check_schedule(ScheduleFile(Design(rounds=rounds), byes=((), (5,), (5,), (5,))))
    assert (listed.away, listed.bye_spread) == ((), 3)
    assert check_schedule(Design(rounds=[*rounds, rounds[0]])).bye_spread == 3


def test_summary():
    assert check_schedule(FLAWED, Roster(tuple("abcdf"), ("a", "d"))).summary() == (
        "Players: 5. Rounds: 2. Tables: 4.",
        "Pairs that meet more than once: 1. a and b (2 times).",
        "Pairs that never meet: 7. a and c; a and d; a and e; b and c; b and d; b and e; d and e.",
        "Players who sit out: 2. d (1); e (1).",
        "Seats are uneven: a player's turns in two seats differ by up to 2.",
        "Tables without a host: 1. round 2 table 2.",
        "On the roster but at no table: 1. f.",
        "Not on the roster: 1. e.",
    )


def test_the_marks_of_a_roster_outrank_those_of_the_schedule():
    marked, players = ScheduleFile(FLAWED, premium=("a", "c")), FLAWED.points
    assert check_schedule(FLAWED).unhosted is None
    assert check_schedule(marked, Roster(players)).unhosted == ()
    assert check_schedule(marked, Roster(players, ("c",))).unhosted == ((1, 1), (2, 1))


def test_bare_tables_have_no_rounds_or_byes():
    found = check_schedule(ScheduleFile(Design([[1, 2], [2, 3]]), premium=(1,)))
    assert (found.rounds, found.byes, found.unhosted) == (None, (), ((None, 2),))


def test_long_lists_are_cut_but_counted_in_full():
    found = check_schedule(Design([range(50), range(50)], points=range(100)))
    assert (found.repeated_pairs, len(found.repeated)) == (1225, 1000)
    assert (found.unmet_pairs, len(found.unmet)) == (4950 - 1225, 1000)
    assert "and 1,217 more" in str(found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((Design([range(20_001)]),), "20,001 players, past the limit"),
        ((Design([range(20_000)] * 2),), "meetings, past the limit"),
        (("plan.csv",), "must be a Schedule, a Design or"),
        ((FLAWED, ["a"]), "must be a Roster"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        check_schedule(*arguments)
