"""Costs of points, kept exact."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction

import numpy as np

from kirkman import InputError
from kirkman._internal import shown

MAX_COST = 10**12

Cost = int | float | Fraction


def exact(cost: Cost) -> Fraction:
    """A cost as the number that was typed: 0.1 is one tenth, not the nearest float."""
    return Fraction(str(cost))


def checked_costs(costs: object, points: Sequence[Hashable]) -> dict[Hashable, Cost]:
    """A cost for every point: the one in the mapping `costs`, or else 1."""
    if not isinstance(costs, Mapping):
        raise InputError(f"costs must map points to numbers, not {shown(costs)}")
    checked: dict[Hashable, Cost] = dict.fromkeys(points, 1)
    for point, given in costs.items():
        if point not in checked:
            raise InputError(f"a cost is given for {shown(point)}, which is not a point")
        cost = given.item() if isinstance(given, np.generic) else given
        if isinstance(cost, bool) or not isinstance(cost, Cost) or not 0 <= cost <= MAX_COST:
            rule = f"must be a number from 0 to {MAX_COST:,}"
            raise InputError(f"the cost of {shown(point)} {rule}, not {shown(cost)}")
        checked[point] = cost
    return checked
