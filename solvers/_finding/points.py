"""Every design with given parameters up to isomorphism, built a point at a time.

A partial design is the first rows of an incidence matrix. Equal columns are kept together as a
cell, so a new point only says how many blocks of each cell it joins. Of isomorphic partial designs
only the first is continued.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations
from math import comb

from kirkman.designs._internal import Parameters, canonical_order
from kirkman.solvers._finding.watch import Watch

MAX_REMEMBERED_CELLS = 50_000_000

_STEPS_A_TICK = 20_000

Cell = tuple[tuple[int, ...], int]
"""The points so far in some blocks, and how many such blocks there are."""


class PointByPoint:
    """The search. It hands each design to `found`, at least once for each isomorphism class."""

    def __init__(
        self, wanted: Parameters, found: Callable[[list[tuple[int, ...]]], None], watch: Watch
    ) -> None:
        self._wanted, self._found, self._watch = wanted, found, watch
        self._completions: dict[bytes, int] = {}
        # Each set of under t points has a counter: a field of bits in one long integer. The top bit
        # of a field is a guard, which a subtraction clears if it takes the counter below 0.
        width = wanted.b.bit_length() + 1
        sets = [s for size in range(wanted.t) for s in combinations(range(wanted.v), size)]
        sets.sort(key=lambda points: points[::-1])
        self._unit = {points: 1 << width * place for place, points in enumerate(sets)}
        self._needs, self._guards = [0] * wanted.v, [0] * wanted.v
        for points, unit in self._unit.items():
            need = int(wanted.blocks_with(len(points) + 1))
            for placed in range(max(points, default=-1) + 1, wanted.v):
                self._needs[placed] += need * unit
                self._guards[placed] += unit << width - 1
        self._counters = lru_cache(maxsize=2**13)(self._counters_of)

    def run(self) -> int:
        """Search, and give the number of incidence matrices of all the designs."""
        return self._count([((), self._wanted.b)], 0)

    def _count(self, cells: list[Cell], placed: int) -> int:
        """The number of ways to complete an incidence matrix with these first rows.

        Take a block that lacks m of the n points to come. The rows can come in any order, so the
        next point lies in this block in m / n of the completions, and only those are searched.
        """
        self._watch.tick()
        key = _canonical_key(cells, placed)
        if key in self._completions:
            return self._completions[key]
        v, k = self._wanted.v, self._wanted.k
        if placed == v:
            self._found([points for points, size in cells for _ in range(size)])
            total = 1
        else:
            unfinished = [place for place, (points, _) in enumerate(cells) if len(points) < k]
            fullest = max(unfinished, key=lambda place: len(cells[place][0]))
            total = 0
            for row in self._rows(cells, placed, fullest):
                ways, split = 1, []
                for place, (points, size) in enumerate(cells):
                    if joined := row.get(place, 0):
                        ways *= comb(size, joined)
                        split.append(((*points, placed), joined))
                    if joined < size:
                        split.append((points, size - joined))
                total += ways * row[fullest] // cells[fullest][1] * self._count(split, placed + 1)
            total = total * (v - placed) // (k - len(cells[fullest][0]))
        if len(self._completions) * self._wanted.b < MAX_REMEMBERED_CELLS:
            self._completions[key] = total
        return total

    def _rows(self, cells: list[Cell], placed: int, fullest: int) -> Iterator[dict[int, int]]:
        """How many blocks of each cell the next point can join, with one of `fullest` among them.

        With any s < t earlier points, it must lie in as many blocks as any s + 1 points do.
        """
        k, guards, to_come = self._wanted.k, self._guards[placed], self._wanted.v - placed
        need, start, free = self._needs[placed] | guards, {}, []
        for place, (points, size) in enumerate(cells):
            if len(points) < k:
                least = size if k - len(points) == to_come else int(place == fullest)
                need -= least * self._counters(points)
                if need & guards != guards:
                    return
                start[place] = least
                free.append((place, self._counters(points), size - least))
        free = [cell for cell in free if cell[2] and (need - cell[1]) & guards == guards]
        # What the cells from each on could still add to the counters.
        supply = [guards]
        for _, counters, room in reversed(free):
            supply.append(supply[-1] + room * counters)
        supply.reverse()
        stack: list[tuple[int, int, tuple[int, ...]]] = [(0, need, ())]
        steps = 0
        while stack:
            first, need, taken = stack.pop()
            if (steps := steps + 1) % _STEPS_A_TICK == 0:
                self._watch.tick()
            if need == guards:
                row = start.copy()
                for place in taken:
                    row[place] += 1
                yield row
                continue
            for index in range(first, len(free)):
                if (supply[index] - (need ^ guards)) & guards != guards:
                    break
                place, counters, room = free[index]
                rest, more = need, taken
                for _ in range(room):
                    rest -= counters
                    if rest & guards != guards:
                        break
                    more += (place,)
                    stack.append((index + 1, rest, more))

    def _counters_of(self, points: tuple[int, ...]) -> int:
        """A 1 in the counter of each set of under t of these points."""
        sizes = range(self._wanted.t)
        return sum(self._unit[subset] for size in sizes for subset in combinations(points, size))


def _canonical_key(cells: list[Cell], placed: int) -> bytes:
    """Equal for isomorphic partial designs, and only for them."""
    edges = [(point, cell) for cell, (points, _) in enumerate(cells, placed) for point in points]
    order = canonical_order(edges, [0] * placed + [size for _, size in cells])
    bit = [0] * placed
    for place, point in enumerate(vertex for vertex in order if vertex < placed):
        bit[point] = 1 << place
    renamed = [size << placed | sum([bit[point] for point in points]) for points, size in cells]
    return repr((placed, sorted(renamed))).encode()
