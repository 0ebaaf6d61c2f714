import math

import pytest

from kirkman import InputError
from kirkman.estimators import Distribution, knockouts
from kirkman.plots._distribution import plot_distribution
from kirkman.plots._figure import save_figure

TWO_COINS = Distribution({2: 1, 0: 1, 1: 2, 3: 0}, "heads")


def test_figures():
    assert list(TWO_COINS.items()) == [(0, 0.25), (1, 0.5), (2, 0.25)]
    assert (TWO_COINS.mean, TWO_COINS.sd, TWO_COINS.at_least(1)) == (1, math.sqrt(0.5), 0.75)
    assert [TWO_COINS.percentile(p) for p in (0, 25, 26, 75, 100)] == [0, 0, 1, 1, 2]


@pytest.mark.parametrize("percent", [-1, 101, math.nan, "5"])
def test_bad_percentiles_are_refused(percent):
    with pytest.raises(InputError, match="from 0 to 100"):
        TWO_COINS.percentile(percent)


@pytest.mark.parametrize("value", [math.nan, "5", None])
def test_at_least_asks_for_a_number(value):
    with pytest.raises(InputError, match="finite number"):
        TWO_COINS.at_least(value)


@pytest.mark.parametrize(
    "weights", [{}, {1: 0}, {1: math.nan}, {1: 2, 2: -1}, [1, 2], {"a": 1}, {1: "2"}, {10**400: 1}]
)
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="weights"):
        Distribution(weights)


def test_bars_are_in_proportion_and_fit_a_screen():
    assert [line.count("#") for line in str(TWO_COINS).splitlines()] == [20, 40, 20]
    wide = knockouts(survivors=[3000, 2, 1]).distribution
    assert 20 <= len(str(wide).splitlines()) <= 40


@pytest.mark.slow
def test_the_picture_has_a_bar_for_each_value_and_keeps_text_as_text(tmp_path):
    figure = plot_distribution(TWO_COINS, r"$\broken$")
    assert [bar.get_height() for bar in figure.axes[0].patches] == [0.25, 0.5, 0.25]
    save_figure(figure, tmp_path / "coins.svg")
    assert r"$\broken$" in (tmp_path / "coins.svg").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_figure_shows_itself_in_a_notebook():
    assert plot_distribution(TWO_COINS)._repr_png_().startswith(b"\x89PNG")
