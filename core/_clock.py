"""The one clock for time limits."""

import time

from kirkman._arguments import seconds_allowed
from kirkman._compiling import seconds_compiling


class OutOfTime(Exception):
    """The time limit has passed."""


class Clock:
    """Counts down a time limit.

    The count stands still while kernels compile, so a first run answers as well as a later one.
    """

    def __init__(self, time_limit: float | None) -> None:
        self.limit = seconds_allowed(time_limit)
        self._start, self._compiled_before = time.monotonic(), seconds_compiling()

    @property
    def elapsed(self) -> float:
        """The seconds since the start, with compiling."""
        return time.monotonic() - self._start

    @property
    def used(self) -> float:
        """The seconds that count against the limit."""
        return self.elapsed - (seconds_compiling() - self._compiled_before)

    @property
    def left(self) -> float:
        return max(0.0, self.limit - self.used)

    def check(self) -> None:
        if not self.left:
            raise OutOfTime
