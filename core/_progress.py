"""What long work tells its `progress` callback."""

from typing import NamedTuple, Protocol


class Progress(NamedTuple):
    """A stage of long work, with `done` of `total` steps made. `total` is None if unknown."""

    stage: str
    done: float = 0
    total: float | None = None


class Reporter(Protocol):
    """A `progress` callback: any function that takes a `Progress`."""

    def __call__(self, step: Progress, /) -> None: ...
