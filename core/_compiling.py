"""Compiling hot loops with numba: cached on disk, free of the GIL, announced and timed."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, **options: bool) -> Function:
    """Compile a loop that Python calls. It must return often, since it cannot see Ctrl-C."""
    kernel = _numba().njit(nogil=True, error_model="numpy", **options)(function)
    try:
        kernel.enable_caching()
    except RuntimeError:
        _announce("No folder is writable for compiled code; set NUMBA_CACHE_DIR to keep it.")
    return cast(Function, kernel)


def compiled_in_place(function: Function) -> Function:
    """Compile a loop that makes no arrays, which spares it counting references to them."""
    return compiled(function, _nrt=False)


def inlined(function: Function) -> Function:
    """Compile a part of a loop into its callers."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, _numba().njit(error_model="numpy", **options)(function))


class _Stopwatch:
    """Runs while numba compiles. Compilations nest, and numba's lock keeps them to one thread."""

    def __init__(self) -> None:
        self._depth = 0
        # One attribute, so that another thread never reads half of a change.
        self._state: tuple[float, float | None] = 0.0, None

    def start(self) -> None:
        self._depth += 1
        self._state = self.seconds(), time.monotonic()

    def stop(self) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._state = self.seconds(), None

    def seconds(self) -> float:
        total, since = self._state
        return total if since is None else total + time.monotonic() - since


_STOPWATCH = _Stopwatch()


def seconds_compiling() -> float:
    """How long this process has spent compiling our kernels."""
    return _STOPWATCH.seconds()


@cache
def _announce(notice: str) -> None:
    logging.getLogger("kirkman").info(notice)


def _is_ours(event: Any) -> bool:
    return (event.data["dispatcher"].py_func.__module__ or "").startswith("kirkman.")


@cache
def _numba() -> Any:
    """numba, which is slow to import, with our listener in place."""
    import numba
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            if _is_ours(started):
                _STOPWATCH.start()
                _announce("First use: compiling the search, which takes up to 30 s, once.")

        def on_end(self, ended: Any) -> None:
            if _is_ours(ended):
                _STOPWATCH.stop()

    event.register("numba:compile", Listener())
    return numba
