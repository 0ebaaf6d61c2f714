"""The covering problem in the formats of other people's solvers: DIMACS CNF and CPLEX LP."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np

from kirkman import InputError
from kirkman._internal import whole_number
from kirkman.designs import Cost, DesignLike
from kirkman.designs._internal import as_design
from kirkman.solvers._problem import PerBlock, Problem, pose

MAX_CLAUSES = 5_000_000

# Some readers of LP files stop at 255 characters on a line.
_TERMS_ON_A_LINE = 6
_LABEL_LENGTH = 200

Clause = Sequence[int]


def to_cnf(
    design: DesignLike,
    size: int,
    *,
    required: Iterable[Hashable] = (),
    forbidden: Iterable[Hashable] = (),
    times: PerBlock = 1,
    cap: PerBlock | None = None,
) -> str:
    """DIMACS text that is satisfiable exactly if there is a cover of at most `size` points.

    Variable i says that the i-th of `design.points` is in the cover; later variables only count.
    The design and the conditions are as in `minimum_cover`. The formula cannot weigh points, so a
    design with costs is refused: use `to_lp`. The limit is 5,000,000 clauses.
    """
    design, size = as_design(design), whole_number("the size", size, 0)
    problem = pose(design, None, required, forbidden, times, cap)
    if not problem.unweighted or problem.unit != 1:
        raise InputError(
            "CNF counts points and cannot express the design's costs; "
            "export it as LP, or remove the costs"
        )
    limits = list(_limits(problem, size))
    fixed = [*_numbers(problem.required), *(-point for point in _numbers(problem.forbidden))]
    total = len(fixed) + sum(_clause_count(len(literals), most) for literals, most in limits)
    if total > MAX_CLAUSES:
        raise InputError(
            f"the formula has {total:,} clauses, past the limit of {MAX_CLAUSES:,}; export it as LP"
        )
    fresh = count(problem.point_count + 1)
    clauses = [f"{literal} 0" for literal in fixed]
    for literals, most in limits:
        clauses += (" ".join(map(str, [*clause, 0])) for clause in _at_most(literals, most, fresh))
    lines = [
        f"c Is there a cover of at most {min(size, problem.point_count)} points?",
        *(f"c variable {i} is {_label(point)}" for i, point in enumerate(design.points, 1)),
        f"p cnf {next(fresh) - 1} {len(clauses)}",
    ]
    return "\n".join([*lines, *clauses, ""])


def _limits(problem: Problem, size: int) -> Iterator[tuple[list[int], int]]:
    """The problem as lists of literals, each with the most of them that may be true."""
    for block, need, cap in problem.bounded_blocks():
        yield [-point - 1 for point in block], len(block) - need
        yield [point + 1 for point in block], cap
    yield list(range(1, problem.point_count + 1)), size


def _at_most(literals: list[int], most: int, fresh: Iterator[int]) -> Iterator[Clause]:
    """A sequential counter (Sinz 2005), cut down to the counts that can still pass the limit.

    The variable in row r and column c says: of the first r + c + 1 literals, r + 1 are true.
    """
    spare = len(literals) - most
    if spare == 1:
        yield [-literal for literal in literals]
    elif spare > 1:
        unless: list[list[int]] = [[] for _ in range(spare)]
        for row in range(most):
            reached = [next(fresh) for _ in range(spare)]
            for column, variable in enumerate(reached):
                yield [*unless[column], -literals[row + column], variable]
                if column:
                    yield [-reached[column - 1], variable]
            unless = [[-variable] for variable in reached]
        for column in range(spare):
            yield [*unless[column], -literals[most + column]]


def _clause_count(length: int, most: int) -> int:
    spare = length - most
    return max(spare, 0) if spare <= 1 else most * (2 * spare - 1) + spare


def to_lp(
    design: DesignLike,
    *,
    costs: Mapping[Any, Cost] | None = None,
    required: Iterable[Hashable] = (),
    forbidden: Iterable[Hashable] = (),
    times: PerBlock = 1,
    cap: PerBlock | None = None,
) -> str:
    """The minimum cover as an integer program, in the LP format that MIP solvers read.

    The binary variable `xi` says that the i-th of `design.points` is in the cover, counting from
    1. The arguments are as in `minimum_cover`. Costs are written as the nearest floats.
    """
    design = as_design(design)
    problem = pose(design, costs, required, forbidden, times, cap)
    if not problem.point_count:
        raise InputError("an LP file needs a variable, and the design has no points")
    names = [f"x{i}" for i in range(1, problem.point_count + 1)]
    multiples = problem.costs.tolist()
    prices = {multiple: _decimal(multiple * problem.unit) for multiple in set(multiples)}
    terms = [f"{prices[multiple]} {name}" for multiple, name in zip(multiples, names, strict=True)]
    lines = [f"\\ x{i} is {_label(point)}" for i, point in enumerate(design.points, 1)]
    lines += ["Minimize", f" cost: {_wrapped(terms, ' + ')}", "Subject To"]
    for j, (block, need, most) in enumerate(problem.bounded_blocks(), 1):
        held = _wrapped([names[point] for point in block], " + ")
        lines.append(f" block{j}: {held} >= {need}")
        if most < len(block):
            lines.append(f" cap{j}: {held} <= {most}")
    lines += (f" required{i}: x{i} = 1" for i in _numbers(problem.required))
    lines += (f" forbidden{i}: x{i} = 0" for i in _numbers(problem.forbidden))
    return "\n".join([*lines, "Binary", f" {_wrapped(names, ' ')}", "End", ""])


def _numbers(flags: Any) -> list[int]:
    return [int(point) + 1 for point in np.flatnonzero(flags)]


def _decimal(cost: Fraction) -> str:
    return str(cost if cost.denominator == 1 else float(cost))


def _wrapped(terms: list[str], between: str) -> str:
    starts = range(0, len(terms), _TERMS_ON_A_LINE)
    return f"\n {between}".join(between.join(terms[i : i + _TERMS_ON_A_LINE]) for i in starts)


def _label(point: Hashable) -> str:
    """A label in printable ASCII on one line, so that it cannot end its comment."""
    text = repr(point).encode("ascii", "backslashreplace").decode()
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= _LABEL_LENGTH else f"{text[:_LABEL_LENGTH]}..."
