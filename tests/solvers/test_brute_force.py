"""Every method against brute force, with and without the shortcuts that small problems take."""

import random

import pytest
from cover_oracle import TWO_DESIGNS, minimum_covers, random_problem

from kirkman import KirkmanError, NoCoverError
from kirkman.designs import Design, automorphism_group
from kirkman.proofs import verify
from kirkman.solvers import all_minimum_covers, minimum_cover

EXACT = ["auto", "search", "cp-sat"]


def agrees(design, conditions, **options):
    least, covers = minimum_covers(design, **conditions)
    if least is None:
        with pytest.raises(NoCoverError):
            minimum_cover(design, **conditions, **options)
        return None
    cover = minimum_cover(design, **conditions, **options)
    assert (cover.cost, cover.lower_bound) == (least, least)
    assert frozenset(cover.points) in covers
    return cover


@pytest.mark.parametrize("method", EXACT)
@pytest.mark.parametrize("seed", range(40))
def test_minimum(method, seed):
    agrees(*random_problem(seed), method=method)


@pytest.mark.parametrize("method", ["search", "cp-sat"])
@pytest.mark.parametrize("seed", range(100, 160))
def test_minimum_by_cases(method, seed, hard):
    agrees(*random_problem(seed), method=method)


@pytest.mark.parametrize("seed", range(200, 260))
def test_certificate(seed, hard, tmp_path):
    cover = agrees(*random_problem(seed), method=EXACT[seed % 3], proof=tmp_path / "proof.json")
    if cover is not None:
        checked = verify(cover.proof)
        assert (checked.valid, checked.lower_bound) == (True, cover.cost)


@pytest.mark.parametrize("seed", range(40))
def test_heuristic_brackets_the_minimum(seed):
    design, conditions = random_problem(seed)
    least, covers = minimum_covers(design, **conditions)
    if least is None:
        with pytest.raises(KirkmanError, match="no cover"):
            minimum_cover(design, method="heuristic", **conditions)
    else:
        cover = minimum_cover(design, method="heuristic", **conditions)
        assert cover.lower_bound <= least
        assert frozenset(cover.points) in covers


@pytest.mark.parametrize("seed", range(300, 350))
def test_census(seed, hard):
    design, conditions = random_problem(seed)
    conditions["costs"] = {point: cost + 1 for point, cost in conditions.get("costs", {}).items()}
    least, covers = minimum_covers(design, **conditions)
    if least is None:
        with pytest.raises(NoCoverError):
            all_minimum_covers(design, **conditions)
        return
    census = all_minimum_covers(design, **conditions)
    assert (census.count, census.complete) == (len(covers), True)
    assert {frozenset(found.points) for found in census.classes} <= covers


@pytest.mark.parametrize("seed", range(30))
def test_covers_fixed_by_a_subgroup(seed):
    rng = random.Random(seed)
    design = Design(rng.choice(TWO_DESIGNS))
    move = rng.choice(automorphism_group(design).generators)
    conditions = {"subgroup": [{p: design.points[move(n)] for n, p in enumerate(design.points)}]}
    conditions |= rng.choice([{}, {}, {"times": 2}, {"cap": 3}, {"forbidden": design.points[:1]}])
    plain = not conditions.keys() & {"times", "cap"}
    agrees(design, conditions, method=rng.choice(EXACT if plain else ["auto", "cp-sat"]))
