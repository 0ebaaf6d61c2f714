"""What the searches share: a time limit with progress, and a way to give up."""

import math

from kirkman import Progress, Reporter
from kirkman._internal import Clock

_SECONDS_BETWEEN_REPORTS = 0.1


class Undecided(Exception):
    """One attempt ended with neither a solution nor a proof that there is none."""


class Watch:
    """A clock that reports the time used whenever it is checked."""

    def __init__(self, stage: str, time_limit: float | None, progress: Reporter | None) -> None:
        self.stage, self.clock = stage, Clock(time_limit)
        self._progress, self._next_report = progress, 0.0

    def tick(self) -> None:
        """Report now and then. Raises OutOfTime once the limit has passed."""
        used, limit = self.clock.used, self.clock.limit
        if self._progress and used >= self._next_report:
            self._next_report = used + _SECONDS_BETWEEN_REPORTS
            self._progress(Progress(self.stage, used, None if math.isinf(limit) else limit))
        self.clock.check()
