"""Searching for block designs and for their rounds."""

from kirkman.solvers._finding.calls import NoDesignWithGroupError, find_design
from kirkman.solvers._finding.classification import Classification, all_designs
from kirkman.solvers._finding.description import Description, describe
from kirkman.solvers._finding.rounds import find_rounds

__all__ = [
    "Classification",
    "Description",
    "NoDesignWithGroupError",
    "all_designs",
    "describe",
    "find_design",
    "find_rounds",
]
