"""The linear bound for 2-designs with unit costs, tried on all points of a block at once.

Give the open blocks any weights. The load of a point is the weight of its open blocks, and the
demand is the sum of each weight times what its block lacks. The loads of the picks must add up to
the demand. For any price they add up to at most the price for each pick, plus all that loads
exceed it by. That is the certificate's step "packing", with the price as its denominator.

A probe supposes that one more point is chosen, and looks for weights that refute this. Each probe
has a lane. One that fails hands its weights and shares to the case that chooses its point.
"""

from typing import Any

import numpy as np

from kirkman._internal import inlined
from kirkman.solvers._exact.bitset.lanes import (
    ONE,
    PROBES,
    above,
    first_bit,
    in_lane,
    load,
    minus,
    narrow,
    plus,
    repeated,
    scaled,
    store,
)
from kirkman.solvers._exact.bitset.log import (
    BLOCK,
    CLOSED,
    DENOMINATOR,
    PACKING,
    SPLIT,
    WEIGHT,
    note,
)
from kirkman.solvers._exact.bitset.probes import (
    Probes,
    fit_threshold,
    move_shares,
    move_weights,
    settle_weights,
)
from kirkman.solvers._exact.bitset.rules import NARROWED, NO_POINT, REFUTED
from kirkman.solvers._exact.bitset.stack import Stack, Tables, exclude, is_free, lack
from kirkman.solvers._problem import Problem

# With fewer points, the counting rules alone are as fast, and spare compiling this.
LEAST_POINTS = 130
# With fewer picks they are faster.
LEAST_PICKS = 5
# With more blocks through a point, 16 bits leave the weights too coarse.
MOST_DEGREE = 64
_ROUNDS = 16


def suits_probing(problem: Problem, budget: int) -> bool:
    if problem.point_count < LEAST_POINTS or not problem.counts_pairs(budget):
        return False
    assert problem.balance is not None
    return problem.balance.meetings < problem.balance.degree <= MOST_DEGREE


@inlined
def waiting_point(p: Probes, s: Stack, level: int) -> int:
    """A free point that a probe has failed to exclude, or NO_POINT."""
    for lane in range(PROBES):
        point = p.candidates[level, lane]
        if point != NO_POINT and is_free(s, level, point):
            return int(point)
    return NO_POINT


@inlined
def hand_down(p: Probes, source: int, level: int, point: int) -> None:
    """Give the case that chooses a point the weights and shares of its probe, or of its source."""
    row = PROBES
    for lane in range(PROBES):
        if p.candidates[source, lane] == point:
            row = lane
        p.candidates[level, lane] = NO_POINT
    for block in range(len(p.weights)):
        p.kept_weights[level, PROBES, block] = p.kept_weights[source, row, block]
    for other in range(len(p.shares)):
        p.kept_shares[level, PROBES, other] = p.kept_shares[source, row, other]


@inlined
def _list_members(words: Any, places: Any) -> int:
    """Write the members of a set to `places`, and count them."""
    count = 0
    for w in range(len(words)):
        bits = words[w]
        while bits:
            places[count] = 64 * w + first_bit(bits)
            bits &= bits - 1
            count += 1
    return count


@inlined
def _note_weights(log: Any, blocks: Any, weights: Any, price: int) -> None:
    if len(log):
        note(log, PACKING, 0)
        for block in blocks:
            if weights[block]:
                note(log, BLOCK, block)
                note(log, WEIGHT, weights[block])
        note(log, DENOMINATOR, price)


@inlined
def _best_price(loads: Any, picks: int) -> int:
    """The load of the last of the heaviest picks, and at least 1."""
    price, bit = 0, 1 << 14
    while bit:
        trial, as_heavy = np.int16(price + bit), np.int16(0)
        for point in range(len(loads)):
            as_heavy = np.int16(as_heavy + (loads[point] >= trial))
        if as_heavy >= picks:
            price += bit
        bit >>= 1
    return max(price, 1)


@inlined
def weight_rule(t: Tables, s: Stack, p: Probes, level: int, picks: int, blocks: Any) -> bool:
    """Test the weights that the case was handed, and say whether it survives them.

    A point whose load is below the price lowers the bound by the difference if it is picked, so
    it is excluded if that is more than the slack.
    """
    weights, loads = p.kept_weights[level, PROBES], p.case_loads
    for point in range(len(loads)):
        loads[point] = 0
    slack = 0
    for block in blocks:
        weight = weights[block]
        slack -= weight * lack(t, s, level, block)
        for place in range(p.blocks.shape[1]):
            loads[p.blocks[block, place]] += weight
    for point in range(len(loads)):
        loads[point] *= is_free(s, level, point)
    price = _best_price(loads, picks)
    slack += price * picks
    for point in range(len(loads)):
        slack += max(0, loads[point] - price)
    if slack < 0:
        _note_weights(s.log, blocks, weights, price)
        return False
    lost = 0
    for w in range(len(t.point_words)):
        light = 0
        for bit in range(min(64, len(loads) - 64 * w)):
            light |= (loads[64 * w + bit] < price - slack) << bit
        lost |= s.free[level, w] & light
        s.free[level, w] &= ~light
    if lost:
        _note_weights(s.log, blocks, weights, price)
    per_price = np.float32(1 / price)
    for point in range(len(loads)):
        relative = loads[point] * per_price if loads[point] >= price - slack else np.float32(0)
        p.promise[point] = relative**8
    return True


@inlined
def _easiest_block(t: Tables, s: Stack, p: Probes, level: int, blocks: Any) -> int:
    """The open block whose free points promise the least work, for each point that it lacks."""
    easiest, least_work = 0, np.inf
    for block in blocks:
        promise = np.float32(0)
        for place in range(p.blocks.shape[1]):
            promise += p.promise[p.blocks[block, place]]
        work = float(promise / lack(t, s, level, block))
        if work < least_work:
            easiest, least_work = block, work
    return easiest


@inlined
def _line_up(t: Tables, s: Stack, p: Probes, level: int, block: int) -> int:
    """Make candidates of the block's heaviest free points, heaviest first, and count them."""
    candidates, count = p.candidates[level], 0
    for lane in range(PROBES):
        candidates[lane] = NO_POINT
    for point in p.blocks[block]:
        if is_free(s, level, point):
            lane = count
            while lane > 0 and p.case_loads[candidates[lane - 1]] < p.case_loads[point]:
                if lane < PROBES:
                    candidates[lane] = candidates[lane - 1]
                lane -= 1
            if lane < PROBES:
                candidates[lane] = point
            count = min(count + 1, PROBES)
    return count


@inlined
def _start_probes(t: Tables, s: Stack, p: Probes, level: int, count: int, blocks: Any) -> int:
    """Copy the case to each lane, and choose its candidate there. Gives the sum of lacks²."""
    demand = squares = 0
    for block in blocks:
        lacked = lack(t, s, level, block)
        demand += p.kept_weights[level, PROBES, block] * lacked
        squares += lacked * lacked
        store(p.lacks, block, lacked)
    factor = p.most_weight * s.lacking[level] / (4 * demand + 1)
    for block in blocks:
        weight = min(p.kept_weights[level, PROBES, block] * factor, p.most_weight)
        store(p.weights, block, np.int64(weight))
    for point in range(len(p.shares)):
        store(p.shares, point, np.int64(p.kept_shares[level, PROBES, point]))
        store(p.most_share, point, is_free(s, level, point) * p.whole_share)
        store(p.ahead, point, 0)
        store(p.loads, point, 0)
    for lane in range(count):
        point = p.candidates[level, lane]
        p.most_share[point, lane] = 0
        for v in range(len(t.block_words)):
            served = s.open[level, v] & t.pencils[point, v]
            while served:
                p.lacks[64 * v + first_bit(served), lane] -= 1
                served &= served - 1
            filled = ~above(load(s.below_cap, 0, v), load(s.held, level, v)) & t.pencils[point, v]
            while filled:
                for other in p.blocks[64 * v + first_bit(filled)]:
                    p.most_share[other, lane] = 0
                filled &= filled - 1
    return squares


@inlined
def _probe(t: Tables, s: Stack, p: Probes, level: int, picks: int, count: int, blocks: Any) -> int:
    """Exclude each candidate after which `picks` more cannot do. Gives the lanes that failed."""
    points = p.free_points[: _list_members(s.free[level], p.free_points)]
    per_square = ONE // _start_probes(t, s, p, level, count, blocks)
    undecided = (1 << count) - 1
    wanted = demand = settle_weights(p, blocks, repeated(0))
    threshold = narrow(scaled(demand, ONE // max(picks, 1)))
    lift = scaled(repeated(p.whole_share), p.stride)
    for rounds_left in range(_ROUNDS, -1, -1):
        threshold, price = fit_threshold(p, points, picks, threshold)
        refuted = above(demand, move_shares(p, points, picks, threshold, price)) & undecided
        undecided &= ~refuted
        while refuted:
            lane = first_bit(refuted)
            refuted &= refuted - 1
            point = p.candidates[level, lane]
            note(s.log, SPLIT, point)
            _note_weights(s.log, blocks, p.weights[:, lane], in_lane(price, lane))
            note(s.log, CLOSED, 0)
            exclude(s, level, point)
            store(p.most_share, point, 0)
        if not undecided or not rounds_left:
            break
        # The lift keeps the demand, and so the scale of the weights, as it was at the start.
        extra = narrow(scaled(minus(wanted, move_weights(p, blocks, lift)), per_square))
        lift = plus(lift, extra)
        demand = settle_weights(p, blocks, extra)
    return undecided


@inlined
def probing_rule(t: Tables, s: Stack, p: Probes, level: int, picks: int) -> int:
    """Probe the points of one block. Each is then excluded, or waits to be branched on."""
    blocks = p.open_blocks[: _list_members(s.open[level], p.open_blocks)]
    if not weight_rule(t, s, p, level, picks, blocks):
        return REFUTED
    count = _line_up(t, s, p, level, _easiest_block(t, s, p, level, blocks))
    failed = _probe(t, s, p, level, picks - 1, count, blocks) if count else 0
    while failed:
        lane = first_bit(failed)
        failed &= failed - 1
        for block in range(len(p.weights)):
            p.kept_weights[level, lane, block] = p.weights[block, lane]
        for point in range(len(p.shares)):
            p.kept_shares[level, lane, point] = p.shares[point, lane]
    return NARROWED
