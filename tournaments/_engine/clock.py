"""The time limit, progress and Ctrl-C of one call."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event

from kirkman._progress import Progress, Reporter


class Clock:
    """Time that runs out. It stands still while numba compiles or loads code."""

    def __init__(self, limit: float, progress: Reporter | None) -> None:
        self.timed_out = self.interrupted = False
        self._limit = self._deadline = limit
        self._progress = progress
        self._stage = ""
        self._started = time.monotonic()
        self._compiling = event.TimingListener()

    @property
    def _compile_time(self) -> float:
        return float(self._compiling.duration) if self._compiling.done else 0

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def remaining(self) -> float:
        """The seconds left for this stage."""
        left = self._deadline + self._compile_time - self._elapsed
        return 0 if self.interrupted else max(0, left)

    def running(self) -> bool:
        """Report progress, and say whether work may go on. Ask only if there is more to do."""
        if self._progress:
            total = self._limit + self._compile_time
            known = total if math.isfinite(total) else None
            self._progress(Progress(self._stage, min(self._elapsed, total), known))
        left = self.remaining > 0
        self.timed_out |= not left and not self.interrupted
        return left

    @contextmanager
    def stage(self, name: str, until: float) -> Iterator[None]:
        """Work that must end when the share `until` of the limit has passed, or at Ctrl-C."""
        self._stage, self._deadline = name, until * self._limit
        with event.install_listener("numba:compiler_lock", self._compiling), self.stoppable():
            yield

    @contextmanager
    def stoppable(self) -> Iterator[None]:
        """Let Ctrl-C end this block and use up the time, so that the best so far is kept."""
        try:
            yield
        except KeyboardInterrupt:
            self.interrupted = True
