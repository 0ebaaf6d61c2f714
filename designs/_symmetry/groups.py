"""Automorphisms, isomorphism, and the affine planes inside a projective one."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from kirkman import InputError
from kirkman._arguments import seconds_allowed, shown
from kirkman._files import FilePath, located, read_text
from kirkman.designs._design import Design
from kirkman.designs._formats.instances import parse_generators
from kirkman.designs._geometry.projective import remove_line
from kirkman.designs._incidence import Incidence, Indices
from kirkman.designs._symmetry.bliss import LeviGraph, orbits

if TYPE_CHECKING:
    from sympy.combinatorics import PermutationGroup


def automorphism_group(design: Design, *, time_limit: float | None = None) -> PermutationGroup:
    """The permutations that map blocks to blocks, acting on positions in `design.points`.

    Rounds, costs and repeats of a block are ignored. The limit is 2,500,000 places in blocks.
    Raises TimeLimitError after `time_limit` seconds.
    """
    graph = LeviGraph(design._incidence.distinct())
    return _group(graph.generators(seconds=seconds_allowed(time_limit))[:, : len(design.points)])


def isomorphism(
    first: Design, second: Design, *, time_limit: float | None = None
) -> dict[Hashable, Hashable] | None:
    """A map of points that carries the blocks of `first` to those of `second`, or None.

    Rounds and costs are ignored. The limit is 2,500,000 places in blocks. Raises TimeLimitError
    after `time_limit` seconds.
    """
    deadline = time.monotonic() + seconds_allowed(time_limit)
    ours, theirs = first._incidence, second._incidence
    if sorted(ours.sizes) != sorted(theirs.sizes) or sorted(ours.degrees) != sorted(theirs.degrees):
        return None
    form, places = LeviGraph(ours).canonical_form(seconds=deadline - time.monotonic())
    other_form, other_places = LeviGraph(theirs).canonical_form(seconds=deadline - time.monotonic())
    if form != other_form:
        return None
    at_place = dict(zip(other_places.tolist(), second.points, strict=True))
    return dict(zip(first.points, (at_place[place] for place in places.tolist()), strict=True))


def affine_parts(plane: Design, group: PermutationGroup | None = None) -> dict[int, Design]:
    """The affine planes left by removing a line of a projective plane, keyed by that line.

    There is one for each orbit of lines under `group`. By default that is the whole automorphism
    group, and then no two are isomorphic.
    """
    return {line: remove_line(plane, line) for line in line_orbits(plane, group)}


def line_orbits(plane: Design, group: PermutationGroup | None) -> Counter[int]:
    """The size of each orbit on a projective plane's lines, keyed by its first line."""
    check_projective(plane)
    generators = on_points(plane, automorphism_group(plane) if group is None else group)
    return Counter(orbits(on_blocks(plane._incidence, generators)).tolist())


def check_projective(plane: Design) -> None:
    if not (verdict := plane.is_projective_plane()):
        raise InputError(f"not a projective plane: {verdict.reason}")


def read_generators(path: FilePath, plane: Design) -> PermutationGroup:
    """The group of a projective plane from a generator file in Moorhouse's format, checked."""
    check_projective(plane)
    text = read_text(path)
    with located(path):
        generators = parse_generators(text, len(plane.points))
        on_blocks(plane._incidence, generators)
    return _group(generators)


def on_points(design: Design, group: Any) -> Indices:
    """Rows of point numbers, from a sympy group or a list of maps from labels to labels."""
    count = len(design.points)
    numbers = {point: number for number, point in enumerate(design.points)}
    generators = getattr(group, "generators", group)
    if isinstance(generators, Mapping) or not isinstance(generators, Iterable):
        raise InputError(f"a group is a sympy group or a list of generators, not {shown(group)}")
    rows = []
    for place, generator in enumerate(generators, 1):
        row = list(range(count))
        if isinstance(generator, Mapping):
            for label in [*generator, *generator.values()]:
                if not isinstance(label, Hashable) or label not in numbers:
                    raise InputError(f"generator {place} moves {shown(label)}, which is no point")
            row = [numbers[generator.get(point, point)] for point in design.points]
        elif getattr(generator, "size", count + 1) <= count and hasattr(generator, "array_form"):
            row[: generator.size] = generator.array_form
        else:
            rule = f"must be a dict of points or a sympy permutation of up to {count}"
            raise InputError(f"generator {place} {rule}, not {shown(generator)}")
        rows.append(row)
    return np.array(rows, dtype=np.intp).reshape(len(rows), count)


def on_blocks(blocks: Incidence, generators: Indices) -> Indices:
    """How permutations of the points move distinct blocks. Refuses any that is no automorphism."""
    numbers = {key: number for number, key in enumerate(blocks.as_sets())}
    rows = []
    for place, generator in enumerate(generators, 1):
        if not np.array_equal(np.sort(generator), np.arange(blocks.point_count)):
            raise InputError(f"generator {place} is not a permutation of the points")
        images = Incidence(blocks.point_count, generator[blocks.members], blocks.starts)
        rows.append([numbers.get(key, -1) for key in images.as_sets()])
        if -1 in rows[-1]:
            block = rows[-1].index(-1) + 1
            raise InputError(f"generator {place} does not map block {block} to a block")
    return np.array(rows, dtype=np.intp).reshape(len(rows), len(blocks))


def _group(generators: Indices) -> PermutationGroup:
    from sympy.combinatorics import Permutation, PermutationGroup

    rows = generators.tolist() or [list(range(generators.shape[1]))]
    return PermutationGroup([Permutation(row) for row in rows])
