"""The exceptions that kirkman raises on purpose."""

from typing import Generic, TypeVar

Result = TypeVar("Result")


class KirkmanError(Exception):
    """The root of kirkman's errors.

    Where a failure, such as a full disk or a lost cluster, came after a result had been found,
    `best` holds that result.
    """

    best: object = None


class InputError(KirkmanError, ValueError):
    """An argument or a file is malformed, or past a stated limit."""


class NoDesignError(InputError):
    """A theorem says that the design asked for cannot exist."""


class UnknownDesignError(InputError):
    """The design asked for may exist, but no construction is known."""


class NoCoverError(KirkmanError):
    """It is proved that no cover meets the conditions."""


class TimeLimitError(KirkmanError, TimeoutError):
    """The time limit passed before there was anything to return."""


class Interrupted(KeyboardInterrupt, Generic[Result]):
    """Ctrl-C stopped long work. `best` holds the result so far, or None if there is none.

    `best` is of the type that the call would have returned. The exception is a KeyboardInterrupt,
    so a script's loop stops unless it asks otherwise.
    """

    def __init__(self, best: Result | None = None) -> None:
        super().__init__()
        self.best = best
