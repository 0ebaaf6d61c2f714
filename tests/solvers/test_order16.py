"""The published covers of the affine planes of order 16."""

import json
import runpy
from itertools import combinations
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
PLANES = json.loads((BENCHMARKS / "order16.json").read_text())["planes"]


@pytest.fixture(scope="module")
def lines_of():
    return runpy.run_path(str(BENCHMARKS / "order16.py"))["lines_of"]


def test_all_known_planes_are_there():
    assert len({plane["coordinates"] for plane in PLANES.values()}) == 22
    assert sum(len(plane["affine"]) for plane in PLANES.values()) == 88


@pytest.mark.parametrize("name", PLANES)
def test_each_cover_meets_every_line(name, lines_of):
    lines = list(map(set, lines_of(PLANES[name]["coordinates"])))
    assert len(lines) == 273 and set().union(*lines) == set(range(273))
    assert {len(line) for line in lines} == {17}
    assert all(len(first & second) == 1 for first, second in combinations(lines, 2))
    for entry in PLANES[name]["affine"].values():
        cover = set(entry["cover"])
        missed = [number for number, line in enumerate(lines) if not line & cover]
        assert missed == [entry["line"]]
        assert entry["certified"] <= entry["lower_bound"] <= len(cover) == len(entry["cover"])
