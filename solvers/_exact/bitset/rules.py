"""The counting rules. Each is also a step of a certificate, and notes that step in the log.

`room` is what the budget leaves to spend, and `picks` the most points that it can buy. No product
here leaves 64 bits: `picks` is at most the 10,000 points, and multiplies only counts of blocks,
of which there are at most 20,000,000; weights add up to at most the total cost, 10^15.
"""

from kirkman._internal import inlined
from kirkman.solvers._exact.bitset.lanes import above, bit_count, first_bit, greatest, least, load
from kirkman.solvers._exact.bitset.log import (
    BLOCK,
    DENOMINATOR,
    GAIN,
    PACKING,
    PENCIL,
    WEIGHT,
    note,
)
from kirkman.solvers._exact.bitset.stack import Stack, Tables, lack

# What a rule did to a case.
UNCHANGED, NARROWED, REFUTED = range(3)
NO_POINT = -1


@inlined
def pencil_rule(t: Tables, s: Stack, level: int, picks: int) -> int:
    """A point that must be among the picks, if there is one; and if possible, one that cannot be.

    Any other point serves at most `overlap` of the blocks through a point. So if these lack more
    than all the picks can give them, only that point itself can make it up.
    """
    most = t.overlap * picks
    needed = NO_POINT
    if most < t.ceiling:
        for w in range(len(t.point_words)):
            over = above(load(s.owed, level, w), most)
            if over & ~s.free[level, w]:
                return int(64 * w + first_bit(over & ~s.free[level, w]))
            if over:
                needed = 64 * w + first_bit(over)
    return needed


@inlined
def tight_pencil_rule(t: Tables, s: Stack, level: int, picks: int) -> int:
    """Exclude the points off the open blocks through a point, if those need every pick.

    They do if the point is not free, and they lack more than all picks but one can give them.
    """
    verdict = UNCHANGED
    if t.overlap * picks >= t.ceiling:
        return verdict
    for w in range(len(t.point_words)):
        tight = above(load(s.owed, level, w), t.overlap * (picks - 1))
        tight &= ~(s.free[level, w] | s.applied[level, w])
        s.applied[level, w] |= tight
        while tight:
            point = 64 * w + first_bit(tight)
            tight &= tight - 1
            lost = 0
            for x in range(len(t.point_words)):
                kept = 0
                for v in range(len(t.block_words)):
                    blocks = s.open[level, v] & t.pencils[point, v]
                    while blocks:
                        kept |= t.members[64 * v + first_bit(blocks), x]
                        blocks &= blocks - 1
                lost |= s.free[level, x] & ~kept
                s.free[level, x] &= kept
            if lost:
                verdict = NARROWED
                note(s.log, PENCIL, point)
    return verdict


@inlined
def gain_rule(t: Tables, s: Stack, level: int, picks: int) -> int:
    """The gains of the picks must add up to what the blocks lack, so the best gains must.

    A point is excluded if they fall short once it takes the place of the last of them.
    """
    last = 0
    for w in range(len(t.point_words)):
        last = max(last, greatest(load(s.gain, level, w), s.free[level, w]))
    slack = -s.lacking[level]
    while last > 0:
        as_good = 0
        for w in range(len(t.point_words)):
            as_good += bit_count(above(load(s.gain, level, w), last - 1) & s.free[level, w])
        if as_good >= picks:
            break
        slack += as_good
        last -= 1
    slack += last * picks
    if slack < 0:
        note(s.log, GAIN, 0)
        return REFUTED
    lost = 0
    if last > slack:
        for w in range(len(t.point_words)):
            kept = above(load(s.gain, level, w), last - slack - 1)
            lost |= s.free[level, w] & ~kept
            s.free[level, w] &= kept
    if not lost:
        return UNCHANGED
    note(s.log, GAIN, 0)
    return NARROWED


@inlined
def _pack(t: Tables, s: Stack, level: int, block: int) -> int:
    """Give a block the weight that its free points can still pay for, and charge them.

    It has more free points than it lacks, so the weight times the lack is less than the charge.
    """
    for w in range(len(t.point_words)):
        if t.members[block, w] & s.paid_up[w]:
            return 0
    weight = 1 << 62
    for w in range(len(t.point_words)):
        points = t.members[block, w] & s.free[level, w]
        while points:
            weight = min(weight, s.unpaid[64 * w + first_bit(points)])
            points &= points - 1
    for w in range(len(t.point_words)):
        points = t.members[block, w] & s.free[level, w]
        while points:
            bit = first_bit(points)
            points &= points - 1
            s.unpaid[64 * w + bit] -= weight
            s.paid_up[w] |= (s.unpaid[64 * w + bit] == 0) << bit
    note(s.log, BLOCK, block)
    note(s.log, WEIGHT, weight)
    return weight * lack(t, s, level, block)


@inlined
def packing_rule(t: Tables, s: Stack, level: int, room: int, fewest: int) -> int:
    """Weigh open blocks so that no free point lies on more weight than it costs.

    A cover then pays each weight as often as its block lacks a point, and on top what is unpaid
    of each point that it holds. The blocks of least reach, which is `fewest`, are weighed first.
    """
    start = s.log[0] if len(s.log) else 0
    note(s.log, PACKING, 0)
    for point in range(len(t.costs)):
        s.unpaid[point] = t.costs[point]
    for w in range(len(t.point_words)):
        s.paid_up[w] = 0
    while fewest < t.ceiling and room >= 0:
        following = t.ceiling
        for v in range(len(t.block_words)):
            reach = load(s.reach, level, v)
            later = above(reach, fewest) & s.open[level, v]
            following = min(following, least(reach, later))
            blocks = above(reach, fewest - 1) & s.open[level, v] & ~later
            while blocks:
                room -= _pack(t, s, level, 64 * v + first_bit(blocks))
                blocks &= blocks - 1
        fewest = following
    note(s.log, DENOMINATOR, 1)
    if room < 0:
        return REFUTED
    verdict = UNCHANGED
    for w in range(len(t.point_words)):
        points = s.free[level, w] & ~s.paid_up[w]
        while points:
            bit = first_bit(points)
            points &= points - 1
            if s.unpaid[64 * w + bit] > room:
                s.free[level, w] &= ~(1 << bit)
                verdict = NARROWED
    if verdict == UNCHANGED and len(s.log):
        s.log[0] = start
    return verdict
