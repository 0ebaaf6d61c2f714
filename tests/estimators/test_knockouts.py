import itertools
import math
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kirkman import InputError
from kirkman.estimators import knockouts

MODELS = ["single", "halving", "tens"]


def harmonic(n):
    return sum(Fraction(1, k) for k in range(1, n + 1))


def test_the_three_models_of_tetris_99():
    assert [round(float(knockouts(model=m).expected), 2) for m in MODELS] == [5.17, 6.51, 5.98]
    assert knockouts().expected == harmonic(98)
    assert knockouts(model="halving").survivors == (99, 50, 25, 13, 7, 4, 2, 1)
    assert knockouts(model="tens").survivors == (99, *range(90, 0, -10), 5, 3, 2, 1)
    assert knockouts(model="halving").events[2] == (25, 13, Fraction(12, 13), Fraction(1887, 650))


def test_reaching_the_top():
    assert knockouts(top=10).expected == harmonic(98) - harmonic(9)
    assert knockouts(top=99).expected == 0
    assert knockouts(model="halving", top=10).events[-1][:3] == (13, 10, Fraction(3, 10))


def test_given_survivors():
    assert knockouts(survivors=[99, 1]).distribution == {98: 1}
    assert knockouts(20, survivors=[10, 1]) == knockouts(survivors=iter([20, 10, 1]))
    assert knockouts(1).by_place == (0,)


@pytest.mark.slow
@given(st.sets(st.integers(2, 120), min_size=1))
def test_places_share_out_every_ko(counts):
    result = knockouts(survivors=[*sorted(counts, reverse=True), 1])
    assert len(result.by_place) == result.players == sum(result.by_place) + 1
    assert result.by_place[0] == result.expected
    assert result.distribution.mean == pytest.approx(float(result.expected))


def test_distribution_against_every_way_to_award_the_kos():
    candidates = [5, 5, 2, 2, 2, 1]
    games = Counter(scorers.count(0) for scorers in itertools.product(*map(range, candidates)))
    expected = {kos: count / math.prod(candidates) for kos, count in games.items()}
    assert dict(knockouts(survivors=[7, 5, 2, 1]).distribution) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("top", [1, 3, 10, 14])
def test_closed_forms_hold_for_other_lobbies(model, top):
    formula = knockouts(model=model, top=top).closed_form()
    for players in (top, top + 1, 16, 20, 21, 64, 99):
        expected = knockouts(players, model=model, top=top).expected
        assert formula.subs("n", players).doit() == expected


def test_closed_form_of_given_survivors():
    assert knockouts(survivors=[9, 4, 1]).closed_form().doit() == Fraction(17, 4)


@pytest.mark.slow
def test_the_largest_lobby_prints_its_fraction():
    result = knockouts(10_000)
    assert len(result.fraction) > 8600
    assert "9.788" in repr(result)
    assert result.distribution.mean == pytest.approx(float(result.expected))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": 10**12}, "limit of 10,000"),
        ({"players": -1}, "at least 1"),
        ({"players": math.nan}, "whole number"),
        ({"top": 100}, "above the lobby of 99"),
        ({"top": 0}, "at least 1"),
        ({"model": "thirds"}, "halving, tens, single"),
        ({"model": "tens", "survivors": [3, 1]}, "not both"),
        ({"survivors": [9, 5, 5, 1]}, "5 is followed by 5"),
        ({"survivors": [9, 5]}, "end in 1"),
        ({"survivors": [9, -1]}, "survivor count 2"),
        ({"survivors": []}, "no survivor counts"),
        ({"survivors": "9,1"}, "list of whole numbers"),
        ({"survivors": itertools.repeat(2)}, "must fall"),
        ({"players": 5, "survivors": [9, 1]}, "5 is followed by 9"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        knockouts(**arguments)
