import json
import random
from collections import Counter
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kirkman import InputError, Interrupted
from kirkman.estimators import Distribution, Swiss, exact_cut, knockouts, normal_cut, simulated_cut


def test_the_cut_line_is_not_the_safe_total():
    cut = simulated_cut(Swiss(100, 5, 16))
    assert (cut.cut_line, cut.low, cut.high, cut.safe_total) == (10, 10, 11, 11)
    assert cut.cut_lines[10] == pytest.approx(0.89, abs=0.015)
    assert cut.chance(2) < 0.2 < 0.95 < cut.chance(2, 1) < cut.chance(3) == 1


def test_against_a_plain_loop():
    rng, lines = random.Random(1), Counter()
    for _ in range(3000):
        points = [0] * 72
        for _ in range(4):
            points.sort()
            for start in range(0, 72, 4):
                if rng.random() < 0.25:
                    points[start : start + 4] = [total + 1 for total in points[start : start + 4]]
                else:
                    points[start + rng.randrange(4)] += 5
        lines[sorted(points)[-14]] += 1 / 3000
    simulated = simulated_cut(Swiss(72, 4, 14, draw_rate=0.25)).cut_lines
    assert max(abs(simulated.get(line, 0) - lines[line]) for line in {*lines, *simulated}) < 0.04


def test_duels_without_draws_give_the_binomial_standings():
    cut = simulated_cut(Swiss(128, 7, 16, table_size=2, win_points=3, draw_rate=0), simulations=50)
    assert [record.share * 128 for record in cut.chances] == [1, 7, 21, 35, 35, 21, 7, 1]
    assert (cut.cut_lines, cut.safe_total) == ({15: 1}, 18)
    assert cut.chance(5) == pytest.approx(8 / 21)


def test_intentional_draws_lift_the_line_of_a_top_8_of_32():
    def line(agreed):
        event = Swiss(32, 5, 8, preset="duel", draw_rate=0, intentional_draws=agreed)
        return simulated_cut(event, simulations=200).cut_line

    assert (line(False), line(True)) == (9, 10)


def test_a_presets_habits_vary_unless_they_are_given():
    def spread(**habits):
        event = Swiss(200, 6, 16, preset="commander", **habits)
        return simulated_cut(event, simulations=2000).cut_lines.sd

    assert spread() > 1.2 * spread(draw_rate=0.2, intentional_draws=True)


def test_everyone_advances():
    cut = simulated_cut(Swiss(16, 3, 16, preset="duel"), simulations=50)
    assert (cut.cut_line, cut.safe_total) == (0, 0)
    assert {record.chance for record in cut.chances} == {1}


def test_no_total_is_safe_when_too_many_are_unbeaten():
    cut = simulated_cut(Swiss(64, 1, 4, draw_rate=0), simulations=10)
    assert (cut.safe_total, cut.chance(1)) == (None, 0.25)
    with pytest.raises(InputError, match="cannot give"):
        cut.chance(2)


@st.composite
def events(draw):
    players = draw(st.integers(5, 70))
    return Swiss(
        players,
        draw(st.integers(1, 6)),
        draw(st.integers(1, players)),
        preset=draw(st.sampled_from([None, "duel", "commander"])),
        table_size=draw(st.integers(2, 5)),
        draw_points=draw(st.sampled_from([0, 0.5, 1])),
        draw_rate=draw(st.sampled_from([None, 0, 0.3, 1])),
        byes=draw(st.booleans()),
    )


@pytest.mark.slow
@given(events())
def test_exactly_the_cut_advances_and_more_points_never_hurt(event):
    cut = simulated_cut(event, simulations=20)
    assert sum(r.share * r.chance for r in cut.chances) == pytest.approx(event.cut / event.players)
    chances = [record.chance for record in cut.chances]
    assert chances == sorted(chances, reverse=True)
    assert 0 <= chances[-1] <= chances[0] <= 1
    assert cut.low <= cut.cut_line <= cut.high
    assert normal_cut(event).records
    assert sum(exact_cut(event).cut_lines.values()) == pytest.approx(1)


def test_the_seed_fixes_the_result():
    event = Swiss(30, 4, 8, preset="commander")
    first, again, other = (simulated_cut(event, simulations=300, seed=s) for s in (1, 1, 2))
    assert first == again != other
    assert hash(first) == hash(again)


def test_the_largest_field_cuts_where_the_exact_method_does():
    event = Swiss(100_000, 3, 10_000)
    assert simulated_cut(event, simulations=2).cut_line == exact_cut(event).cut_line


@pytest.mark.slow
def test_the_largest_event_gets_few_simulations_unless_more_are_asked_for():
    assert simulated_cut(Swiss(100_000, 100, 8)).simulations == 2


def test_numpy_integers_give_the_same_plain_numbers():
    def figures(number):
        event = Swiss(number(100), number(5), number(16), win_points=number(100))
        record = [number(2), number(1)]
        cut = simulated_cut(event, record=record, simulations=number(20), seed=number(1))
        spread = Distribution({number(1): number(100), number(3): number(100)})
        kos = knockouts(number(99), top=number(10))
        return json.dumps(
            [
                *(asdict(event), asdict(cut.outlook), cut.chance(number(2), number(1))),
                *(event.total(number(5), number(0)), event.minimal_records(number(120))),
                *(dict(spread), spread.percentile(number(50)), kos.survivors, kos.fraction),
            ]
        )

    assert figures(np.int8) == figures(np.uint64) == figures(int)


def test_too_much_work_is_refused():
    with pytest.raises(InputError, match="limit of 200"):
        simulated_cut(Swiss(100_000, 100, 8), simulations=10_000)


def test_ctrl_c_hands_back_the_simulations_so_far():
    def interrupt(step):
        if step.done:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        simulated_cut(Swiss(100, 5, 16), simulations=10_000, progress=interrupt)
    assert 0 < stopped.value.best.simulations < 10_000
    assert stopped.value.best.cut_line == 10
