"""Compiling hot loops with numba: cached on disk, free of the GIL, announced and timed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, **options: bool) -> Function:
    """Compile a loop that Python calls. It must return often, since it cannot see Ctrl-C."""
    kernel = _kernel(function, nogil=True, **options)
    kernel.enable_caching()
    return cast(Function, kernel)


def compiled_in_place(function: Function) -> Function:
    """Compile a loop that makes no arrays, which spares it counting references to them."""
    return compiled(function, _nrt=False)


def inlined(function: Function) -> Function:
    """Compile a part of a loop into its callers."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, _kernel(function, **options))


def _kernel(function: Function, **options: bool) -> Any:
    from kirkman._numba import Kernel  # numba is slow to import, and the clock needs this module.

    return Kernel(function, targetoptions={"nopython": True, "error_model": "numpy", **options})


@contextmanager
def jit_switched_on() -> Iterator[None]:
    """Set NUMBA_DISABLE_JIT aside for a while."""
    from numba.core import config
    from numba.core.compiler_lock import global_compiler_lock

    with global_compiler_lock:
        # numba rereads a changed environment when it compiles, which would undo this.
        config.reload_config()
        disabled, config.DISABLE_JIT = config.DISABLE_JIT, 0
        try:
            yield
        finally:
            config.DISABLE_JIT = disabled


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


STOPWATCH = _Stopwatch()


def seconds_compiling() -> float:
    """How long this process has spent compiling our kernels."""
    return STOPWATCH.seconds()
