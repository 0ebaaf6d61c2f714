"""The published covers of the affine planes of order 16."""

import json
import runpy
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from kirkman.solvers._exact.bitset.probing import suits_probing
from kirkman.solvers._exact.bitset.search import search_case
from kirkman.solvers._exact.case import whole
from kirkman.solvers._problem import pose

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
PLANES = json.loads((BENCHMARKS / "order16.json").read_text())["planes"]


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(BENCHMARKS / "order16.py"))


def test_all_known_planes_are_there():
    assert len({plane["coordinates"] for plane in PLANES.values()}) == 22
    assert sum(len(plane["affine"]) for plane in PLANES.values()) == 88


@pytest.mark.parametrize("name", PLANES)
def test_each_cover_meets_every_line(name, script):
    lines = list(map(set, script["lines_of"](PLANES[name]["coordinates"])))
    assert len(lines) == 273 and set().union(*lines) == set(range(273))
    assert {len(line) for line in lines} == {17}
    assert all(len(first & second) == 1 for first, second in combinations(lines, 2))
    for entry in PLANES[name]["affine"].values():
        cover = set(entry["cover"])
        missed = [number for number, line in enumerate(lines) if not line & cover]
        assert missed == [entry["line"]]
        assert entry["certified"] <= entry["lower_bound"] <= len(cover) == len(entry["cover"])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "line"), [("jowk", "1"), ("dsfp", "0")])
def test_the_search_completes_a_part_of_a_known_cover(name, line, script):
    entry = PLANES[name]["affine"][line]
    plane = script["affine_part"](PLANES[name]["coordinates"], entry["line"])
    problem, known = pose(plane), np.isin(plane.points, entry["cover"])
    assert known.sum() == 25 and suits_probing(problem, 25)
    covers, cases = [], [whole(problem).fix(np.flatnonzero(known)[::3])]
    while cases:
        outcome = search_case(problem, 25, cases.pop(), 1, every=True)
        covers += outcome.covers
        cases += outcome.left
    assert all(map(problem.is_cover, covers))
    assert any((cover == known).all() for cover in covers)
