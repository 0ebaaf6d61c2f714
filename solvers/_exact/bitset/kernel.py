"""The compiled exhaustive search for a cover within a budget.

Each level of the stack is a case still to refute. The top one is narrowed by the rules below, and
then split on a point. Sets are rows of 64-bit words; counters are tables as in `_lanes`.
Each rule is also a step of a certificate, and is written to the log when a proof is wanted.
"""

from typing import Any, NamedTuple

from kirkman._compiling import compiled_in_place, inlined
from kirkman.solvers._exact.bitset.lanes import (
    above,
    bit_count,
    first_bit,
    greatest,
    least,
    load,
    minus,
    plus,
    store,
)

CLOSED, SPLIT, PENCIL, GAIN, PACKING = range(5)
_NARROWED, _OPEN = -1, -2
_DEAD = -3
_PRESSING = 2


class Tables(NamedTuple):
    """The problem. Incidence is held both ways, as sets and as rows of 0 and 1."""

    members: Any
    pencils: Any
    member_rows: Any
    pencil_rows: Any
    costs: Any
    times: int
    overlap: int
    """The most blocks that two points share, and at least 1."""
    cheapest: int
    ceiling: int
    """The most that a counter holds. None reaches it."""
    packs: bool
    point_words: Any
    block_words: Any
    """As long as a set has words. A tuple's length is compiled in, which unrolls the loops."""


class Stack(NamedTuple):
    """The cases, one in each row. A block is open while it has too few chosen points."""

    free: Any
    chosen: Any
    counted: Any
    """The points that `reach` still counts."""
    applied: Any
    """The points whose pencils have been used since the last choice."""
    open: Any
    gain: Any
    """For each point, the open blocks through it."""
    owed: Any
    """For each point, what those blocks still need. With `times` 1 it is the array `gain`."""
    count: Any
    reach: Any
    """For each block, its points that are not excluded."""
    spent: Any
    deficit: Any
    below_cap: Any
    """A single row: one less than each block's cap."""
    residue: Any
    scratch: Any
    log: Any
    """The length of the log, and then its entries. It is empty when no proof is wanted."""


@inlined
def _note(s: Stack, entry: int) -> None:
    if len(s.log):
        s.log[0] += 1
        s.log[s.log[0]] = entry


@inlined
def _copy(t: Tables, s: Stack, source: int, level: int) -> None:
    for w in range(len(t.point_words)):
        s.free[level, w] = s.free[source, w]
        s.chosen[level, w] = s.chosen[source, w]
        s.counted[level, w] = s.counted[source, w]
        store(s.gain, level, w, load(s.gain, source, w))
        if t.times > 1:
            store(s.owed, level, w, load(s.owed, source, w))
    for v in range(len(t.block_words)):
        s.open[level, v] = s.open[source, v]
        store(s.count, level, v, load(s.count, source, v))
        store(s.reach, level, v, load(s.reach, source, v))
    s.spent[level] = s.spent[source]
    s.deficit[level] = s.deficit[source]


@inlined
def _subtract(table: Any, level: int, rows: Any, words: Any, first: int, bits: int) -> None:
    """Take from the counters the rows `first + bit`, for each of the bits."""
    while bits:
        row = first + first_bit(bits)
        bits &= bits - 1
        for w in range(len(words)):
            store(table, level, w, minus(load(table, level, w), load(rows, row, w)))


@inlined
def _choose(t: Tables, s: Stack, level: int, point: int) -> None:
    """Put a free point in the cover. A block that reaches its cap excludes its other points."""
    s.free[level, point >> 6] &= ~(1 << (point & 63))
    s.chosen[level, point >> 6] |= 1 << (point & 63)
    s.spent[level] += t.costs[point]
    for w in range(len(t.point_words)):
        s.applied[level, w] = 0
    for v in range(len(t.block_words)):
        count = plus(load(s.count, level, v), load(t.pencil_rows, point, v))
        store(s.count, level, v, count)
        served = s.open[level, v] & t.pencils[point, v]
        s.deficit[level] -= bit_count(served)
        if t.times > 1:
            _subtract(s.owed, level, t.member_rows, t.point_words, 64 * v, served)
            served &= above(count, t.times - 1)
        _subtract(s.gain, level, t.member_rows, t.point_words, 64 * v, served)
        s.open[level, v] &= ~served
        full = above(count, load(s.below_cap, 0, v)) & t.pencils[point, v]
        while full:
            block = 64 * v + first_bit(full)
            full &= full - 1
            for w in range(len(t.point_words)):
                s.free[level, w] &= ~t.members[block, w]


@inlined
def _pencil_rule(t: Tables, s: Stack, level: int, picks: int) -> int:
    """Any other point serves at most `overlap` of the blocks through a point.

    If they need more than all the picks can give, the point itself must be chosen. If they need
    more than all but one can give, and it cannot be, then every pick must lie on one of them.
    """
    most = t.overlap * picks
    if most >= t.ceiling:
        return _OPEN
    forced = _OPEN
    for w in range(len(t.point_words)):
        over = above(load(s.owed, level, w), most)
        if over & ~s.free[level, w]:
            _note(s, PENCIL)
            _note(s, 64 * w + first_bit(over & ~s.free[level, w]))
            return _DEAD
        if over:
            forced = 64 * w + first_bit(over)
    if forced != _OPEN:
        _note(s, PENCIL)
        _note(s, forced)
    return forced


@inlined
def _tight_pencil_rule(t: Tables, s: Stack, level: int, picks: int) -> bool:
    """The second half of the pencil rule. Says whether it excluded a point."""
    narrowed = False
    if t.overlap * picks >= t.ceiling:
        return narrowed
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
                narrowed = True
                _note(s, PENCIL)
                _note(s, point)
    return narrowed


@inlined
def _gain_rule(t: Tables, s: Stack, level: int, picks: int) -> int:
    """The best gains must add up to the deficit, with any point that is chosen among them."""
    last = 0
    for w in range(len(t.point_words)):
        last = max(last, greatest(load(s.gain, level, w), s.free[level, w]))
    slack = -s.deficit[level]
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
        _note(s, GAIN)
        return _DEAD
    lost = 0
    if last > slack:
        for w in range(len(t.point_words)):
            kept = above(load(s.gain, level, w), last - slack - 1)
            lost |= s.free[level, w] & ~kept
            s.free[level, w] &= kept
    if not lost:
        return _OPEN
    _note(s, GAIN)
    return _NARROWED


@inlined
def _update_reach(t: Tables, s: Stack, level: int) -> int:
    """Count the newly excluded points off their blocks; give the least reach of an open block."""
    for w in range(len(t.point_words)):
        kept = s.free[level, w] | s.chosen[level, w]
        _subtract(s.reach, level, t.pencil_rows, t.block_words, 64 * w, s.counted[level, w] & ~kept)
        s.counted[level, w] = kept
    fewest = t.ceiling
    for v in range(len(t.block_words)):
        fewest = min(fewest, least(load(s.reach, level, v), s.open[level, v]))
    return fewest


@inlined
def _pack(t: Tables, s: Stack, level: int, block: int) -> int:
    """Give a block the weight that its free points can still pay for, and charge them."""
    for w in range(len(t.point_words)):
        if t.members[block, w] & s.scratch[w]:
            return 0
    weight = 1 << 62
    for w in range(len(t.point_words)):
        points = t.members[block, w] & s.free[level, w]
        while points:
            weight = min(weight, s.residue[64 * w + first_bit(points)])
            points &= points - 1
    for w in range(len(t.point_words)):
        points = t.members[block, w] & s.free[level, w]
        while points:
            bit = first_bit(points)
            points &= points - 1
            s.residue[64 * w + bit] -= weight
            s.scratch[w] |= (s.residue[64 * w + bit] == 0) << bit
    _note(s, block)
    _note(s, weight)
    return int(weight * (t.times - s.count[level, block >> 6, block & 63]))


@inlined
def _packing_rule(t: Tables, s: Stack, level: int, room: int, fewest: int) -> int:
    """Weigh open blocks so that no free point lies on more weight than it costs.

    A cover then pays at least the total weight, and on top the residue of each point it holds.
    Tight blocks are weighed first.
    """
    start = s.log[0] if len(s.log) else 0
    _note(s, PACKING)
    for point in range(len(t.costs)):
        s.residue[point] = t.costs[point]
    for w in range(len(t.point_words)):
        s.scratch[w] = 0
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
    _note(s, -1)
    if room < 0:
        return _DEAD
    outcome = _OPEN
    for w in range(len(t.point_words)):
        points = s.free[level, w] & ~s.scratch[w]
        while points:
            bit = first_bit(points)
            points &= points - 1
            if s.residue[64 * w + bit] > room:
                s.free[level, w] &= ~(1 << bit)
                outcome = _NARROWED
    if outcome == _OPEN and len(s.log):
        s.log[0] = start
    return outcome


@inlined
def _branching_point(t: Tables, s: Stack, level: int, fewest: int) -> int:
    """The free point of most gain on the first open block with the fewest points left."""
    v, blocks = -1, 0
    while not blocks:
        v += 1
        blocks = s.open[level, v] & ~above(load(s.reach, level, v), fewest)
    block = 64 * v + first_bit(blocks)
    point, best = 0, 0
    for w in range(len(t.point_words)):
        gain, points = load(s.gain, level, w), t.members[block, w] & s.free[level, w]
        most = greatest(gain, points)
        if most > best:
            point, best = 64 * w + first_bit(above(gain, most - 1) & points), most
    return point


@inlined
def _pressing_point(t: Tables, s: Stack, level: int, picks: int) -> int:
    """The free point that is owed most, if the pencil rule would soon bite without it."""
    point, best = _OPEN, max(0, t.overlap * (picks - _PRESSING) - 1)
    for w in range(len(t.point_words)):
        owed = load(s.owed, level, w)
        most = greatest(owed, s.free[level, w])
        if most > best:
            point, best = 64 * w + first_bit(above(owed, most - 1) & s.free[level, w]), most
    return point


@inlined
def _examine(t: Tables, s: Stack, level: int, room: int) -> tuple[int, bool]:
    """Apply the rules once. Gives a point or an outcome, and whether that point is forced."""
    if t.cheapest:
        picks = room if t.cheapest == 1 else room // t.cheapest
        forced = _pencil_rule(t, s, level, picks)
        if forced != _OPEN:
            return forced, True
        while True:
            if _gain_rule(t, s, level, picks) == _DEAD:
                return _DEAD, False
            if not _tight_pencil_rule(t, s, level, picks):
                break
    fewest = _update_reach(t, s, level)
    if fewest < t.times:
        return _DEAD, False
    if t.packs and fewest > t.times:
        outcome = _packing_rule(t, s, level, room, fewest)
        if outcome != _OPEN:
            return outcome, False
    if t.cheapest and fewest > t.times:
        point = _pressing_point(t, s, level, picks)
        if point != _OPEN:
            return point, False
    return _branching_point(t, s, level, fewest), fewest == t.times


@compiled_in_place
def explore(
    t: Tables, s: Stack, level: int, budget: int, steps: int, spare: int
) -> tuple[int, int]:
    """Work on the stack, and give the level reached and the steps left.

    The level is −1 when all is refuted. Otherwise the top case is a cover, or the steps have run
    out, or the log has less than `spare` entries of space.
    """
    while level >= 0 and steps > 0 and (len(s.log) == 0 or s.log[0] + spare < len(s.log)):
        room = budget - s.spent[level]
        if room >= 0 and s.deficit[level] == 0:
            break
        steps -= 1
        point, forced = _examine(t, s, level, room) if room >= 0 else (_DEAD, False)
        if point == _DEAD:
            _note(s, CLOSED)
            level -= 1
        elif point != _NARROWED:
            if not forced:
                _note(s, SPLIT)
                _note(s, point)
                _copy(t, s, level, level + 1)
                s.free[level, point >> 6] &= ~(1 << (point & 63))
                level += 1
            _choose(t, s, level, point)
    return level, steps
