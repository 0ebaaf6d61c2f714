"""The greedy cover, which every run has however short its time."""

from functools import cache
from heapq import heapify, heappop, heappush
from typing import Any

from kirkman._internal import compiled
from kirkman.solvers._problem import Points, Problem

# Up to so many places in blocks, plain Python is quicker than loading a kernel.
_FEW_PLACES = 30_000


def greedy(problem: Problem) -> Points:
    """Always the point that serves most blocks for its cost, and then less those that are spare.

    With caps, the result may be no cover.
    """
    blocks, pencils, chosen = problem.blocks, problem.blocks.dual, problem.required.copy()
    held = blocks.counts(chosen)
    gains = pencils.counts(held < problem.needs) * ~(chosen | problem.forbidden)
    pick = _pick if len(blocks.members) <= _FEW_PLACES else _compiled_pick()
    lacking, room = problem.needs - held, problem.caps - held
    pick(pencils.starts, pencils.members, problem.costs, gains, lacking, room, chosen)
    return chosen


@cache
def _compiled_pick() -> Any:
    return compiled(_pick)


def _pick(
    starts: Any, pencils: Any, costs: Any, gains: Any, lacking: Any, room: Any, chosen: Any
) -> None:
    # A point's price only rises, so one that is still as cheap as its entry is the cheapest.
    heap = [(costs[p] / gains[p], p) for p in range(len(gains)) if gains[p]]
    heapify(heap)
    picked = []
    while heap:
        price, point = heappop(heap)
        pencil, gain, fits = pencils[starts[point] : starts[point + 1]], 0, True
        for block in pencil:
            gain += lacking[block] > 0
            fits &= room[block] > 0
        if gain == 0 or not fits:
            continue
        if costs[point] / gain > price:
            heappush(heap, (costs[point] / gain, point))
            continue
        chosen[point] = True
        picked.append(point)
        for block in pencil:
            lacking[block] -= 1
            room[block] -= 1
    for point in picked[::-1]:
        pencil, spare = pencils[starts[point] : starts[point + 1]], True
        for block in pencil:
            lacking[block] += 1
            spare &= lacking[block] <= 0
        chosen[point] = not spare
        if not spare:
            for block in pencil:
                lacking[block] -= 1
