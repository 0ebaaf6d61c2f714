"""Minimum covers, and the 2n−1 conjecture."""

from kirkman.solvers._bounds.theorem import crossing_cover
from kirkman.solvers._census import Census, CoverClass, all_minimum_covers
from kirkman.solvers._conjecture import Finding, check_conjecture
from kirkman.solvers._cover import minimum_cover
from kirkman.solvers._export import to_cnf, to_lp
from kirkman.solvers._problem import PerBlock
from kirkman.solvers._result import Cover

__all__ = [
    "Census",
    "Cover",
    "CoverClass",
    "Finding",
    "PerBlock",
    "all_minimum_covers",
    "check_conjecture",
    "crossing_cover",
    "minimum_cover",
    "to_cnf",
    "to_lp",
]
