"""The file from which a killed run resumes, and the folder of finished steps beside it."""

import hashlib
import json
import logging
import time
from pathlib import Path
from typing import Any

import numpy as np

from kirkman import FilePath, InputError
from kirkman._internal import check_writable, located, parse_json, read_text, shown, write_file
from kirkman.solvers._certificates.parts import Parts
from kirkman.solvers._exact.attempt import Attempt, Frontier
from kirkman.solvers._exact.case import Case, Row
from kirkman.solvers._exact.jobs import Job, Jobs
from kirkman.solvers._problem import Points
from kirkman.solvers._run import Run

FORMAT = "kirkman-checkpoint"
VERSION = 2

# Saving may take one part in this many of a run's time.
_RARITY = 20


class Checkpoint:
    """Saves the best cover, the bound, and every case still pending at one budget."""

    def __init__(self, path: FilePath, run: Run) -> None:
        check_writable(path)
        self._path, self._run, self._due = path, run, 0.0
        self.folder = Path(f"{path}.steps")
        self._followed: Attempt | None = None
        self.frontier: Frontier | None = None
        if Path(path).exists():
            text = read_text(path)
            with located(path):
                self._restore(*_verified(parse_json(text), run))
        run.save_if_due, run.resumed = self._save_if_due, self.frontier is not None

    @property
    def has_steps(self) -> bool:
        """Whether the saved run was keeping the steps of a proof."""
        return isinstance(self._run.argument, Parts) or bool(self.frontier and self.frontier.parts)

    def follow(self, attempt: Attempt) -> None:
        """Save this attempt's cases from now on, unless more work has gone into another's."""
        run, other = self._run, self._followed
        bound = run.argued if other and other.parts else run.lower
        is_open = other and bound <= other.budget < run.upper
        if other and is_open and (other.resumed or other.seconds > attempt.seconds):
            return
        self._followed, self.frontier = attempt, attempt.frontier

    def _save_if_due(self) -> None:
        if (start := time.monotonic()) >= self._due:
            self.save()
            self._due = start + _RARITY * (time.monotonic() - start)

    def save(self) -> None:
        run = self._run
        frontier = self.frontier or Frontier(None, 0, False, Jobs(()), None)
        if frontier.changing:
            return
        jobs = list(frontier.jobs.pending.values())
        caps = {job.case.caps.tobytes(): job.case.caps for job in jobs}
        cap_numbers = {key: number for number, key in enumerate(caps)}
        rows = dict.fromkeys(row for job in jobs for row in job.case.rows)
        row_numbers = {row: number for number, row in enumerate(rows)}
        state = {
            "problem": run.problem.digest,
            "best": None if run.best is None else _to_hex(run.best),
            "lower": run.lower,
            "reason": run.reason,
            "argued": run.argued,
            "argument": _noted(run.argument),
            "engine": frontier.engine,
            "budget": frontier.budget if self.frontier else None,
            "exact_size": frontier.exact_size,
            "steps": _noted(frontier.parts),
            "caps": [array.tolist() for array in caps.values()],
            "rows": list(rows),
            "cases": [
                [
                    _to_hex(case.chosen),
                    _to_hex(case.excluded),
                    cap_numbers[case.caps.tobytes()],
                    share,
                    path,
                    [row_numbers[row] for row in case.rows],
                ]
                for path, case, share in jobs
            ],
        }
        content = {"format": FORMAT, "version": VERSION, "sha256": _checksum(state), "state": state}
        write_file(self._path, json.dumps(content))

    def _restore(self, version: int, state: dict[str, Any]) -> None:
        run = self._run

        def points(text: str) -> Points:
            packed = np.frombuffer(bytes.fromhex(text), dtype=np.uint8)
            return np.unpackbits(packed, count=run.problem.point_count) > 0

        if state["best"] is not None:
            run.offer(points(state["best"]))
        if version == 1:
            if _version_1_could_err(run):
                notice = "The checkpoint's cover is kept, but its bound is proved again: %s."
                why = "version 1 could be wrong under these conditions"
                logging.getLogger("kirkman").warning(notice, why)
                return
            state = _upgraded(state)
        run.prove(state["lower"], state["reason"])
        if argument := self._found(state["argument"]):
            run.prove(state["argued"], state["reason"], argument)
        if state["budget"] is None:
            return
        caps = [np.array(row, dtype=np.intp) for row in state["caps"]]
        rows = [Row(tuple(held), tuple(factors), least) for held, factors, least in state["rows"]]
        jobs = []
        for chosen, excluded, number, share, path, added in state["cases"]:
            case = Case(points(chosen), points(excluded), caps[number])
            jobs.append(Job(tuple(path), case._replace(rows=tuple(rows[i] for i in added)), share))
        parts = self._found(state["steps"])
        self.frontier = Frontier(
            state["engine"], state["budget"], state["exact_size"], Jobs(jobs), parts
        )

    def _found(self, noted: list[Any] | None) -> Parts | None:
        """The steps that the checkpoint names, unless they are lost and must be found again."""
        if noted is None:
            return None
        name, size, checksum, plain_size = noted
        parts = Parts(self.folder / Path(name).name, size, checksum, plain_size)
        return parts if parts.is_whole() else None


def _noted(parts: object) -> list[Any] | None:
    if not isinstance(parts, Parts) or parts.failure:
        return None
    return [parts.path.name, parts.size, parts.checksum, parts.plain_size]


def _version_1_could_err(run: Run) -> bool:
    """It miscounted blocks that hold an orbit twice, and overflowed on large costs."""
    return run.problem.has_repeats or int(run.problem.costs.sum()) >= 2**31


def _upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """Version 1 kept no steps, so its cases had no paths, and no added rows.

    Nor did it name its engine. Only CP-SAT's cases could be for an exact size.
    """
    engine = "CP-SAT" if state["exact_size"] or "CP-SAT" in state["reason"] else "exhaustive search"
    cases = [[*case, [place], []] for place, case in enumerate(state["cases"])]
    return state | {"argument": None, "engine": engine, "steps": None, "rows": [], "cases": cases}


def _verified(content: Any, run: Run) -> tuple[int, dict[str, Any]]:
    remedy = "name another file, or delete this one"
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"this is not a checkpoint; {remedy}")
    if (version := content.get("version")) not in (1, VERSION):
        raise InputError(f"this checkpoint has version {shown(version)}; kirkman reads 1 and 2")
    state = content.get("state")
    if not isinstance(state, dict) or content.get("sha256") != _checksum(state):
        raise InputError(f"this checkpoint is damaged, as its checksum shows; {remedy}")
    if state["problem"] != run.problem.digest:
        raise InputError(f"this checkpoint was made for another problem; {remedy}")
    return version, state


def _checksum(state: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()


def _to_hex(points: Points) -> str:
    return np.packbits(points).tobytes().hex()
