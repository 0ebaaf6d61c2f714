from itertools import combinations
from math import factorial

import pytest
from design_oracle import as_sets, coverage, is_resolution, is_resolvable, labelled_designs

from kirkman import InputError, Interrupted
from kirkman.designs import Design, isomorphism
from kirkman.solvers._finding import all_designs, classification, find_rounds, points

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("t", "v", "k", "lam"),
    [
        (1, 6, 2, 2),
        (1, 6, 3, 3),
        (2, 6, 3, 4),
        (2, 7, 3, 2),
        (2, 7, 4, 2),
        (3, 8, 4, 1),
        (2, 4, 4, 2),
    ],
)
def test_the_classes_add_up_to_the_designs_found_by_brute_force(t, v, k, lam):
    labelled = labelled_designs(t, v, k, lam)
    result = all_designs(v, k, lam, strength=t)
    assert result.complete
    assert sum(factorial(v) // order for order in result.automorphisms) == len(labelled)
    assert all(design.blocks in labelled for design in result.designs)
    assert all(isomorphism(*pair) is None for pair in combinations(result.designs, 2))
    resolvable = all_designs(v, k, lam, strength=t, resolvable=True)
    assert resolvable.count == sum(is_resolvable(d.blocks, range(v)) for d in result.designs)


@pytest.mark.parametrize(
    ("v", "k", "lam", "count", "resolvable"),
    # benchmarks/classifying.py compares the counts with those of GAP's DESIGN.
    [
        (7, 3, 3, 10, 0),
        (8, 4, 3, 4, 1),
        (9, 3, 2, 36, 9),
        (9, 4, 3, 11, 0),
        (10, 4, 2, 3, 0),
        (13, 3, 1, 2, 0),
        (15, 7, 3, 5, 0),
        (16, 6, 2, 3, 0),
        (15, 3, 1, 80, 4),
    ],
)
def test_published_counts(v, k, lam, count, resolvable):
    result = all_designs(v, k, lam)
    assert (result.count, result.complete) == (count, True)
    assert all(coverage(design, 2) == {lam} for design in result.designs)
    resolved = [(rounds, design) for design in result.designs if (rounds := find_rounds(design))]
    assert len(resolved) == resolvable
    assert all(is_resolution(*pair) for pair in resolved)
    assert resolvable == sum(is_resolvable(design.blocks, range(v)) for design in result.designs)


@pytest.mark.parametrize("cycles", [[(0, 1)], [(0, 1), (2, 3)], [(0, 1, 2), (3, 4, 5)], [range(7)]])
def test_the_classes_with_a_group_agree_with_brute_force(cycles):
    move = {point: point for point in range(7)}
    for cycle in map(list, cycles):
        move.update(zip(cycle, cycle[1:] + cycle[:1], strict=True))
    invariant = [d for d in labelled_designs(2, 7, 3, 2) if as_sets(d, move) == as_sets(d)]
    result = all_designs(7, 3, 2, group=[cycles])
    assert result.complete
    assert all(design.blocks in invariant for design in result.designs)
    forms = [design.canonical_form() for design in result.designs]
    assert len(set(forms)) == len(forms)
    assert set(forms) == {Design(blocks).canonical_form() for blocks in invariant}


def test_a_lost_branch_fails_the_double_count(monkeypatch):
    rows = points.PointByPoint._rows

    def lossy(self, cells, placed, fullest):
        return list(rows(self, cells, placed, fullest))[placed == 4 :]

    monkeypatch.setattr(points.PointByPoint, "_rows", lossy)
    with pytest.raises(AssertionError, match="do not add up"):
        all_designs(9, 3, 2)


def test_a_full_memory_changes_no_count(monkeypatch):
    monkeypatch.setattr(points, "MAX_REMEMBERED_CELLS", 200)
    assert all_designs(7, 3, 3).count == 10


def test_a_theorem_gives_an_empty_list():
    result = all_designs(22, 7, 2)
    assert (result.count, result.complete) == (0, True)
    assert "Bruck" in result.reason


def test_an_unfinished_list_says_so(monkeypatch):
    assert not all_designs(19, 3, time_limit=0.1).complete
    assert not all_designs(19, 3, group=[[range(9), range(9, 18)]], time_limit=0.001).complete

    def progress(step):
        if "found so far" in step.stage:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        all_designs(19, 3, progress=progress)
    assert stop.value.best.count > 0
    assert not stop.value.best.complete
    monkeypatch.setattr(classification, "MAX_KEPT_PLACES", 100)
    assert not all_designs(7, 3, 3).complete


def test_large_parameters_are_refused():
    with pytest.raises(InputError, match="limited to 64 points"):
        all_designs(99, 3)
