from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kirkman.estimators import Swiss
from kirkman.estimators._pairing import agreed_draws, play
from kirkman.estimators._tables import TablePlan, seat_by_points


@pytest.mark.parametrize(
    ("players", "size", "byes", "sizes"),
    [
        (8, 4, False, [4, 4]),
        (13, 4, False, [4, 3, 3, 3]),
        (5, 4, False, [3, 2]),
        (10, 4, True, [4, 4, 1, 1]),
        (5, 2, False, [2, 2, 1]),
    ],
)
def test_players_left_over(players, size, byes, sizes):
    assert TablePlan(Swiss(players, 3, 2, table_size=size, byes=byes)).sizes.tolist() == sizes


def test_seating_is_by_points_and_then_by_lot():
    points = np.tile([0, 3, 3, 6], (200, 1))
    seated = seat_by_points(points, points * 0, 0, np.random.default_rng(0))
    assert set(map(tuple, seated.tolist())) == {(3, 1, 2, 0), (3, 2, 1, 0)}


def test_the_bye_goes_to_the_lowest_player_without_one():
    points, byes = np.array([[3, 9, 4, 6, 7]]), np.array([[1, 0, 0, 0, 0]])
    assert seat_by_points(points, byes, 1, np.random.default_rng(0)).tolist() == [[1, 4, 3, 0, 2]]


def test_the_usual_draws_into_a_top_8_of_32():
    event = Swiss(32, 5, 8, preset="duel")
    points = np.array([[12] * 2 + [9] * 8 + [6] * 12 + [3] * 8 + [0] * 2]) * 1000
    assert np.flatnonzero(agreed_draws(points, TablePlan(event), event)).tolist() == [0, 1, 2]


@given(st.lists(st.integers(0, 12), min_size=5, max_size=11), st.integers(2, 4), st.data())
def test_no_result_elsewhere_puts_a_drawing_player_out(points, size, data):
    cut = data.draw(st.integers(1, len(points) - 1))
    event = Swiss(len(points), 5, cut, table_size=size, win_points=3)
    tables, points = TablePlan(event), np.array(sorted(points, reverse=True))
    agreed = agreed_draws(points[None] * 1000, tables, event)[0]
    drawing = agreed[tables.of_seat]
    results = [
        [np.ones(seats)] + ([] if draws else list(3 * np.eye(seats)))
        for seats, draws in zip(tables.sizes, agreed, strict=True)
    ]
    for gains in product(*results):
        standings = np.argsort(-(points + np.concatenate(gains)), kind="stable")
        assert drawing[standings[:cut]].sum() == drawing.sum()


@pytest.mark.parametrize(("players", "byes", "winners"), [(18, False, 5), (70, True, 19)])
def test_each_table_and_each_bye_gives_one_win(players, byes, winners):
    event = Swiss(players, 4, 4, draw_rate=0, byes=byes)
    *_, (wins, draws, _) = play(event, 50, np.random.default_rng(0))
    assert set(wins.sum(axis=1)) == {4 * winners}
    assert not draws.any()
