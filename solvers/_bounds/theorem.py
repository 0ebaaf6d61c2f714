"""What is special to affine planes: a cover that always works, and coordinates over a field."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from kirkman import InputError
from kirkman.designs import DesignLike
from kirkman.designs._internal import Incidence, Indices, as_design, incidence_of
from kirkman.solvers._problem import Points, Problem
from kirkman.solvers._run import Run

THEOREM = "the theorem of Jamison and Brouwer–Schrijver for planes over a field"


class Coordinates(NamedTuple):
    """The tables of a field, and the pair (x, y) of each point."""

    add: Indices
    multiply: Indices
    pairs: Indices


def crossing_cover(plane: DesignLike) -> tuple[Hashable, ...]:
    """The 2n−1 points on two crossing blocks of an affine plane of order n.

    They form a cover, since no block is parallel to both.
    """
    design = as_design(plane)
    if not (verdict := design.is_affine_plane()):
        raise InputError(f"two crossing blocks cover only an affine plane, but {verdict.reason}")
    return tuple(design.points[point] for point in np.flatnonzero(crossing(incidence_of(design))))


def crossing(lines: Incidence) -> Points:
    chosen = np.zeros(lines.point_count, dtype=bool)
    for line in lines.dual[0][:2]:
        chosen[lines[line]] = True
    return chosen


def is_affine_plane(problem: Problem) -> bool:
    square = len(problem.blocks) > 0 and len(problem.blocks[0]) ** 2 == problem.point_count
    return square and problem.balance is not None and problem.balance.meetings == 1


def apply_theorem(run: Run) -> None:
    """Prove that 2q−1 points are needed, if the blocks are the lines of a plane over GF(q)."""
    problem = run.problem
    if not problem.unweighted or not problem.needs.all() or not is_affine_plane(problem):
        return
    if (field := coordinatise(problem.blocks)) is None:
        return

    def argument() -> dict[str, Any]:
        add, multiply, pairs = (table.tolist() for table in field)
        return {"kind": "polynomial", "add": add, "multiply": multiply, "coordinates": pairs}

    run.prove(2 * len(field.add) - 1, THEOREM, argument, by_theorem=True)


def coordinatise(lines: Incidence) -> Coordinates | None:
    """Hall's coordinates for an affine plane, if they make it the plane over a field.

    Three lines through a point serve as the axes and the diagonal. In a field plane any such
    choice gives the field back, so one try decides.
    """
    table = lines.table
    assert table is not None
    order = table.shape[1]
    x_axis, y_axis, diagonal = lines.dual[0][:3]

    def parallel_to(line: int) -> Indices:
        """For each point, the place where its parallel to `line` meets the diagonal."""
        parallel = np.isin(table, table[line]).sum(axis=1) == 0
        parallel[line] = True
        parallels = table[parallel]
        place = np.zeros(lines.point_count, dtype=np.intp)
        place[table[diagonal]] = np.arange(order)
        place[parallels] = place[parallels].max(axis=1)[:, None]
        return place

    # Blocks are sorted, so point 0 is first on the diagonal and gets the coordinates (0, 0).
    x, y = parallel_to(y_axis), parallel_to(x_axis)
    sloped = table[np.ptp(x[table], axis=1) > 0]
    heights = np.take_along_axis(y[sloped], np.argsort(x[sloped], axis=1), axis=1)
    through_origin = heights[heights[:, 0] == 0]
    multiply = through_origin[np.argsort(through_origin[:, 1])]
    along_diagonal = heights[np.isin((heights == np.arange(order)).sum(axis=1), (0, order))]
    add = along_diagonal[np.argsort(along_diagonal[:, 0])]
    if not _is_field(add, multiply):
        return None
    slopes = (add[heights[:, 0]] == heights[:, 1:2]).argmax(axis=1)
    if (heights != add[heights[:, :1], multiply[slopes]]).any():
        return None
    return Coordinates(add, multiply, np.column_stack([x, y]))


def _is_field(add: Indices, multiply: Indices) -> bool:
    """The axioms that the tables of an arbitrary plane can break; the others hold in them all."""
    if (add != add.T).any() or (multiply != multiply.T).any():
        return False
    return all(
        (add[plus] == plus[add]).all()
        and (multiply[times] == times[multiply]).all()
        and (times[add] == add[times[:, None], times]).all()
        for plus, times in zip(add, multiply, strict=True)
    )
