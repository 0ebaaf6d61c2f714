"""The time limit of one call, shared out among its stages, with progress and Ctrl-C."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from kirkman import Progress, Reporter
from kirkman._internal import Clock


class StageClock(Clock):
    """A clock on which each stage has a deadline of its own."""

    def __init__(self, time_limit: float | None, progress: Reporter | None) -> None:
        super().__init__(time_limit)
        self.timed_out = self.interrupted = False
        self._progress = progress
        self._stage, self._deadline = "", self.limit

    @property
    def left_in_stage(self) -> float:
        """The seconds until this stage's deadline."""
        return 0 if self.interrupted else max(0, self._deadline - self.used)

    def running(self) -> bool:
        """Report progress, and say whether work may go on. Ask only if there is more to do."""
        if self._progress:
            total = self.limit if math.isfinite(self.limit) else None
            self._progress(Progress(self._stage, min(self.used, self.limit), total))
        if self.left_in_stage > 0:
            return True
        self.timed_out |= not self.interrupted
        return False

    @contextmanager
    def stage(self, name: str, until: float) -> Iterator[None]:
        """Work that must end when the share `until` of the limit has passed, or at Ctrl-C."""
        self._stage, self._deadline = name, until * self.limit
        with self.stoppable():
            yield

    @contextmanager
    def stoppable(self) -> Iterator[None]:
        """Let Ctrl-C end this block and use up the time, so that the best so far is kept."""
        try:
            yield
        except KeyboardInterrupt:
            self.interrupted = True
