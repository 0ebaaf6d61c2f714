"""The file from which a killed run resumes."""

import hashlib
import json
import time
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from kirkman import InputError
from kirkman._arguments import shown
from kirkman._files import FilePath, check_writable, located, parse_json, read_text, write_file
from kirkman.solvers._exact.case import Case
from kirkman.solvers._exact.jobs import Job
from kirkman.solvers._problem import Points
from kirkman.solvers._run import Run

FORMAT = "kirkman-checkpoint"
VERSION = 1

# Saving may take one part in this many of a run's time.
_RARITY = 20


class Checkpoint:
    """Saves the best cover, the bound, and every case still pending at the current budget."""

    def __init__(self, path: FilePath, run: Run) -> None:
        check_writable(path)
        self._path, self._run, self._due = path, run, 0.0
        self.budget: int | None = None
        self.exact_size = False
        self.jobs: Collection[Job] = ()
        if Path(path).exists():
            text = read_text(path)
            with located(path):
                self._restore(_verified(parse_json(text), run))
        run.save_if_due, run.resumed = self._save_if_due, self.budget is not None

    def _save_if_due(self) -> None:
        if (start := time.monotonic()) >= self._due:
            self.save()
            self._due = start + _RARITY * (time.monotonic() - start)

    def save(self) -> None:
        run, jobs = self._run, list(self.jobs)
        caps = {job.case.caps.tobytes(): job.case.caps.tolist() for job in jobs}
        numbers = {key: number for number, key in enumerate(caps)}
        state = {
            "problem": run.problem.digest,
            "best": None if run.best is None else _to_hex(run.best),
            "lower": run.lower,
            "reason": run.reason,
            "budget": self.budget,
            "exact_size": self.exact_size,
            "caps": list(caps.values()),
            "cases": [
                [_to_hex(case.chosen), _to_hex(case.excluded), numbers[case.caps.tobytes()], share]
                for _, case, share in jobs
            ],
        }
        content = {"format": FORMAT, "version": VERSION, "sha256": _checksum(state), "state": state}
        write_file(self._path, json.dumps(content))

    def _restore(self, state: dict[str, Any]) -> None:
        def points(text: str) -> Points:
            packed = np.frombuffer(bytes.fromhex(text), dtype=np.uint8)
            return np.unpackbits(packed, count=self._run.problem.point_count) > 0

        if state["best"] is not None:
            self._run.offer(points(state["best"]))
        self._run.prove(state["lower"], state["reason"])
        caps = [np.array(row, dtype=np.intp) for row in state["caps"]]
        self.budget, self.exact_size = state["budget"], state["exact_size"]
        self.jobs = [
            Job((place,), Case(points(chosen), points(excluded), caps[number]), share)
            for place, (chosen, excluded, number, share) in enumerate(state["cases"])
        ]


def _verified(content: Any, run: Run) -> dict[str, Any]:
    remedy = "name another file, or delete this one"
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"this is not a checkpoint; {remedy}")
    if content.get("version") != VERSION:
        version = shown(content.get("version"))
        raise InputError(f"this checkpoint has version {version}; this kirkman reads {VERSION}")
    state = content.get("state")
    if not isinstance(state, dict) or content.get("sha256") != _checksum(state):
        raise InputError(f"this checkpoint is damaged, as its checksum shows; {remedy}")
    if state["problem"] != run.problem.digest:
        raise InputError(f"this checkpoint was made for another problem; {remedy}")
    return state


def _checksum(state: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()


def _to_hex(points: Points) -> str:
    return np.packbits(points).tobytes().hex()
