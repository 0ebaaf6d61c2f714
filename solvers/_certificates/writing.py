"""Writing certificates, in the format that `kirkman.proofs` reads."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from kirkman._files import FilePath, write_file
from kirkman.designs import Design
from kirkman.designs._incidence import Indices
from kirkman.proofs.checker import FORMAT
from kirkman.solvers._exact.case import Step
from kirkman.solvers._run import Run


def write_certificate(path: FilePath, design: Design, run: Run) -> None:
    """Write the proof that the run's best cover is a minimum."""
    problem = run.problem
    assert run.best is not None and run.argument is not None
    certificate = {
        "format": FORMAT,
        "version": 1,
        "points": design.to_dict()["points"],
        "blocks": problem.blocks.lists(),
        "costs": problem.costs.tolist(),
        "cost_unit": [problem.unit.numerator, problem.unit.denominator],
        "required": np.flatnonzero(problem.required).tolist(),
        "forbidden": np.flatnonzero(problem.forbidden).tolist(),
        "times": problem.times,
        "cap": problem.cap,
        "cover": np.flatnonzero(run.best).tolist(),
        "lower_bound": run.upper,
        "argument": run.argument(),
    }
    write_file(path, json.dumps(certificate, separators=(",", ":")) + "\n")


def case_analysis(
    steps: Mapping[tuple[int, ...], Step], logs: Mapping[tuple[int, ...], Indices]
) -> dict[str, Any]:
    """The splitter's steps and the jobs' logs in one list, with each permutation given once."""
    from kirkman.solvers._exact.bitset.search import logged_steps

    numbers: dict[tuple[int, ...], int] = {}

    def numbered(part: Any) -> Any:
        if not isinstance(part, np.ndarray):
            return part
        return [numbers.setdefault(tuple(row), len(numbers)) for row in part.tolist()]

    ordered: list[Step] = []
    for path in sorted([*steps, *logs]):
        ordered += [list(map(numbered, steps[path]))] if path in steps else logged_steps(logs[path])
    return {"kind": "cases", "permutations": list(numbers), "steps": ordered}
