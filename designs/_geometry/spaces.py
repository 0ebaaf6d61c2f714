"""The affine and projective spaces AG(d,q) and PG(d,q), with lines or hyperplanes as blocks.

A vector over GF(q) is numbered by reading its coordinates as base-q digits.
"""

from functools import reduce
from itertools import combinations

import numpy as np

from kirkman import InputError
from kirkman._arguments import one_of, whole_number
from kirkman.designs._design import MAX_INCIDENCES, MAX_POINTS, Design
from kirkman.designs._fields import Field, finite_field, prime_power
from kirkman.designs._geometry.planes import MAX_ORDER
from kirkman.designs._incidence import Indices

MAX_DIMENSION = 20


def affine_space(dimension: int, order: int, blocks: str = "lines") -> Design:
    """AG(dimension, order) with its "lines" or "hyperplanes" as blocks, in parallel rounds.

    The order is a prime power up to 256, and the result must fit the limits of a Design.
    """
    d, q, blocks = _checked(dimension, order, blocks)
    _check_size(q**d, _projective_size(d - 1, q))
    field, vectors = finite_field(q), _vectors(d, q)
    directions = _directions(d, q)
    if blocks == "lines":
        rounds = [_lines(field, vectors[vectors[:, _lead(u)] == 0], u) for u in directions]
    else:
        rounds = [np.argsort(_dot(field, vectors, u), kind="stable") for u in directions]
    size = q if blocks == "lines" else q ** (d - 1)
    return Design._from_array(np.reshape(rounds, (len(rounds), -1, size)), f"AG({d},{q}) {blocks}")


def projective_space(dimension: int, order: int, blocks: str = "lines") -> Design:
    """PG(dimension, order) with its "lines" or "hyperplanes" as blocks.

    The order is a prime power up to 256, and the result must fit the limits of a Design.
    """
    d, q, blocks = _checked(dimension, order, blocks)
    _check_size(_projective_size(d, q), _projective_size(d - 1, q))
    field = finite_field(q)
    points = _directions(d + 1, q)
    name = f"PG({d},{q}) {blocks}"
    if blocks == "hyperplanes" and d > 2:
        return Design._from_array(
            np.array([np.flatnonzero(_dot(field, points, u) == 0) for u in points]), name
        )
    # Each line has one basis (u, w) in reduced echelon form; its points are w and the u + tw.
    lines = []
    for first, second in combinations(range(d + 1), 2):
        starts = _with_lead(d + 1, q, first)
        starts = starts[starts[:, second] == 0]
        for w in _with_lead(d + 1, q, second):
            lines.append(np.insert(_lines(field, starts, w), 0, _numbers(w, q), axis=1))
    return Design._from_array(np.searchsorted(_numbers(points, q), np.vstack(lines)), name)


def _checked(dimension: int, order: int, blocks: str) -> tuple[int, int, str]:
    order = whole_number("the order", order, 2, MAX_ORDER)
    if not prime_power(order):
        raise InputError(f"the order of a field is a prime power, and {order} is none")
    dimension = whole_number("the dimension", dimension, 2, MAX_DIMENSION)
    return dimension, order, one_of("blocks", blocks, ("lines", "hyperplanes"))


def _check_size(points: int, degree: int) -> None:
    if points > MAX_POINTS or points * degree > MAX_INCIDENCES:
        raise InputError(
            f"the space has {points:,} points on {degree:,} blocks each, "
            f"past the limit of {MAX_INCIDENCES:,} places in blocks"
        )


def _projective_size(dimension: int, q: int) -> int:
    return sum(q**power for power in range(dimension + 1))


def _vectors(length: int, q: int) -> Indices:
    return np.asarray(np.arange(q**length)[:, None] // q ** np.arange(length)[::-1] % q)


def _numbers(vectors: Indices, q: int) -> Indices:
    return np.asarray(vectors @ q ** np.arange(vectors.shape[-1])[::-1])


def _lead(vector: Indices) -> int:
    return int(vector.astype(bool).argmax())


def _directions(length: int, q: int) -> Indices:
    """The vectors whose first nonzero coordinate is 1, in order: the points of a PG."""
    return np.vstack([_with_lead(length, q, lead) for lead in reversed(range(length))])


def _with_lead(length: int, q: int, lead: int) -> Indices:
    """The vectors whose first nonzero coordinate is a 1 in place `lead`."""
    tails = _vectors(length - lead - 1, q)
    return np.hstack([np.tile(np.arange(lead + 1) == lead, (len(tails), 1)), tails])


def _lines(field: Field, starts: Indices, direction: Indices) -> Indices:
    """The numbers of the points start + t·direction, a row for each start."""
    return _numbers(field.add[starts[:, None], field.multiply[:, direction]], len(field.add))


def _dot(field: Field, vectors: Indices, other: Indices) -> Indices:
    terms: list[Indices] = list(field.multiply[vectors, other].T)
    return reduce(lambda total, term: field.add[total, term], terms)
