#!/usr/bin/env python3
"""Check a kirkman certificate:  python3 checker.py PROOF [--design FILE.json]

This file stands alone. It needs only the standard library of Python 3.10, computes exactly, and
shares no code with the solvers. A certificate makes a claim about the covers of a design. `Claim`
checks the covers that it shows, and sets a budget. A cover within the budget is called cheap, and
an argument must show that there is none, or count them. Each function says why its part is sound.
The mathematics is in the first three sections. The last two only carry parts and read files.
The exit status is 0 for a proof, 1 if a step fails, and 2 if there is no verdict.
"""

# ruff: noqa: D102, D103 (the helpers are no part of the package's interface)

import argparse
import gzip
import json
import marshal
import os
import re
import reprlib
import struct
import subprocess
import sys
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import accumulate, chain, combinations, compress, islice
from math import comb, inf, prod
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

FORMAT = "kirkman-certificate"
VERSION = 2

MAX_BYTES = 200_000_000  # this and the next limit one line of a stream, or a file that is none
MAX_LISTS = 15_000_000  # a list takes far more room in memory than in the file
MAX_NUMBER = 10**60
MAX_FIELD = 256
MAX_POINTS = 10_000  # this and the next three limit a case analysis
MAX_CELLS = 20_000_000  # points times blocks
MAX_FILLED = 64
MAX_IMAGES = 20_000  # of a subset or a row
TIME_LIMIT = 300
SHORT_BYTES = 1_000_000  # a shorter stream is not worth starting processes for
AHEAD_LINES, AHEAD_BYTES = 64, 20_000_000  # how far a stream is read ahead
OTHER_DESIGN = "the proof is about another design"


class Unreadable(ValueError):
    """There is no verdict: a file is no certificate or no design, or is past a limit."""


class Rejected(Exception):
    """A step of the proof fails."""


def need(fact: object, failure: str) -> None:
    if not fact:
        raise Rejected(failure)


def number(value: Any, name: str, least: int = 0, most: int = MAX_NUMBER) -> int:
    if type(value) is not int or not least <= value <= most:
        shown = reprlib.repr(value)
        raise Rejected(f"{name} must be a whole number from {least} to {most:.15g}, not {shown}")
    return value


def items(value: Any, name: str, length: int | None = None) -> list[Any]:
    need(type(value) is list, f"{name} must be a list")
    need(length in (None, len(value)), f"{name} must have {length} entries, not {len(value)}")
    return list(value)


def indices(value: Any, name: str, count: int, length: int | None = None) -> list[int]:
    """Distinct numbers from 0 to count − 1."""
    listed = items(value, name, length)
    for item in listed:
        if type(item) is not int or not 0 <= item < count:
            number(item, f"each of {name}", 0, count - 1)
    need(len(set(listed)) == len(listed), f"a number stands twice in {name}")
    return listed


def label(value: Any, depth: int = 0) -> Any:
    """An integer, a string, or a tuple of labels. Python would take true and 1.0 for 1."""
    if type(value) is list and depth < 20:
        return tuple(label(part, depth + 1) for part in value)
    need(type(value) in (int, str), "a label must be an integer, a string or a list of labels")
    return value


def spellings(value: Any, name: str) -> list[str]:
    """Distinct labels, as printable text."""
    spelled = [repr(label(item)) for item in items(value, name)]
    need(len(set(spelled)) == len(spelled), f"{name} repeats a label")
    return spelled


# ---- The problem, and what is claimed about it

Images = Sequence[int]  # a permutation: the image of each point, or of each block
Row = tuple[frozenset[tuple[int, int]], int]  # points with coefficients, and their least sum


def moved_row(images: Images, row: Row) -> Row:
    return frozenset((images[point], coefficient) for point, coefficient in row[0]), row[1]


def sum_row(points: Iterable[int], coefficient: int, least: int) -> Row:
    return frozenset((point, coefficient) for point in points), least


def holds(row: Row, cover: set[int]) -> bool:
    return sum(coefficient for point, coefficient in row[0] if point in cover) >= row[1]


def orbit_of(start: Any, group: Sequence[Images], move: Callable[..., Any]) -> Iterator[Any]:
    """The images of a point, block or row under the permutations, breadth first."""
    reached = set(queue := [start])
    for item in queue:
        yield item
        for images in group:
            if (image := move(images, item)) not in reached:
                reached.add(image)
                queue.append(image)


class Problem(NamedTuple):
    """A cover has from needs[j] to caps[j] points in block j, all required, and none forbidden.

    Only on a subgroup's orbits can a point stand twice in a block, and it then counts twice.
    """

    blocks: list[tuple[int, ...]]
    needs: list[int]
    caps: list[int]
    costs: list[int]
    required: set[int]
    forbidden: set[int]

    def cost(self, points: Iterable[int]) -> int:
        return sum(self.costs[point] for point in points)

    def cover(self, value: Any) -> set[int]:
        cover = set(indices(value, "the cover", len(self.costs)))
        need(self.required <= cover, "the cover lacks a required point")
        need(not self.forbidden & cover, "the cover holds a forbidden point")
        for j, block in enumerate(self.blocks):
            held = len(cover.intersection(block))
            fits = self.needs[j] <= held <= self.caps[j]
            need(fits, f"the cover has {held} of its points in block {j}")
        return cover

    def complement(self) -> "Problem":
        """The problem whose covers are the complements of this one's."""
        needs = [len(block) - cap for block, cap in zip(self.blocks, self.caps, strict=True)]
        caps = [len(block) - least for block, least in zip(self.blocks, self.needs, strict=True)]
        return Problem(self.blocks, needs, caps, self.costs, self.forbidden, self.required)

    def on_orbits(self, orbit: list[int]) -> "Problem":
        """The problem whose covers are this one's unions of orbits, where p lies in orbit[p]."""
        # If a block needs at most one point and may be whole, a second meeting changes nothing.
        once = max(self.needs, default=0) <= 1 and self.caps == list(map(len, self.blocks))
        needs: dict[tuple[int, ...], int] = {}
        caps: dict[tuple[int, ...], int] = {}
        for block, least, cap in zip(self.blocks, self.needs, self.caps, strict=True):
            met = [orbit[point] for point in block]
            merged = tuple(sorted(set(met) if once else met))
            needs[merged] = max(least, needs.get(merged, 0))
            caps[merged] = min(cap, caps.get(merged, len(merged)))
        costs = [0] * len(set(orbit))
        for point, cost in enumerate(self.costs):
            costs[orbit[point]] += cost
        wanted, banned = ({orbit[p] for p in points} for points in (self.required, self.forbidden))
        return Problem(list(needs), [*needs.values()], [*caps.values()], costs, wanted, banned)

    def automorphism(self, images: Images, whole: bool) -> Images:
        """The images of the blocks, under a permutation that keeps blocks, needs and costs.

        If `whole`, it also keeps the caps and the required and forbidden points.
        """
        need([self.costs[p] for p in images] == self.costs, "a permutation changes a cost")
        numbers = {block: j for j, block in enumerate(self.blocks)}
        moved = [numbers.get(tuple(sorted([images[p] for p in b])), -1) for b in self.blocks]
        need(-1 not in moved, "a permutation maps a block to no block")
        need([self.needs[j] for j in moved] == self.needs, "a permutation changes a need")
        if whole:
            need([self.caps[j] for j in moved] == self.caps, "a permutation changes a cap")
            for points in self.required, self.forbidden:
                need({images[p] for p in points} == points, "a permutation changes a condition")
        return moved

    def weigh(
        self, pairs: Any, scale: int, held: Sequence[int], caps: Sequence[int], rows: Sequence[Row]
    ) -> tuple[int, list[int]]:
        """A demand and residues, such that scale × a cover's cost ≥ demand + its points' residues.

        Row j says that block j gets its need, row m + j that it keeps its cap, and `rows` follow.
        Their weighted sum says that the loads of a cover's points reach the demand. A point's
        residue is scale × its cost, less its load. A need that is `held` already gets no weight.
        """
        demand, residue, m = 0, [scale * cost for cost in self.costs], len(self.blocks)
        listed = items(pairs, "the weights")
        need(all(type(pair) is list and len(pair) == 2 for pair in listed), "a weight is no pair")
        indices([j for j, _ in listed], "the weighed rows", 2 * m + len(rows))
        for j, weight in listed:
            if type(weight) is not int or not 0 <= weight <= MAX_NUMBER:
                number(weight, "a weight")
            if j >= 2 * m:
                demand += weight * rows[j - 2 * m][1]
                for point, coefficient in rows[j - 2 * m][0]:
                    residue[point] -= weight * coefficient
            elif j >= m:
                demand -= weight * caps[j - m]
                for point in self.blocks[j - m]:
                    residue[point] += weight
            elif held[j] < self.needs[j]:
                demand += weight * self.needs[j]
                for point in self.blocks[j]:
                    residue[point] -= weight
        return demand, residue


class Claim:
    """What a certificate claims. All but the absence, or the number, of cheap covers is checked.

    `given` is the problem as stated. A largest set is the complement of a minimum cover of `plain`.
    The argument is about `problem`, which is `plain` on the orbits of the subgroup if there is one.
    """

    def __init__(self, data: dict[str, Any]) -> None:
        if data["version"] == 1:
            data = {**data, "claim": "minimum", "largest": False, "subgroup": None}
        self.spellings = spellings(data.get("points"), "the list of points")
        self.given = given = self.read_problem(data, len(self.spellings))
        unit = items(data.get("cost_unit"), "the cost unit", 2)
        self.unit = Fraction(*(number(part, "each part of the cost unit", 1) for part in unit))
        self.weighted = any(cost * self.unit != 1 for cost in set(given.costs))
        self.costs_confirmed = False
        self.largest = data.get("largest", False)
        need(type(self.largest) is bool, "largest must be true or false")
        self.problem = self.plain = given.complement() if self.largest else given
        self.orbits = self.read_orbits(data.get("subgroup"), len(self.spellings))
        self.orbit = {point: k for k, orbit in enumerate(self.orbits) for point in orbit}
        if self.orbits:
            self.problem = self.plain.on_orbits([self.orbit[p] for p in sorted(self.orbit)])

        self.kind = data.get("claim")
        kinds = ["maximum" if self.largest else "minimum", "bound", "none", "count"]
        need(self.kind in kinds, f"the claim must be one of {', '.join(kinds)}")
        self.bound, self.budget = None, sum(given.costs) - self.problem.cost(self.problem.forbidden)
        side = "upper" if self.largest else "lower"
        if self.kind == "none":
            shown = data.get("cover"), data.get(f"{side}_bound")
            need(shown == (None, None), "the claim that no cover exists has a cover or a bound")
            self.weighted = False  # costs make no difference
        else:
            self.bound = number(data.get(f"{side}_bound"), f"the {side} bound")
            least = sum(given.costs) - self.bound if self.largest else self.bound
            self.budget = least if self.kind == "count" else least - 1  # for costs are whole
        self.cover = None
        if self.kind not in ("bound", "none") or data.get("cover") is not None:
            self.cover = self.read_cover(data.get("cover"))
        self.count, self.classes = None, []
        if self.kind == "count":
            self.count = number(data.get("count"), "the count", 1)
            self.classes = list(map(self.read_cover, items(data.get("classes"), "the classes")))

    def read_problem(self, data: dict[str, Any], n: int) -> Problem:
        listed = enumerate(items(data.get("blocks"), "the blocks"))
        blocks = [tuple(sorted(indices(block, f"block {j}", n))) for j, block in listed]
        need(len(set(blocks)) == len(blocks), "a block is listed twice")

        def for_each_block(value: Any, name: str) -> list[int]:
            if type(value) is list and data["version"] > 1:
                return [number(entry, name) for entry in items(value, name, len(blocks))]
            return [number(value, name, 0 if data["version"] > 1 else 1)] * len(blocks)

        self.caps = [] if data.get("cap") is None else for_each_block(data["cap"], "the cap")
        caps = zip(blocks, self.caps or [n] * len(blocks), strict=True)
        return Problem(
            blocks,
            for_each_block(data.get("times"), "times"),
            [min(len(block), cap) for block, cap in caps],
            [number(cost, "a cost") for cost in items(data.get("costs"), "the costs", n)],
            set(indices(data.get("required"), "the required points", n)),
            set(indices(data.get("forbidden"), "the forbidden points", n)),
        )

    def read_orbits(self, subgroup: Any, n: int) -> list[list[int]]:
        """A group fixes just the unions of its orbits, whether or not it keeps the blocks."""
        if subgroup is None:
            return []
        group = [indices(g, "a permutation", n, n) for g in items(subgroup, "the subgroup")]
        orbits: list[list[int]] = []
        seen: set[int] = set()
        for point in range(n):
            if point not in seen:
                orbits.append(list(orbit_of(point, group, getitem)))
                seen.update(orbits[-1])
        return orbits if len(orbits) < n else []  # the trivial group is no condition

    def read_cover(self, value: Any) -> set[int]:
        cover = self.given.cover(value)
        fixed = all(cover.issuperset(orbit) or cover.isdisjoint(orbit) for orbit in self.orbits)
        need(fixed, "the subgroup does not fix the cover")
        cost = self.given.cost(cover)
        fits = cost == self.bound or self.kind == "bound"
        need(fits, f"the cover costs {cost}, but the bound is {self.bound}")
        return cover

    def check_witness(self, found: set[int], witness: Any) -> None:
        """An automorphism must map a cover that the argument has found to one of the classes."""
        k, images = items(witness, "a witness", 2)
        n = len(self.spellings)
        cover = {p for p in range(n) if (self.orbit.get(p, p) in found) != self.largest}
        if images is not None:
            self.given.automorphism(indices(images, "a permutation", n, n), whole=True)
            cover = {images[point] for point in cover}
        wanted = self.classes[number(k, "the class", 0, len(self.classes) - 1)]
        need(cover == wanted, "the witness does not map the cover to its class")

    def check_is_about(self, costs: dict[str, Fraction], blocks: set[frozenset[str]]) -> list[str]:
        """The design must have the same labelled points and blocks. Lists points of other cost."""
        if odd := costs.keys() ^ set(self.spellings):
            owner = "design" if min(odd) in costs else "proof"
            raise Rejected(f"{OTHER_DESIGN}: only the {owner} has the point {min(odd):.60}")
        ours = {frozenset(self.spellings[point] for point in block) for block in self.given.blocks}
        need(ours == blocks, f"{OTHER_DESIGN}: the blocks differ")
        priced = zip(self.spellings, self.given.costs, strict=True)
        differing = [name for name, cost in priced if costs[name] != cost * self.unit]
        self.costs_confirmed = not differing
        return differing

    def named(self, points: Iterable[int]) -> str:
        return "{" + ", ".join(self.spellings[point] for point in sorted(points)) + "}"

    def conditions(self) -> str:
        given = self.given
        blocks = [f"block {j}" for j in range(len(given.blocks))]
        text = f"has at least {usual(given.needs or [1], blocks)}"
        text += f" and at most {usual(self.caps, blocks)}" if self.caps else ""
        text += " of its points in each block"
        text += f" and holds all of {self.named(given.required)}" if given.required else ""
        text += f" and holds none of {self.named(given.forbidden)}" if given.forbidden else ""
        if moved := [self.named(orbit) for orbit in self.orbits if len(orbit) > 1]:
            text += f" and is fixed by a subgroup (it holds all or none of each of {some(moved)})"
        return text

    def verdict(self) -> dict[str, Any]:
        """What is proved, once the argument has passed."""
        given, measure = self.given, "cost" if self.weighted else "size"
        text = (
            f"In this design of {len(given.costs)} points and {len(given.blocks)} distinct blocks"
        )
        if self.weighted:
            prices = [cost * self.unit for cost in given.costs]
            text += f", where each point costs {usual(prices, self.spellings)}"
        bound = None if self.bound is None else self.bound * self.unit
        if bound is None:
            text += f", no set {self.conditions()}."
        else:
            text += f", every set that {self.conditions()} has a {measure} of"
            text += f" at {'most' if self.largest else 'least'} {bound}."
        size = None
        if self.cover is not None and given.cost(self.cover) == self.bound:
            text, size = f"{text} The set {self.named(self.cover)} attains this.", len(self.cover)
        elif self.cover is not None:
            text += f" The set {self.named(self.cover)} is such a set, with a {measure} of"
            text += f" {given.cost(self.cover) * self.unit}."
        if self.count:
            text += f" The number of such sets that attain it is exactly {self.count}."
        if self.count and not self.orbits:  # a symmetry of the orbits need be none of the points
            text += f" They are the images of {some(list(map(self.named, self.classes)))}"
            text += " under the automorphisms that keep the costs and conditions."
        conditions = given.required, given.forbidden, self.caps, self.largest, self.orbits
        hidden = self.weighted and not self.costs_confirmed
        exact = int(bound) if bound is not None and bound.denominator == 1 else bound
        return {
            "valid": True,
            "statement": text,
            "size": size,
            "lower_bound": None if self.largest else exact,
            "conditional": any(conditions) or hidden or not set(given.needs) <= {1},
            "claim": self.kind,
            "count": self.count,
            "upper_bound": exact if self.largest else None,
        }


def some(texts: list[str]) -> str:
    rest = f" and {len(texts) - 100:,} more that the certificate gives" if texts[100:] else ""
    return ", ".join(texts[:100]) + rest


def usual(values: Sequence[Any], names: list[str]) -> str:
    """The most common value, and the exceptions."""
    common = Counter(values).most_common(1)[0][0]
    odd = [f"{value} for {names[i]}" for i, value in enumerate(values) if value != common]
    return f"{common} (but {some(odd)})" if odd else str(common)


# ---- Two short arguments


def check_counting(claim: Claim, argument: dict[str, Any]) -> None:
    """At best a cover takes the required points, and each other one whose residue is negative."""
    problem, scale = claim.problem, number(argument.get("denominator"), "the denominator")
    held = [sum(point in problem.required for point in block) for block in problem.blocks]
    least, residue = problem.weigh(argument.get("weights"), scale, held, problem.caps, ())
    for point, left in enumerate(residue):
        if point in problem.required or (left < 0 and point not in problem.forbidden):
            least += left
    shown = Fraction(least, scale) if scale else 0
    need(least > scale * claim.budget, f"the weights show only that a cover costs at least {shown}")


def check_field(add: list[list[int]], multiply: list[list[int]]) -> None:
    """The axioms of a field whose zero and one are the numbers 0 and 1."""
    elements = list(range(len(add)))
    need(add[0] == elements and multiply[1] == elements, "0 or 1 is not neutral")
    need(all(0 in row for row in add), "an element has no negative")
    need(all(1 in row for row in multiply[1:]), "an element has no inverse")
    for name, table in ("addition", add), ("multiplication", multiply):
        columns = [list(column) for column in zip(*table, strict=True)]
        need(table == columns, f"{name} does not commute")
        for row in table:
            for b in elements:
                need(table[row[b]] == [row[c] for c in table[b]], f"{name} is not associative")
    for row in multiply:
        for b in elements:
            sums = add[row[b]]
            need([row[c] for c in add[b]] == [sums[c] for c in row], "the distributive law fails")


def check_polynomial(claim: Claim, argument: dict[str, Any]) -> None:
    """Every cover B of the lines of GF(q)² has at least 2q − 1 points.

    The proof is by Jamison (1977), and by Brouwer and Schrijver (1978).
    Translate B to hold the origin. A line that misses the origin is {x : a·x = 1} with a ≠ 0, so
    F(a) = Π (a·p − 1), over the other points p of B, is zero at every a but a = 0, and its sum
    over the plane is not zero. The power sums Σ tⁱ vanish for i < q − 1, so every polynomial of
    degree below 2(q − 1) sums to zero. Hence |B| − 1 ≥ 2(q − 1).
    """
    problem, n = claim.plain, len(claim.spellings)
    if (q := len(items(argument.get("add"), "the addition table"))) > MAX_FIELD:
        raise Unreadable(f"the order of the field is past the limit of {MAX_FIELD}")
    need(q >= 2, "a field has at least two elements")

    def table(name: str, rows: int, width: int) -> list[list[int]]:
        listed = [items(row, f"a row of {name}", width) for row in items(argument.get(name), name)]
        need(len(listed) == rows, f"{name} must have {rows} rows")
        return [[number(entry, f"an entry of {name}", 0, q - 1) for entry in row] for row in listed]

    add, multiply = table("add", q, q), table("multiply", q, q)
    check_field(add, multiply)
    powers = [1] * q
    for exponent in range(q - 1):
        total = 0
        for power in powers:
            total = add[total][power]
        need(total == 0, f"the power sum of exponent {exponent} does not vanish")
        powers = [multiply[t][power] for t, power in enumerate(powers)]
    point_at = {(x, y): p for p, (x, y) in enumerate(table("coordinates", n, 2))}
    need(n == len(point_at) == q * q, "the points are not the pairs of field elements")
    blocks = set(compress(problem.blocks, problem.needs))
    for c in range(q):
        need(tuple(sorted(point_at[c, y] for y in range(q))) in blocks, f"x = {c} is no block")
        for m in range(q):
            line = sorted(point_at[x, add[c][multiply[m][x]]] for x in range(q))
            need(tuple(line) in blocks, f"the line y = {m}x + {c} is no block")
    least = (2 * q - 1) * min(problem.costs)
    need(least > claim.budget, f"the theorem shows only that a cover costs at least {least}")


# ---- Case analysis


class Lanes:
    """Lists of `count` numbers from 0 to `most`, each list packed into one integer.

    Each number has a lane of bits whose top one stays clear, so one sum or difference of integers
    is that of all lanes. A set is the list with 1 for each member and 0 elsewhere.
    """

    def __init__(self, count: int, most: int) -> None:
        code = "B" if most < 2**7 else "H" if most < 2**15 else "Q"
        self.layout, self.width = struct.Struct(f"<{count}{code}"), 8 * struct.calcsize(f"<{code}")
        self.count, self.all = count, self.pack([1] * count)
        self.nearly_top = (self.all << (self.width - 1)) - self.all

    def pack(self, numbers: Iterable[int]) -> int:
        return int.from_bytes(self.layout.pack(*numbers), "little")

    def unpack(self, packed: int) -> Sequence[int]:
        content = packed.to_bytes(self.layout.size, "little")
        return content if self.width == 8 else self.layout.unpack(content)

    def of(self, members: Iterable[int]) -> int:
        return sum(1 << self.width * member for member in members)

    def members(self, packed: int) -> Iterator[int]:
        return compress(range(self.count), self.unpack(packed))

    def above(self, left: int, right: int) -> int:
        """The set of lanes where left > right: just there does the difference reach the top bit."""
        return (self.nearly_top + left - right) >> (self.width - 1) & self.all

    def total(self, values: Sequence[int], members: int) -> int:
        """The sum of values[i] over the members i of a set."""
        if members.bit_count() == 1:
            return values[members.bit_length() // self.width]
        return sum(compress(values, self.unpack(members)))


class Premises(NamedTuple):
    """The part of a case that changes only where it branches, or where its caps are lowered."""

    caps: int
    rows: tuple[Row, ...] = ()
    assumed_rows: tuple[Row, ...] = ()
    shares: tuple[frozenset[Row], ...] = ()  # this and the next serve a count: see `shared`
    copies: int = 1


class Case(NamedTuple):
    """The cheap covers that hold `chosen`, lie within it and `free`, and keep the caps and rows.

    A case that is seen to have no cheap cover is refuted, and is written None.
    """

    chosen: int
    free: int
    assumed: int  # the points that were chosen or excluded by assumption
    room: int  # the budget less the cost of the chosen points
    held: int  # for each block, its chosen points
    reach: int  # for each block, its chosen and free points
    premises: Premises

    def given(self, **changes: Any) -> "Case":
        return self._replace(premises=self.premises._replace(**changes))


Cases = list[Case | None]


class Analysis:
    """The rules of a case analysis. Each one replaces a case by others.

    A deduction leaves one case with the same cheap covers. A branching leaves cases that each add
    an assumption, and a last one with the cheap covers that no symmetry maps into one of those.

    Suppose that a cover is cheap. From the whole problem, walk always to the first new case that
    has a cheap cover. If that is the last, then it has all of them. So each case on the walk has
    exactly the cheap covers that meet its assumptions, which is all that `group` relies on. The
    walk cannot end in a refuted case. Hence if all cases are closed, no cover is cheap.

    In a count the last case assumes what it adds as well, so that this is true of every case.
    """

    def __init__(self, claim: Claim, tick: Callable[[], None], permutations: Any = None) -> None:
        self.claim, self.tick, self.counting = claim, tick, claim.kind == "count"
        self.problem = problem = claim.problem
        self.n, self.m = n, m = len(problem.costs), len(problem.blocks)
        if n > MAX_POINTS or n * m > MAX_CELLS:
            raise Unreadable("the design is past the limit of size for a case analysis")
        through: list[list[int]] = [[] for _ in range(n)]
        for j, block in enumerate(problem.blocks):
            for point in block:
                through[point].append(j)
        self.degree = max(map(len, through), default=0)
        self.points = Lanes(n, self.degree)
        self.blocks = Lanes(m, max(map(len, problem.blocks), default=0))
        self.lines = [self.points.of(block) for block in self.timed(problem.blocks)]
        self.pencils = [self.blocks.of(blocks) for blocks in self.timed(through)]
        self.possible = all(map(int.__le__, problem.needs, problem.caps))
        self.needs = self.blocks.pack(problem.needs) if self.possible else 0
        self.even_costs = len(set(problem.costs)) == 1
        remembered = lru_cache(1_000_000 // (n + m + 1) + 10)
        self.automorphism = remembered(partial(problem.automorphism, whole=self.counting))
        self.numbered = None  # version 1 lists its permutations, and its steps give their numbers
        if permutations is not None:
            self.numbered = items(permutations, "the permutations")
            for images in self.timed(self.numbered):
                self.automorphism(tuple(indices(images, "a permutation", n, n)))

    def timed(self, work: Iterable[Any]) -> Iterator[Any]:
        """Every loop that a short file could make long goes through here."""
        for item in work:
            self.tick()
            yield item

    def whole(self) -> Case | None:
        if not self.possible:
            return None
        premises, sizes = Premises(self.blocks.pack(self.problem.caps)), sum(self.pencils)
        case = Case(0, self.points.all, 0, self.claim.budget, 0, sizes, premises)
        required, forbidden = self.problem.required, self.problem.forbidden
        return self.narrowed(case, self.points.of(required), self.points.of(forbidden), True)

    def narrowed(
        self, case: Case, take: int = 0, drop: int = 0, assume: bool = False
    ) -> Case | None:
        """The case with more points chosen and excluded, and then all that single blocks force.

        A block at its cap excludes its free points, and one with none to spare needs them all.
        """
        chosen, free, assumed, room, held, reach, premises = case
        points, above, needs, caps = self.points, self.blocks.above, self.needs, premises.caps
        if take & ~(chosen | free) or drop & chosen:
            return None
        take, drop = take & free, drop & free
        if assume:
            assumed |= take | drop
        while not take & drop:
            if take:
                chosen, free = chosen | take, free ^ take
                room -= points.total(self.problem.costs, take)
                held += points.total(self.pencils, take)
            if drop:
                free ^= drop
                reach -= points.total(self.pencils, drop)
            if room < 0 or above(held, caps) or above(needs, reach):
                break
            unsettled = above(reach, held)
            full, tight = unsettled & ~above(caps, held), unsettled & ~above(reach, needs)
            if not full and not tight:
                return Case(chosen, free, assumed, room, held, reach, premises)
            drop = full and free & points.above(self.blocks.total(self.lines, full), 0)
            take = tight and free & points.above(self.blocks.total(self.lines, tight), 0)
        return None

    def apply(self, case: Case | None, step: Any) -> Cases:
        """The cases that a step leaves. From a refuted case it leaves as many, all refuted."""
        match step:
            case ["gain"]:
                return [case and self.serve(case, self.blocks.all)]
            case ["closed"]:
                need(case is None, "the case is not refuted")
                return []
            case ["split", point]:
                point = number(point, "the point", 0, self.n - 1)
                return self.split(case, point) if case else [None, None]
            case ["pencil", point]:
                pencil = self.pencils[number(point, "the point", 0, self.n - 1)]
                return [case and self.serve(case, self.blocks.above(pencil, 0))]
            case ["packing", weights, scale]:
                return [case and self.pack(case, weights, number(scale, "the denominator"))]
            case ["orbit", point, "in" | "out" as side, group]:
                point = number(point, "the point", 0, self.n - 1)
                return self.orbit(case, point, side, group) if case else [None, None]
            case ["row", points, coefficients, least, group]:
                points = indices(points, "the points", self.n)
                listed = items(coefficients, "the coefficients", len(points))
                terms = zip(points, (number(c, "a coefficient", 1) for c in listed), strict=True)
                row = frozenset(terms), number(least, "the least sum")
                return self.either(case, row, group) if case else [None, None]
            case ["fill", j, [*subsets], fixing, moving]:
                j, refuted = number(j, "the block", 0, self.m - 1), [None] * len(subsets)
                return self.fill(case, j, subsets, fixing, moving) if case else [*refuted, None]
            case ["images", group]:
                return [case and self.close_under(case, group)]
            case ["limit"]:
                return [case and self.limit(case)]
            case ["spread"]:
                return [case and self.spread(case)]
            case ["count"]:
                return [case and self.count_pairs(case)]
        raise Rejected("no rule has this name and these arguments")

    # Symmetry and branching

    def group(self, case: Case, listed: Any) -> list[Images]:
        """Automorphisms that permute the cheap covers of the case.

        Each keeps the caps, and maps every assumption to something that is known in the case. So
        its inverse maps a cheap cover of the case to one that meets the assumptions.
        """
        if self.numbered is not None:
            listed = [self.numbered[i] for i in indices(listed, "a group", len(self.numbered))]
        n, premises, caps = self.n, case.premises, self.blocks.unpack(case.premises.caps)
        side, known = self.points.unpack(2 * case.chosen + case.free), set(premises.rows)
        group: list[Images] = []
        for value in self.timed(items(listed, "a group")):
            group.append(images := tuple(indices(value, "a permutation", n, n)))
            moved = self.automorphism(images)
            need([caps[j] for j in moved] == list(caps), "a permutation changes a cap")
            kept = all(side[images[p]] == side[p] for p in self.points.members(case.assumed))
            need(kept, "a permutation moves the chosen or the excluded points")
            kept = all(moved_row(images, row) in known for row in premises.assumed_rows)
            need(kept, "a permutation moves an assumed row")
            kept = all(moved_row(images, row) in rows for rows in premises.shares for row in rows)
            need(kept, "a permutation moves an orbit by which covers are counted")
        return group

    def images(self, row: Row, group: list[Images]) -> list[Row]:
        rows = list(islice(self.timed(orbit_of(row, group, moved_row)), MAX_IMAGES + 1))
        if len(rows) > MAX_IMAGES:
            raise Unreadable(f"a row or a subset is past the limit of {MAX_IMAGES:,} images")
        return rows

    def shared(self, case: Case, rows: Iterable[Row], copies: int = 1) -> Case:
        """In a count, the case that is about to assume one of an orbit of rows, for all of them.

        Count the pairs of a cover and a row that it meets: each row is in as many. So a cover that
        meets the assumed row stands for len(rows) / (the rows that it meets) covers. That needs
        each cover to stand for as many as its images do, so `group` must keep all earlier orbits.
        """
        if not self.counting:
            return case
        old, orbit = case.premises, frozenset(rows)
        return case.given(shares=(*old.shares, orbit), copies=old.copies * copies * len(orbit))

    def split(self, case: Case, point: int) -> Cases:
        one = 1 << self.points.width * point
        return [self.narrowed(case, one, 0, True), self.narrowed(case, 0, one, self.counting)]

    def orbit(self, case: Case, point: int, side: str, listed: Any) -> Cases:
        """If a point of this one's orbit is on that side of a cover, an image has this one so."""
        orbit = list(orbit_of(point, self.group(case, listed), getitem))
        one, each, assume = self.points.of([point]), self.points.of(orbit), self.counting
        if side == "in":
            first = self.shared(case, (sum_row([p], 1, 1) for p in orbit))
            return [self.narrowed(first, one, 0, True), self.narrowed(case, 0, each, assume)]
        first = self.shared(case, (sum_row([p], -1, 0) for p in orbit))
        return [self.narrowed(first, 0, one, True), self.narrowed(case, each, 0, assume)]

    def either(self, case: Case, row: Row, listed: Any) -> Cases:
        """If a cover breaks an image of this row, then an image of the cover breaks the row."""
        rows = self.images(row, self.group(case, listed))
        broken = [(frozenset((p, -c) for p, c in terms), 1 - least) for terms, least in rows]
        known, assumed = case.premises.rows, case.premises.assumed_rows
        first = case.given(rows=(*known, broken[0]), assumed_rows=(*assumed, broken[0]))
        assumed += tuple(rows) if self.counting else ()
        return [self.shared(first, broken), case.given(rows=(*known, *rows), assumed_rows=assumed)]

    def fill(self, case: Case, j: int, listed: list[Any], fixing: Any, moving: Any) -> Cases:
        """Either every block in the orbit of block j stays below the cap, or an image fills j.

        The points in j are then a subset of that size, and a further image has a listed one:
        each subset that agrees with the case must be an image of a listed one, which we count.
        """
        block, cap = self.problem.blocks[j], self.blocks.unpack(case.premises.caps)[j]
        need(cap > 0, "the cap of the block is 0")
        need(len(set(block)) == len(block), "the block holds a point twice")
        held, free = self.lines[j] & case.chosen, self.lines[j] & case.free
        ways = comb(free.bit_count(), cap - held.bit_count())
        if len(block) > MAX_FILLED or ways > MAX_IMAGES:
            raise Unreadable(f"block {j} is past the limit of size for the rule fill")
        orbit = list(orbit_of(j, list(map(self.automorphism, self.group(case, moving))), getitem))
        filling = [sum_row(self.problem.blocks[k], 1, cap) for k in orbit]
        fixing = self.group(self.shared(case, filling), fixing)
        need(all(self.automorphism(g)[j] == j for g in fixing), "a permutation moves the block")
        cases: Cases = []
        seen: set[Row] = set()
        for value in self.timed(listed):
            subset = indices(value, "a subset", self.n, cap)
            need(set(subset).issubset(block), "a subset leaves the block")
            images = self.images(sum_row(subset, 1, cap), fixing)
            need(not self.counting or seen.isdisjoint(images), "a subset would be counted twice")
            seen.update(images)
            take, filled = self.points.of(subset), self.shared(case, filling, len(images))
            cases.append(self.narrowed(filled, take, self.lines[j] ^ take, True))
        agreeing = sum(self.points.of(p for p, _ in terms) & ~free == held for terms, _ in seen)
        need(agreeing == ways, "some subset is the image of no listed one")
        return [*cases, self.narrowed(case.given(caps=case.premises.caps - self.blocks.of(orbit)))]

    def found(self, case: Case | None, witness: Any) -> Fraction:
        """The number of covers that a case stands for, whose only cheap cover is its chosen set."""
        if case is None or not self.counting:
            raise Rejected("the case is refuted, or the claim is no count")
        cover, premises = set(self.points.members(case.chosen)), case.premises
        kept = all(holds(row, cover) for row in premises.rows)
        need(kept and not self.blocks.above(self.needs, case.held), "the points are no cover")
        need(case.room == 0, "the cover costs less than the bound")
        costs = compress(self.problem.costs, self.points.unpack(case.free))
        need(all(costs), "a free point costs nothing")
        self.claim.check_witness(cover, witness)
        met = (sum(holds(row, cover) for row in rows) for rows in premises.shares)
        return Fraction(premises.copies, prod(met))

    # Deductions

    def close_under(self, case: Case, listed: Any) -> Case | None:
        """What is in every cheap cover of the case, or in none, has images that are so too."""
        group, take, drop = self.group(case, listed), 0, 0
        for point in self.points.members(self.points.all ^ case.free):
            if (one := self.points.of([point])) & case.chosen & ~take:
                take |= self.points.of(orbit_of(point, group, getitem))
            elif one & ~case.chosen & ~drop:
                drop |= self.points.of(orbit_of(point, group, getitem))
        return self.narrowed(case, take, drop)

    def serve(self, case: Case, among: int) -> Case | None:
        """The points that a cheap cover can still afford must give these blocks what they lack.

        Each gives at most its gain: the number of those blocks through it that lack something.
        A point is excluded if the best picks with it fall short, and chosen if those without do.
        """
        points, blocks, free = self.points, self.blocks, self.points.unpack(case.free)
        needy = among & blocks.above(self.needs, case.held)
        lanes = (needy << blocks.width) - needy
        lacks = (self.needs & lanes) - (case.held & lanes)
        demand = needy.bit_count() if lacks == needy else sum(blocks.unpack(lacks))
        gains = blocks.total(self.lines, needy)
        best = sorted(compress(points.unpack(gains), free), reverse=True)
        costs = self.problem.costs
        cheapest = costs[0] if self.even_costs else min(compress(costs, free), default=0)
        picks = min(len(best), case.room // cheapest) if cheapest else len(best)
        if (slack := sum(best[:picks]) - demand) < 0:
            return None
        best.append(0)
        weak, strong = 0 if picks else case.free, 0
        if picks and (least := best[picks - 1] - slack) > 0:
            weak = case.free & points.above(least * points.all, gains)
        if (most := best[picks] + slack) < best[0]:
            strong = case.free & points.above(gains, most * points.all)
        return self.narrowed(case, strong, weak) if weak or strong else case

    def pack(self, case: Case, weights: Any, scale: int) -> Case | None:
        """At best a cover takes just those free points whose residue is negative.

        To treat a point otherwise adds the size of its residue, which the slack must afford.
        """
        held, caps = self.blocks.unpack(case.held), self.blocks.unpack(case.premises.caps)
        least, residue = self.problem.weigh(weights, scale, held, caps, case.premises.rows)
        free = list(self.points.members(case.free))
        least += self.points.total(residue, case.chosen)
        least += sum(residue[p] for p in free if residue[p] < 0)
        if (slack := scale * self.claim.budget - least) < 0:
            return None
        take = self.points.of(p for p in free if -residue[p] > slack)
        return self.narrowed(case, take, self.points.of(p for p in free if residue[p] > slack))

    @cached_property
    def meetings(self) -> int:
        """The blocks through each pair of points. It must not vary, nor must those through one."""
        need(set(self.problem.costs) == {1}, "the costs are not all 1")
        simple = all(len(set(block)) == len(block) for block in self.problem.blocks)
        degrees = {pencil.bit_count() for pencil in self.pencils}
        meetings: set[int] = {
            (a & b).bit_count() for a, b in self.timed(combinations(self.pencils, 2))
        }
        need(simple and len(degrees) == len(meetings) == 1, "the blocks do not form a 2-design")
        return meetings.pop()

    def spans(self, case: Case) -> tuple[list[int], list[int]]:
        """The fewest and the most points that a cover of the case has in each block."""
        held, reach, caps = map(self.blocks.unpack, (case.held, case.reach, case.premises.caps))
        return list(map(max, self.problem.needs, held)), list(map(min, caps, reach))

    def limit(self, case: Case) -> Case | None:
        """The blocks through a point outside a cover share the cover out among them.

        So none exceeds its fewest points by more than the budget can spare over all their fewest.
        An excluded point is outside, and so is some free point of a block that its cap holds back.
        """
        need(self.meetings == 1, "two points do not share exactly one block")
        (fewest, caps), side = self.spans(case), self.points.unpack(2 * case.chosen + case.free)
        spare = [self.claim.budget - self.blocks.total(fewest, pencil) for pencil in self.pencils]
        for j, block in enumerate(self.problem.blocks):
            bounds = [spare[p] for p in block if side[p] == 0]
            if caps[j] < len(block) - len(bounds):
                bounds.append(max(spare[p] for p in block if side[p] == 1))
            caps[j] = max(0, min([caps[j], *(fewest[j] + bound for bound in bounds)]))
        return self.narrowed(case.given(caps=self.blocks.pack(caps)))

    def spread(self, case: Case) -> Case | None:
        """The weaker `limit` of version 1, which knows only the least need and the caps."""
        need(self.meetings == 1, "two points do not share exactly one block")
        most = max(0, self.claim.budget - min(self.problem.needs) * (self.degree - 1))
        pairs = zip(self.problem.blocks, self.blocks.unpack(case.premises.caps), strict=True)
        caps = [min(cap, most) if cap < len(block) else cap for block, cap in pairs]
        return self.narrowed(case.given(caps=self.blocks.pack(caps)))

    def count_pairs(self, case: Case) -> Case | None:
        """A cover of s points fills s·degree places, and has s(s − 1)·meetings pairs in blocks.

        A block that holds from a to b points has, with a + e, a(a − 1) + e(e + 2a − 1) ordered
        pairs: at most a(a − 1) + e(a + b − 1). Even the best use of the places must leave too few.
        """
        meetings, (fewest, caps) = self.meetings, self.spans(case)
        spans = list(zip(fewest, caps, strict=True))
        if any(a > b for a, b in spans):
            return None
        worth = sorted((a + b - 1 for a, b in spans for _ in range(b - a)), reverse=True)
        most = list(accumulate(worth, initial=sum(a * (a - 1) for a in fewest)))
        for s in range(min(self.claim.budget, self.n) + 1):
            if 0 <= (extra := s * self.degree - sum(fewest)) < len(most):
                need(most[extra] < s * (s - 1) * meetings, f"the caps leave room for {s} points")
        return None

    def check_part(
        self, name: str, case: Case | None, part: Any, report: Callable[[float], None]
    ) -> tuple[Cases, Fraction]:
        """Each step replaces the top case of a stack. Gives the cases put aside, and the count."""
        part = items(parse(part, f"part {name!r:.60}") if type(part) is bytes else part, "a part")
        need(len(part) in (2, 3) and part[0] == name, "a part is [name, steps] and any witnesses")
        steps, witnesses = items(part[1], "the steps"), iter(items([*part, []][2], "the witnesses"))
        stack, aside, count = [case], [], Fraction(0)
        for place, step in enumerate(steps, 1):
            self.tick()
            if place % 100 == 0:
                report(place / len(steps))
            try:
                need(stack, "no case is left")
                if step == ["later"]:
                    aside.append(stack.pop())
                elif step == ["found"]:
                    count += self.found(stack.pop(), next(witnesses, None))
                else:
                    stack += reversed(self.apply(stack.pop(), step))
            except Rejected as failure:
                where = f"part {reprlib.repr(name)}, step {place}" if name else f"step {place}"
                raise Rejected(f"{where}, {reprlib.repr(step)}: {failure}") from None
        return aside + stack[::-1], count


class Part(NamedTuple):
    """Some steps of a case analysis, which can be checked apart from the rest."""

    place: int
    name: str
    content: Any  # a list, or a line that is yet to be parsed
    size: int  # its share of the progress


def check_cases(claim: Claim, head: Any, lines: "Lines", time_limit: float, progress: Any) -> None:
    """A part takes up a case that an earlier part has put aside. In the end none may be left."""
    deadline, argument = time.monotonic() + time_limit, head["argument"]

    def tick() -> None:
        if time.monotonic() > deadline:
            raise Unreadable("the check is past its time limit; a higher one may settle it")

    def report(size: int, share: float) -> None:
        if progress:
            progress(done + round(size * share), total)

    listed, permutations = argument.get("parts", []), None
    if head["version"] == 1:
        listed, permutations = [["", argument.get("steps")]], argument.get("permutations", 0)
    analysis = Analysis(claim, tick, permutations)
    parts = chain(list(map(listed_part, items(listed, "the parts"))), lines.parts(tick))
    total = sum(listed_part(part)[2] for part in listed) or lines.size
    unread = (Part(place, *part) for place, part in enumerate(parts))
    waiting = {"": (analysis.whole(), -1)}  # each case, and the place of the part that left it
    ahead: list[Part] = []
    running: dict[Future[Any], Part] = {}
    done, count = 0, Fraction(0)
    with closing(Workers(head)) as workers:
        while True:
            while len(ahead) < AHEAD_LINES and sum(len(p.content) for p in ahead) < AHEAD_BYTES:
                if (part := next(unread, None)) is None:
                    break
                ahead.append(part)
            ready = (p for p in ahead if p.name in waiting and waiting[p.name][1] < p.place)
            if len(running) < workers.cores and (part := next(ready, None)):
                ahead.remove(part)
                case = waiting.pop(part.name)[0]
                if type(part.content) is bytes and lines.read > SHORT_BYTES and workers.cores > 1:
                    running[workers.submit(part.name, case, part.content)] = part
                    continue
                told = partial(report, part.size)
                finished = [(part, analysis.check_part(part.name, case, part.content, told))]
            elif running:
                over = wait(running, 0.1, FIRST_COMPLETED).done
                finished = [(running.pop(future), future.result()) for future in over]
            else:
                break
            for part, (cases, found) in finished:
                waiting |= {f"{part.name}.{k}": (case, part.place) for k, case in enumerate(cases)}
                done, count = done + part.size, count + found
            tick()
            report(0, 0)
    if ahead:
        raise Rejected(f"no case waits for the part {reprlib.repr(ahead[0].name)}")
    need(not waiting, f"the steps end before the cases do: {len(waiting)} left")
    need(count == (claim.count or 0), "the cases hold another number of covers than the count")


def listed_part(part: Any) -> tuple[str, Any, int]:
    match part:
        case [str(name), steps, *_]:
            return name, part, len(items(steps, "the steps"))
    raise Rejected("a part is [name, steps] and any witnesses")


# ---- Other cores


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def flattened(case: Case | None) -> Any:
    return case and (*case[:-1], tuple(case.premises))


def restored(values: Any) -> Case | None:
    return values and Case._make([*values[:-1], Premises(*values[-1])])


class Workers:
    """Fresh interpreters that run this file and no code of the caller's, started when needed."""

    def __init__(self, head: Any) -> None:
        self.head, self.cores = head, cores()
        self.threads = ThreadPoolExecutor(self.cores)
        self.children: list[Any] = []
        self.idle: list[Any] = []

    def submit(self, name: str, case: Case | None, line: bytes) -> Future[Any]:
        messages = [(name, flattened(case), line)]
        if not self.idle:
            command, pipe = [sys.executable, "-I", "-S", __file__, "--worker"], subprocess.PIPE
            try:
                child = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
            except OSError as error:
                raise Unreadable(f"cannot start a process to check the proof: {error}") from None
            self.children.append(child)
            return self.threads.submit(self.ask, child, [self.head, *messages])
        return self.threads.submit(self.ask, self.idle.pop(), messages)

    def ask(self, child: Any, messages: list[Any]) -> tuple[Cases, Fraction]:
        try:
            child.stdin.writelines(map(marshal.dumps, messages))
            child.stdin.flush()
            outcome, value, count = marshal.load(child.stdout)
        except (OSError, EOFError):
            raise Unreadable("a process that was checking the proof has died") from None
        self.idle.append(child)
        if outcome != "passed":
            raise (Rejected if outcome == "Rejected" else Unreadable)(value)
        return list(map(restored, value)), Fraction(*count)

    def close(self) -> None:
        for child in self.children:
            child.kill()
        self.threads.shutdown()
        for child in self.children:
            with suppress(OSError), child:  # closes its pipes, and waits for it
                pass


def work() -> None:
    """Check the parts that `Workers` sends. Stop at once if its pipe closes, however it died."""

    def answer(name: str, case: Any, line: bytes) -> None:
        try:
            cases, count = analysis.check_part(name, restored(case), line, lambda _: None)
            reply = marshal.dumps(("passed", list(map(flattened, cases)), count.as_integer_ratio()))
        except Exception as error:
            reply = marshal.dumps((type(error).__name__, str(error) or repr(error), None))
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()

    try:
        analysis = Analysis(Claim(marshal.load(sys.stdin.buffer)), lambda: None)
        thread = ThreadPoolExecutor(1)
        while True:
            thread.submit(answer, *marshal.load(sys.stdin.buffer))
    finally:
        os._exit(2)


# ---- Files


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON readers disagree on which value of a repeated key counts."""
    if len(merged := dict(pairs)) < len(pairs):
        raise ValueError("an object repeats a key")
    return merged


def parse(content: bytes, name: Any) -> Any:
    try:
        if len(content) <= MAX_BYTES and content.count(b"[") + content.count(b"{") <= MAX_LISTS:
            return json.loads(content, object_pairs_hook=unique_keys)
        problem = f"it is past the limit of {MAX_BYTES // 10**6} MB or {MAX_LISTS:,} lists"
    except (RecursionError, MemoryError):
        problem = "the JSON is nested too deeply, or too large for the memory"
    except ValueError as error:
        problem = f"the JSON is empty, cut off or malformed: {error}"
    raise Unreadable(f"cannot read {name}: {problem}")


class Lines:
    """A JSON value, `head`, and the lines after it, from a file that may be compressed."""

    def __init__(self, source: Any, files: ExitStack) -> None:
        self.source, self.head, self.read, self.size = source, source, 0, 0
        self.file: Any = None
        if isinstance(source, str | os.PathLike):
            self.file = self.raw = files.enter_context(self.attempt(Path(source).open, "rb"))
            self.size = os.fstat(self.raw.fileno()).st_size
            if self.attempt(self.raw.peek).startswith(b"\x1f\x8b"):
                self.file = files.enter_context(gzip.GzipFile(fileobj=self.raw))
            first = self.attempt(self.file.readline, MAX_BYTES + 1)
            try:
                self.head = parse(first, source)
            except Unreadable:  # one value may take many lines
                rest = self.attempt(self.file.read, MAX_BYTES + 1 - len(first))
                self.head = parse(first + rest, source)

    def attempt(self, action: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return action(*arguments)
        except (OSError, EOFError, ValueError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or f"it is cut off or damaged: {error}"
            raise Unreadable(f"cannot read {self.source}: {cause}") from None

    def parts(self, tick: Callable[[], None]) -> Iterator[tuple[str, bytes, int]]:
        """The name of each part, its line, and the bytes of the file that it takes."""
        position = 0
        while self.file and (line := self.attempt(self.file.readline, MAX_BYTES + 1)):
            tick()
            if len(line) > MAX_BYTES:
                raise Unreadable(f"a line is past the limit of {MAX_BYTES // 10**6} MB")
            if name := re.match(rb'\s*\[\s*"([0-9.]*)"', line):
                before, position = position, self.raw.tell() if self.size else 0
                self.read += len(line)
                yield name[1].decode(), line, position - before
            elif line.strip():
                raise Unreadable(f"cannot read {self.source}: a line is cut off or malformed")

    def only(self) -> Any:
        """The head, where nothing may follow it."""
        if self.file and self.attempt(self.file.read, MAX_BYTES).strip():
            raise Unreadable(f"cannot read {self.source}: the JSON is malformed: more follows it")
        return self.head


def read_design(design: Any) -> tuple[dict[str, Fraction], set[frozenset[str]]]:
    """The cost of each point of a design in JSON, and its blocks."""
    with ExitStack() as files:
        design = Lines(design, files).only()
    match design:
        case [[[*_], *_], *_]:
            design = {"rounds": design}
        case [*_]:
            design = {"blocks": design}
    try:
        need(type(design) is dict, 'it must be {"rounds": ...} or {"blocks": ...}')
        folded = {str(key).strip().lower(): part for key, part in design.items()}
        need(len(folded) == len(design), "two of its keys differ only in case or spaces")
        given = {key: part for key, part in folded.items() if part is not None}
        need(("rounds" in given) != ("blocks" in given), 'it must have "rounds" or else "blocks"')
        rounds = items(given.get("rounds", [given.get("blocks")]), "the rounds")
        rows = [row for group in rounds for row in items(group, "the blocks")]
        blocks = {frozenset(spellings(row, "a block")) for row in rows}
        points = given.get(
            "points", list({repr(point): point for row in rows for point in row}.values())
        )
        labels, costs = spellings(points, "the list of points"), given.get("costs", {})
        if isinstance(costs, dict):
            names = [str(label(point)) for point in points]
            clear = not costs or (len(set(names)) == len(names) and set(names).issuperset(costs))
            need(clear, "the key of a cost spells no point, or two points are spelled alike")
            costs = [costs.get(name, 1) for name in names]
        else:
            need("points" in given, 'a list of costs needs "points"')
        for cost in items(costs, "the costs", len(points)):
            ratio = type(cost) is str and re.fullmatch(r"\d{1,60}/[1-9]\d{0,60}", cost)
            need(ratio or (type(cost) in (int, float) and 0 <= cost < inf), "a cost is no number")
    except Rejected as failure:
        raise Unreadable(f"cannot read the design: {failure}") from None
    return dict(zip(labels, map(Fraction, map(str, costs)), strict=True)), blocks


def judge(
    proof: Any, design: Any, time_limit: float, progress: Any = None, confirm: Any = None
) -> dict[str, Any]:
    """The verdict on a certificate. It and the design, if any, are paths or parsed JSON.

    `confirm(claim)` may reject a claim that is not the one that the caller expects.
    """
    with ExitStack() as files:
        data = (lines := Lines(proof, files)).head
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise Unreadable(f'the proof is no certificate: it lacks "format": "{FORMAT}"')
        if type(version := data.get("version")) is not int or not 1 <= version <= VERSION:
            raise Unreadable(f"this checker reads versions 1 and 2, not {reprlib.repr(version)}")
        wanted = None if design is None else read_design(design)
        try:
            claim = Claim(data)
            if wanted and (differing := claim.check_is_about(*wanted)):
                raise Rejected(f"{OTHER_DESIGN}: the cost of {differing[0]:.60} differs")
            if confirm:
                confirm(claim)
            match data.get("argument"):
                case {"kind": "counting"}:
                    check_counting(claim, lines.only()["argument"])
                case {"kind": "polynomial"}:
                    check_polynomial(claim, lines.only()["argument"])
                case {"kind": "cases"}:
                    check_cases(
                        claim, data if version > 1 else lines.only(), lines, time_limit, progress
                    )
                case _:
                    raise Rejected("the argument is missing, or of no known kind")
        except Rejected as failure:
            unknown = ["size", "lower_bound", "conditional", "claim", "count", "upper_bound"]
            return {"valid": False, "statement": str(failure), **dict.fromkeys(unknown)}
    return claim.verdict()


def show_progress(done: int, total: int) -> None:
    print(f"{done / (total or inf):4.0%}", end="\r", file=sys.stderr, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description="Check a kirkman certificate.")
    parser.add_argument("proof")
    parser.add_argument("--design", help="a design in JSON that the proof must be about")
    parser.add_argument("--json", action="store_true", help="print the verdict as JSON")
    parser.add_argument("--time-limit", type=float, default=TIME_LIMIT, help="in seconds")
    options = parser.parse_args()
    if not options.time_limit > 0:
        parser.error("the time limit must be above 0 seconds")
    try:
        progress = show_progress if os.isatty(2) else None
        verdict = judge(options.proof, options.design, options.time_limit, progress)
        text = f"{'Proved' if verdict['valid'] else 'Rejected'}: {verdict['statement']}"
        text = json.dumps(verdict, default=float) if options.json else text
        print(text.encode("ascii", "backslashreplace").decode(), flush=True)
    except KeyboardInterrupt:
        return 130
    except Exception as error:  # Python's own status for a crash is 1, which here is a verdict
        with suppress(OSError):
            cause = error if isinstance(error, Unreadable | OSError) else repr(error)
            print(f"error: {cause}", file=sys.stderr, flush=True)
        return 2
    return 0 if verdict["valid"] else 1


if __name__ == "__main__":
    if sys.argv[1:] == ["--worker"]:
        work()
    os._exit(main())  # a normal exit would try a broken output again, and change the status
