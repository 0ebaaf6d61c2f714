from itertools import combinations
from random import Random

import networkx as nx
import pytest
from design_oracle import FANO, is_resolution, is_resolvable, shuffled

from kirkman import InputError, Interrupted, TimeLimitError
from kirkman.designs import Design, affine_plane, affine_space, projective_space, resolvable_design
from kirkman.designs._design import incidence_of
from kirkman.solvers._finding import describe, description, find_rounds, rounds
from kirkman.solvers._finding.watch import Watch

pytestmark = pytest.mark.slow


def regular_design(rng):
    """Random rounds, after some swaps of points between blocks, which keep all degrees."""
    v, blocks = rng.randint(4, 9), []
    for _ in range(rng.randint(2, 4)):
        points, size = rng.sample(range(v), v), rng.randint(2, 3)
        blocks += [points[start : start + size] for start in range(0, v, size)]
    for _ in range(rng.randint(0, 12)):
        one, other = rng.choice(blocks), rng.choice(blocks)
        if one[0] not in other and other[0] not in one:
            one[0], other[0] = other[0], one[0]
    return Design(rng.sample(blocks, len(blocks)), points=range(v))


def test_each_complete_method_agrees_with_brute_force():
    rng, answers = Random(0), []
    for _ in range(150):
        design = regular_design(rng)
        answers.append(expected := is_resolvable(design.blocks, design.points))
        found = find_rounds(design)
        assert is_resolution(found, design) if expected else found is None
        search = rounds._RoundSearch(incidence_of(design), 0, Watch("", None, None))
        for method in search._by_classes, search._by_colouring:
            assert (method(10**8) is not None) == expected
    assert 30 < sum(answers) < 120


@pytest.mark.parametrize(
    "build",
    [
        lambda: resolvable_design(15, 3),
        lambda: resolvable_design(52, 4),
        lambda: affine_space(4, 3),
        lambda: projective_space(3, 2),
        lambda: Design(combinations(range(9), 3)),
        lambda: Design(affine_plane(3).blocks * 2),
    ],
)
def test_rounds_come_from_bare_blocks(build):
    design, _ = shuffled(build())
    assert is_resolution(find_rounds(design), design)


def test_rounds_with_byes_do_not_count():
    design = Design(rounds=[[["a", "b"]], [["c", "d"]]], costs={"a": 2}, name="mine")
    found = find_rounds(design)
    assert (found.rounds, found.costs, found.name) == ((design.blocks,), design.costs, "mine")


def test_the_petersen_graph_has_no_rounds():
    assert find_rounds(nx.petersen_graph()) is None


def test_limits():
    with pytest.raises(TimeLimitError):
        find_rounds(resolvable_design(45, 3).blocks, time_limit=0.01)
    with pytest.raises(InputError, match="limited to 20,000 places"):
        find_rounds(combinations(range(150), 2))


def test_a_description():
    facts = describe(projective_space(3, 2))
    assert facts.to_dict() | {"rounds": None} == {
        "points": 15,
        "blocks": 35,
        "block_sizes": [3],
        "strength": 2,
        "lambda": 1,
        "resolvable": True,
        "automorphisms": 20160,
        "rounds": None,
    }
    facts = describe([*FANO, FANO[0], [0, 1, 2, 3, 4, 5, 6]], time_limit=None)
    assert (facts.block_sizes, facts.strength, facts.automorphisms) == ((3, 7), 0, 24)
    assert facts.resolvable is False


def test_what_is_not_settled_is_none(monkeypatch):
    facts = describe(FANO, time_limit=1e-9)
    assert (facts.points, facts.strength, facts.automorphisms, facts.resolvable) == (7, *[None] * 3)
    monkeypatch.setattr(rounds, "MAX_PLACES", 10)
    facts = describe(projective_space(3, 2))
    assert (facts.automorphisms, facts.resolvable) == (20160, None)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(description, "count_automorphisms", interrupt)
    with pytest.raises(Interrupted) as stop:
        describe(FANO)
    assert (stop.value.best.strength, stop.value.best.automorphisms) == (2, None)
