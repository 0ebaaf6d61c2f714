"""Small abelian groups and fields as tables.

`designs._fields` gets its fields from galois, whose import takes longer than any schedule.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import isqrt, prod

import numpy as np

from kirkman.designs._fields import Field
from kirkman.designs._incidence import Indices


def divisors(number: int) -> list[int]:
    """The divisors of `number`, in increasing order."""
    small = [d for d in range(1, isqrt(number) + 1) if number % d == 0]
    return sorted({*small, *(number // d for d in small)})


def field_orders(order: int) -> list[int] | None:
    """The cyclic factors p, p, ... of the field of this order, or None if there is no field."""
    if order < 2:
        return None
    _, prime, *others = divisors(order)
    factors = [prime] * (len(others) + 1)
    return factors if prod(factors) == order else None


def addition_table(orders: Sequence[int]) -> Indices:
    """Addition in a product of cyclic groups, whose elements are numbered in mixed radix."""
    digits = np.unravel_index(np.arange(prod(orders)), orders)
    return np.asarray(np.ravel_multi_index([d[:, None] + d for d in digits], orders, mode="wrap"))


def linear_map(orders: Sequence[int], images: Sequence[int]) -> Indices:
    """The map of that group which takes the generator of each factor to its image."""
    digits = np.array(np.unravel_index(np.arange(prod(orders)), orders))
    matrix = np.array(np.unravel_index(images, orders))
    return np.asarray(np.ravel_multi_index(tuple(matrix @ digits), orders, mode="wrap"))


@lru_cache(maxsize=8)
def small_field(order: int) -> Field:
    """The field whose order is the prime power `order`."""
    orders = field_orders(order)
    assert orders is not None
    # Multiplying by x shifts the digits; try each value of the overflow until x is primitive.
    shifted = [orders[0] ** place for place in range(len(orders) - 1, 0, -1)]
    for overflow in range(1, order):
        times_x = linear_map(orders, [overflow, *shifted]).tolist()
        cycle = [1]
        for _ in range(order - 2):
            cycle.append(times_x[cycle[-1]])
        if len(set(cycle)) == order - 1 and times_x[cycle[-1]] == 1:
            break
    add, powers = addition_table(orders), np.array(cycle)
    logs = np.argsort(powers)
    multiply = np.zeros_like(add)
    multiply[1:, 1:] = powers[(logs[:, None] + logs) % (order - 1)]
    return Field(add, multiply, add.argmin(axis=1), powers)


def power_map(field: Field, exponent: int) -> Indices:
    """Each element of the field raised to a positive power."""
    raised = np.zeros(len(field.add), dtype=np.intp)
    raised[field.powers] = field.powers[np.arange(len(field.powers)) * exponent % len(field.powers)]
    return raised
