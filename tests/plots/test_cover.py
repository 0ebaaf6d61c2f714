from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pytest
from design_oracle import FANO, as_sets, shuffled
from matplotlib.colors import to_hex

from kirkman import InputError
from kirkman.designs import Design, affine_plane
from kirkman.plots import _figure, plot_cover, plot_design
from kirkman.plots._figure import ACCENT, INK, save_figure
from kirkman.solvers import minimum_cover


def cover_of(design, points, cost=None):
    """What the picture needs of a result, so that no solver has to run."""
    size = len(points)
    return SimpleNamespace(
        design=design, points=points, size=size, cost=cost or size, lower_bound=0, optimal=False
    )


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


@pytest.mark.slow
def test_the_grids_show_the_plane_and_its_cover():
    plane = Design(
        [f"p{point}" for point in block] for block in shuffled(affine_plane(4))[0].blocks
    )
    cover = minimum_cover(plane)
    figure = plot_cover(cover)
    assert texts(figure)[0] == "Minimum cover of size 7"
    names = [text for text in texts(figure) if text in plane.points]
    main, *rounds = (mesh.get_array().ravel() for mesh in figure.axes[0].collections)
    assert {name for name, red in zip(names, main, strict=True) if red} == set(cover.points)
    lines = defaultdict(list)
    for number, colours in enumerate(rounds):
        for name, colour in zip(names, colours, strict=True):
            lines[number, colour].append(name)
    assert as_sets(lines.values()) == as_sets(plane.blocks)
    assert len(figure.axes[0].patches) == 7 * 5


def test_the_matrix_shows_each_block_with_the_cover_first():
    figure = plot_cover(cover_of(Design(FANO, points=range(7)), (3, 4, 6), cost=2.5))
    assert texts(figure)[0] == "Cover of size 3 and cost 2.5"
    columns = [3, 4, 6, 0, 1, 2, 5]
    assert texts(figure)[2:9] == list(map(str, columns))
    pixels = np.asarray(figure.axes[0].images[0].get_array()) / 255
    for block, row in zip(FANO, pixels, strict=True):
        drawn = {point: to_hex(pixel) for point, pixel in zip(columns, row, strict=True)}
        assert {point for point in drawn if drawn[point] == ACCENT} == set(block) & {3, 4, 6}
        assert {point for point in drawn if drawn[point] == INK} == set(block) - {3, 4, 6}


def test_a_large_plane_is_a_grid_only_with_a_cover():
    plane = affine_plane(17)
    [mesh] = plot_cover(cover_of(plane, plane.blocks[0] + plane.blocks[-1][1:])).axes[0].collections
    assert mesh.get_array().sum() == 33
    assert plot_design(plane).axes[0].images[0].get_array().shape[:2] == (17 * 18, 17 * 17)
    assert len(plot_design(affine_plane(3)).axes[0].collections) == 1 + 4


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_odd_names_and_empty_designs_are_drawn(tmp_path, name, start):
    for design in Design([[r"$\bad{$", "\x1b", "x" * 99]], name="$^$"), Design([]):
        save_figure(plot_design(design), tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)


def test_what_cannot_be_drawn_is_refused(monkeypatch):
    with pytest.raises(InputError, match="expected a result of minimum_cover"):
        plot_cover(Design(FANO))
    with pytest.raises(InputError, match="blocks"):
        plot_design(7)
    assert plot_design(np.array(FANO)).axes
    with pytest.raises(InputError, match="past the limit of 1,500"):
        plot_cover(cover_of(Design([range(1501)]), (0,)))
    monkeypatch.setattr(_figure, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pictures need matplotlib"):
        plot_design(Design(FANO))
