"""What version 2 can claim, and what the verdict then says."""

import json
from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from kirkman import KirkmanError
from kirkman.designs import Design, affine_plane
from kirkman.proofs import Unreadable, Verification, checker, verify
from kirkman.solvers import all_minimum_covers, minimum_cover

TURN, FLIP = [1, 2, 0], [0, 2, 1]
HALVES = {"kind": "counting", "denominator": 2, "weights": [[0, 1], [1, 1], [2, 1]]}
TRIANGLE = {
    "format": "kirkman-certificate",
    "version": 2,
    "claim": "minimum",
    "points": ["a", "b", "c"],
    "blocks": [[0, 1], [1, 2], [0, 2]],
    "costs": [1, 1, 1],
    "cost_unit": [1, 1],
    "required": [],
    "forbidden": [],
    "times": 1,
    "cap": None,
    "cover": [0, 1],
    "lower_bound": 2,
    "argument": HALVES,
}


def cases(steps, *witnesses):
    return {"argument": {"kind": "cases", "parts": [["", steps, list(witnesses)]]}}


COUNT = {**TRIANGLE, "claim": "count", "count": 3, "classes": [[0, 1]]}
COUNT |= cases([["orbit", 2, "out", [TURN]], ["found"], ["closed"]], [0, None])


def summary(proof):
    verdict = verify(proof, [["a", "b"], ["b", "c"], ["c", "a"]])
    assert verdict, verdict.statement
    return verdict.claim, verdict.size, verdict.lower_bound, verdict.count, verdict.conditional


def test_a_bound_has_no_size_unless_a_cover_attains_it():
    bound = TRIANGLE | {"claim": "bound"}
    assert summary(bound | {"cover": None}) == ("bound", None, 2, None, False)
    assert summary(bound | {"cover": [0, 1, 2]}) == ("bound", None, 2, None, False)
    assert summary(bound) == ("bound", 2, 2, None, False)
    assert verify(bound | {"cover": [0, 1, 2]}).statement.endswith(
        "at least 2. The set {'a', 'b', 'c'} is such a set, with a size of 3."
    )
    assert not verify(bound | {"cover": [0]})
    assert not verify(bound | {"cover": None, "lower_bound": 3})


def test_no_cover_exists():
    none = TRIANGLE | {"claim": "none", "cover": None, "lower_bound": None}
    none |= cases([["split", 0], ["closed"], ["closed"]])
    assert summary(none | {"cap": 1}) == ("none", None, None, None, True)
    assert verify(none | {"cap": 1}).statement.endswith(
        "no set has at least 1 and at most 1 of its points in each block."
    )
    assert not verify(none) and not verify(none | {"cap": 1, "lower_bound": 2})


def test_a_count():
    assert summary(COUNT) == ("count", 2, 2, 3, False)
    assert "exactly 3. They are the images of {'a', 'b'} under" in verify(COUNT).statement


@pytest.mark.parametrize(
    ("change", "failure"),
    [
        ({"count": 2}, "another number"),
        ({"classes": [[0, 2]]}, "does not map the cover to its class"),
        ({"classes": [[0, 1], [0]]}, "0 of its points in block 1"),
        ({"classes": [[0, 1], [0, 1, 2]]}, "the cover costs 3"),
        ({"claim": "minimum"}, "no count"),
        ({"argument": HALVES}, "the weights show only"),
        ({"cap": 2} | cases([["fill", 0, [[0, 1], [1, 0]], [], []]]), "counted twice"),
        (cases([["split", 0], ["found"]], [0, None]), "no cover"),
        (cases([["orbit", 2, "out", [TURN]], ["found"], ["closed"]]), "a witness"),
        ({"forbidden": [2]} | cases([["found"]], [0, [2, 0, 1]]), "changes a condition"),
        ({"required": [0]} | cases([["split", 1], ["orbit", 2, "in", [[1, 0, 2]]]]), "a condition"),
    ],
)
def test_a_faulty_count_is_named(change, failure):
    verdict = verify(COUNT | change)
    assert not verdict and failure in verdict.statement


def test_a_later_symmetry_must_keep_the_orbits_that_a_count_rests_on():
    """The second group swaps the chosen a and a free b, which the first has told apart."""
    pairs = COUNT | {"points": list("abcd"), "blocks": [[0, 1, 2, 3]], "costs": [1] * 4, "times": 2}
    steps = [["orbit", 0, "in", [[1, 0, 2, 3]]], ["orbit", 1, "in", [[0, 2, 1, 3]]]]
    assert verify(pairs | cases(steps)).statement.endswith("by which covers are counted")


def test_a_subgroup_is_a_condition():
    fixed = TRIANGLE | {"subgroup": [TURN], "cover": [0, 1, 2], "lower_bound": 3}
    fixed |= cases([["closed"]])
    assert summary(fixed) == ("minimum", 3, 3, None, True)
    assert "all or none of each of {'a', 'b', 'c'}" in verify(fixed).statement
    assert not verify(fixed | {"subgroup": None}) and not verify(fixed | {"subgroup": [FLIP]})
    assert verify(TRIANGLE | {"subgroup": [[0, 1, 2]]}) == verify(TRIANGLE)
    assert "does not fix" in verify(TRIANGLE | {"subgroup": [FLIP]}).statement


def test_a_largest_set_has_an_upper_bound_only():
    largest = TRIANGLE | {"largest": True, "claim": "maximum", "times": 0, "cap": 1}
    largest |= {"cover": [2], "upper_bound": 1}
    assert summary(largest) == ("maximum", 1, None, None, True)
    assert verify(largest).to_dict()["upper_bound"] == 1
    assert "a size of at most 1." in verify(largest).statement
    assert not verify(largest | {"cover": [], "upper_bound": 0})


def test_bounds_for_each_block_are_shown():
    proof = TRIANGLE | {"times": [2, 1, 1], "cap": [2, 2, 1]}
    assert summary(proof) == ("minimum", 2, 2, None, True)
    assert (
        "least 1 (but 2 for block 0) and at most 2 (but 1 for block 2)" in verify(proof).statement
    )
    assert not verify(proof | {"times": [1, 1]}) and not verify(proof | {"version": 1})


@pytest.mark.parametrize("version", [1, 2])
def test_costs_are_shown_and_are_a_condition_unless_the_design_has_them(version):
    proof = TRIANGLE | {"version": version, "costs": [1, 1, 5]}
    verdict = verify(proof)
    assert verdict.conditional and "each point costs 1 (but 5 for 'c')" in verdict.statement
    design = Design([["a", "b"], ["b", "c"], ["a", "c"]], costs={"c": 5})
    assert verify(proof, design).conditional is False
    halved = verify(TRIANGLE | {"version": version, "cost_unit": [1, 2]})
    assert halved.conditional and "each point costs 1/2," in halved.statement


def test_labels_may_be_tuples_and_numpy_integers():
    proof = TRIANGLE | {"points": [[0, "x"], [0, [1]], 7]}
    a, b, c = (np.int64(0), "x"), (0, (np.int8(1),)), np.int64(7)
    verdict = verify(proof, Design([[a, b], [b, c], [c, a]]))
    assert verdict.statement.endswith("The set {(0, 'x'), (0, (1,))} attains this.")
    assert verify(proof, {"blocks": [[[0, "x"], [0, [1]]], [[0, [1]], 7], [7, [0, "x"]]]})
    assert not verify(proof, Design([[a, (0, 1)], [(0, 1), c], [c, a]]))
    assert not verify(proof | {"points": [[0, True], [0, 1], 7]})


def test_the_released_fields_build_a_verification():
    assert Verification(True, "text", 1, Fraction(1, 2), False).to_dict()["lower_bound"] == 0.5


@pytest.mark.parametrize("kind", [KirkmanError, ValueError, Unreadable, checker.Unreadable])
def test_no_verdict_can_be_caught_under_each_name(kind):
    with pytest.raises(kind, match="no certificate"):
        verify({})


# ---- The proof of a result


@pytest.fixture
def cover(tmp_path):
    return minimum_cover([["a", "b"], ["b", "c"], ["a", "c"]], proof=tmp_path / "proof.json")


def test_a_cover_is_checked_against_its_proof(cover):
    assert verify(cover).size == 2 and verify(cover, cover.design)
    others = tuple({"a", "b", "c"} - {cover.points[0]})
    assert "the covers differ" in verify(replace(cover, points=others)).statement
    assert "its cover costs 2" in verify(replace(cover, cost=1)).statement
    path = Design([["a", "b"], ["b", "c"]])
    assert "another design" in verify(replace(cover, design=path)).statement
    with pytest.raises(Unreadable, match="has no proof"):
        verify(replace(cover, proof=None))


def test_a_weaker_bound_does_not_bear_out_an_optimal_cover(cover):
    cover.proof.write_text(json.dumps(TRIANGLE | {"claim": "bound", "lower_bound": 1}))
    cover = replace(cover, points=("a", "b"))
    assert "only a bound of 1" in verify(cover).statement
    assert verify(replace(cover, lower_bound=1)).claim == "bound"


def test_the_costs_of_the_call_are_a_condition(tmp_path):
    verdict = verify(minimum_cover([[1, 2], [2, 3]], costs={2: 5}, proof=tmp_path / "proof.json"))
    assert verdict.lower_bound == 2 and verdict.conditional


def test_a_census_needs_its_count(cover):
    def census(count=3, points=("a", "b")):
        found = replace(cover, points=("a", "b"))
        return SimpleNamespace(cover=found, classes=[(points, 2, 3)], count=count, complete=True)

    cover.proof.write_text(json.dumps(TRIANGLE))
    assert "does not count 3" in verify(census()).statement
    cover.proof.write_text(json.dumps(COUNT))
    assert verify(census()).count == 3
    assert not verify(census(count=6)) and not verify(census(points=("a", "c")))


@pytest.mark.slow
def test_results_of_the_solvers_go_straight_into_verify(tmp_path):
    census = all_minimum_covers(affine_plane(4), required=[0, 1], proof=tmp_path / "count.gz")
    assert verify(census).count == 196
    largest = minimum_cover(affine_plane(3), largest=True, cap=2, proof=tmp_path / "largest.json")
    assert verify(largest).upper_bound == 4
    assert "only one is a largest set" in verify(replace(largest, upper_bound=None)).statement
