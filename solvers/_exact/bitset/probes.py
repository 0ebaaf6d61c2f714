"""The numbers of the probes, and the moves by which they look for weights that refute a case.

The moves are those of Chambolle and Pock's primal-dual method. Each point has a share in a
fractional cover; shares move towards heavy loads, and weights towards the blocks left short.

Only the demand and the supply must be exact, and the rest may round or wrap. A weight is at most
32,767 over the degree, so 16 bits hold a load, and a weight times a lack, as no block is larger
than the degree. 32 bits hold a sum of those, or of prices, over the 10,000 points at most.
"""

from typing import Any, NamedTuple

import numpy as np

from kirkman._internal import inlined
from kirkman.solvers._exact.bitset.lanes import (
    ONE,
    PROBES,
    larger,
    load,
    minus,
    narrow,
    only_where,
    plus,
    product,
    repeated,
    scaled,
    smaller,
    store,
    wide,
)
from kirkman.solvers._exact.bitset.rules import NO_POINT
from kirkman.solvers._exact.bitset.stack import Stack
from kirkman.solvers._problem import Problem

_MOST_LOAD = 2**15 - 1
_HALF = ONE // 2 - 1
# The price is this far from the load that earns a share to the heaviest load.
_MARKUP = 2 * ONE // 5


class Probes(NamedTuple):
    """What probing needs beside the stack."""

    blocks: Any
    """The points of each block."""
    most_weight: int
    """The mean weight is kept near a quarter of this."""
    whole_share: int
    stride: int
    """The fraction of a block's shortfall by which its weight moves."""
    least_picks: int

    candidates: Any
    """For each level and lane, the point of a failed probe that awaits its turn, or NO_POINT."""
    kept_weights: Any
    kept_shares: Any
    """For each level, a row for each lane's failed probe, and a last row for the case itself."""

    open_blocks: Any
    free_points: Any
    case_loads: Any
    promise: Any
    """For each point, a guess at the work of refuting its choice."""

    weights: Any
    lacks: Any
    loads: Any
    shares: Any
    ahead: Any
    """The shares, carried half a move further."""
    most_share: Any
    """A whole share where the point is free, and else 0."""


def probes_for(problem: Problem, stack: Stack, budget: int, least_picks: int) -> Probes:
    """Probes that start from equal weights and equal shares."""
    assert problem.balance is not None and problem.blocks.table is not None
    degree, meetings = problem.balance
    points, blocks, depth = problem.point_count, len(problem.blocks), len(stack.cost)
    most_weight = _MOST_LOAD // degree
    whole_share = most_weight // 2
    kept_weights, kept_shares = (
        np.zeros((depth, PROBES + 1, count), dtype=np.int16) for count in (blocks, points)
    )
    kept_weights[0, PROBES] = most_weight // 4
    kept_shares[0, PROBES] = whole_share * max(0, budget - stack.cost[0]) // points
    return Probes(
        blocks=problem.blocks.table.astype(np.uint16),
        most_weight=most_weight,
        whole_share=whole_share,
        # The longest that is stable: off the constant vectors, the incidence matrix of a 2-design
        # stretches by the root of degree − meetings.
        stride=min(_HALF, 2 * ONE // (degree - meetings)),
        least_picks=least_picks,
        candidates=np.full((depth, PROBES), NO_POINT),
        kept_weights=kept_weights,
        kept_shares=kept_shares,
        open_blocks=np.empty(blocks, dtype=np.uint32),
        free_points=np.empty(points, dtype=np.uint32),
        case_loads=np.empty(points, dtype=np.int16),
        promise=np.empty(points, dtype=np.float32),
        weights=_aligned_lanes(blocks),
        lacks=_aligned_lanes(blocks),
        loads=_aligned_lanes(points),
        shares=_aligned_lanes(points),
        ahead=_aligned_lanes(points),
        most_share=_aligned_lanes(points),
    )


def _aligned_lanes(rows: int) -> Any:
    """A table in which no row straddles two lines of the processor's cache."""
    numbers = np.zeros((rows + 1) * PROBES, dtype=np.int16)
    start = -numbers.ctypes.data // numbers.itemsize % PROBES
    return numbers[start : start + rows * PROBES].reshape(rows, PROBES)


@inlined
def settle_weights(p: Probes, blocks: Any, lift: Any) -> Any:
    """Add `lift` times its lack to each weight, add the weights to the loads; give the demand."""
    demand = wide(repeated(0))
    for block in blocks:
        lacked = load(p.lacks, block)
        weight = only_where(plus(load(p.weights, block), product(lift, lacked)), lacked)
        weight = smaller(larger(weight, 0), p.most_weight)
        store(p.weights, block, weight)
        demand = plus(demand, wide(product(weight, lacked)))
        for place in range(p.blocks.shape[1]):
            point = np.int64(p.blocks[block, place])
            store(p.loads, point, plus(load(p.loads, point), weight))
    return demand


@inlined
def fit_threshold(p: Probes, points: Any, picks: int, threshold: Any) -> tuple[Any, Any]:
    """The load above which shares grow, so that they add up to about the picks; and a price."""
    total, heaviest = wide(repeated(0)), repeated(0)
    for point in points:
        carried = only_where(load(p.loads, point), load(p.most_share, point))
        store(p.loads, point, carried)
        heaviest = larger(heaviest, carried)
        share = larger(plus(load(p.shares, point), minus(carried, threshold)), 0)
        total = plus(total, wide(share))
    surplus = minus(total, picks * p.whole_share)
    threshold = plus(threshold, narrow(scaled(surplus, 3 * ONE // (2 * len(points)))))
    return threshold, larger(plus(threshold, scaled(minus(heaviest, threshold), _MARKUP)), 1)


@inlined
def move_shares(p: Probes, points: Any, picks: int, threshold: Any, price: Any) -> Any:
    """Use up the loads to move the shares. Gives the most that the picks could carry."""
    supply = product(wide(price), picks)
    for point in points:
        carried, old = load(p.loads, point), load(p.shares, point)
        supply = plus(supply, wide(larger(minus(carried, price), 0)))
        share = larger(plus(old, minus(carried, threshold)), 0)
        share = smaller(share, load(p.most_share, point))
        store(p.shares, point, share)
        store(p.ahead, point, plus(share, scaled(minus(share, old), _HALF)))
        store(p.loads, point, 0)
    return supply


@inlined
def move_weights(p: Probes, blocks: Any, lift: Any) -> Any:
    """Lower each weight by the shares in its block, against the lift. Gives about the demand."""
    demand = wide(repeated(0))
    for block in blocks:
        served, lacked = repeated(0), load(p.lacks, block)
        for place in range(p.blocks.shape[1]):
            served = plus(served, load(p.ahead, np.int64(p.blocks[block, place])))
        change = minus(product(lift, lacked), scaled(served, p.stride))
        weight = plus(load(p.weights, block), change)
        store(p.weights, block, weight)
        demand = plus(demand, wide(product(weight, lacked)))
    return demand
