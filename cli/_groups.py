"""Permutations as they are typed."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence

from kirkman import InputError
from kirkman._internal import shown
from kirkman.cli._problem import named_points

_CYCLE = re.compile(r"\(([^()]*)\)")


def permutation(labels: Sequence[Hashable], cycles: str) -> dict[Hashable, Hashable]:
    """The images of the points that cycles such as (1,2)(3,4) move."""
    from kirkman.designs import Design

    if _CYCLE.sub("", cycles).strip():
        raise InputError(f"write a permutation as cycles, like (1,2)(3,4), not {shown(cycles)}")
    design = Design([], points=labels)
    images: dict[Hashable, Hashable] = {}
    for text in _CYCLE.findall(cycles):
        cycle = named_points(design, [text])
        for point, image in zip(cycle, cycle[1:] + cycle[:1], strict=True):
            if point in images:
                raise InputError(f"{shown(point)} stands twice in {shown(cycles)}")
            images[point] = image
    return images
