"""The compiled exhaustive search for a cover within a budget.

Each level of the stack is a case still to refute. The top one is narrowed by the rules, and then
split on a point. Compiled code is renewed when this file changes, but not when only a rule does.
"""

from kirkman._internal import compiled_in_place, inlined
from kirkman.solvers._exact.bitset.lanes import above, first_bit, greatest, load
from kirkman.solvers._exact.bitset.log import CLOSED, FOUND, PENCIL, SPLIT, note
from kirkman.solvers._exact.bitset.probes import Probes
from kirkman.solvers._exact.bitset.probing import hand_down, probing_rule, waiting_point
from kirkman.solvers._exact.bitset.rules import (
    NARROWED,
    NO_POINT,
    REFUTED,
    UNCHANGED,
    gain_rule,
    packing_rule,
    pencil_rule,
    tight_pencil_rule,
)
from kirkman.solvers._exact.bitset.stack import (
    Stack,
    Tables,
    choose,
    exclude,
    is_free,
    push_copy,
    update_reach,
)

# A point is pressing if the pencil rule would force it with so many picks fewer.
_PRESSING = 3


@inlined
def _point_of_tightest_block(t: Tables, s: Stack, level: int, fewest: int) -> int:
    """The free point of most gain on the first open block with the fewest points to spare."""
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
    """The free point that is owed most, if it is pressing, or else NO_POINT."""
    point, best = NO_POINT, max(0, t.overlap * (picks - _PRESSING) - 1)
    for w in range(len(t.point_words)):
        owed = load(s.owed, level, w)
        most = greatest(owed, s.free[level, w])
        if most > best:
            point, best = 64 * w + first_bit(above(owed, most - 1) & s.free[level, w]), most
    return point


@inlined
def _examine(t: Tables, s: Stack, p: Probes | None, level: int, room: int) -> tuple[int, int, bool]:
    """Apply the rules once, and give their verdict.

    With UNCHANGED come the point to choose next, and whether the case has no cover without it.
    """
    if t.cheapest:
        picks = min(room if t.cheapest == 1 else room // t.cheapest, len(t.costs))
        point = pencil_rule(t, s, level, picks)
        if point != NO_POINT:
            note(s.log, PENCIL, point)
            return UNCHANGED if is_free(s, level, point) else REFUTED, point, True
        while True:
            if gain_rule(t, s, level, picks) == REFUTED:
                return REFUTED, NO_POINT, False
            if tight_pencil_rule(t, s, level, picks) == UNCHANGED:
                break
    fewest = update_reach(t, s, level)
    if fewest < t.times:
        return REFUTED, NO_POINT, False
    if fewest > t.times:
        if p is not None and picks >= p.least_picks:
            point = waiting_point(p, s, level)
            verdict = probing_rule(t, s, p, level, picks) if point == NO_POINT else UNCHANGED
            return verdict, point, False
        if t.packs:
            verdict = packing_rule(t, s, level, room, fewest)
            if verdict != UNCHANGED:
                return verdict, NO_POINT, False
        if t.cheapest:
            point = _pressing_point(t, s, level, picks)
            if point != NO_POINT:
                return UNCHANGED, point, False
    return UNCHANGED, _point_of_tightest_block(t, s, level, fewest), fewest == t.times


@compiled_in_place
def explore(
    t: Tables, s: Stack, p: Probes | None, level: int, budget: int, steps: int, log_limit: int
) -> tuple[int, int, bool]:
    """Work on the stack. Gives the level reached, the steps left, and whether its case is a cover.

    The level is −1 when all is refuted. The work also stops once the log is past its limit.
    Probing is compiled only for calls that bring probes.
    """
    while level >= 0 and steps > 0 and (len(s.log) == 0 or s.log[0] <= log_limit):
        room = budget - s.cost[level]
        if room < 0:
            verdict, point, forced = REFUTED, NO_POINT, False
        elif s.lacking[level] == 0:
            note(s.log, FOUND, 0)
            return level, steps, True
        else:
            verdict, point, forced = _examine(t, s, p, level, room)
        steps -= 1
        if verdict == REFUTED:
            note(s.log, CLOSED, 0)
            level -= 1
        elif verdict != NARROWED:
            source = level
            if not forced:
                note(s.log, SPLIT, point)
                push_copy(t, s, source)
                exclude(s, source, point)
                level += 1
            choose(t, s, level, point)
            if p is not None:
                hand_down(p, source, level, point)
    return level, steps, False
