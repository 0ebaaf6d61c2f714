"""Our kernels as numba sees them. Nothing here changes how it treats a user's own functions."""

import inspect
import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher
from numba.core.serialize import dumps

from kirkman import __version__
from kirkman._compiling import STOPWATCH, jit_switched_on

_NOT_KEPT = "Compiled code cannot be saved; set NUMBA_CACHE_DIR to a writable folder with room."


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """A function that is compiled even under NUMBA_DISABLE_JIT.

    As plain Python our kernels would be wrong: they use LLVM instructions, and 64-bit wrap-around.
    """

    def compile(self, signature: Any) -> Any:
        # numba compiles parts of itself on the way, and those obey the switch.
        with jit_switched_on():
            return super().compile(signature)

    def enable_caching(self) -> None:
        try:
            self._cache = _CheckedCache(self.py_func)
        except RuntimeError:
            _announce(_NOT_KEPT)


class _CheckedCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        source = Path(inspect.getfile(function)).read_bytes()
        origin = __version__, numba.__version__, zlib.crc32(source)
        self._cache_file: Any = _CheckedFiles(self._cache_file, origin)

    def save_overload(self, signature: Any, code: Any) -> None:
        try:
            super().save_overload(signature, code)
        except Exception:  # The disk is full, or a damaged index could not be replaced.
            _announce(_NOT_KEPT)


class _CheckedFiles:
    """numba's cache files, of which one that is damaged or out of date counts as missing.

    numba alone would run damaged machine code. And if the disk fills after it has written its
    index, that index leads to the code of an older source.
    """

    def __init__(self, files: Any, origin: object) -> None:
        self._files, self._origin = files, origin

    def save(self, key: object, code: object) -> None:
        content = dumps((self._origin, key, code))
        self._files.save(key, (zlib.crc32(content), content))

    def load(self, key: object) -> object:
        try:
            if (stored := self._files.load(key)) is None:
                return None
            checksum, content = stored
            if zlib.crc32(content) == checksum:
                origin, stored_key, code = pickle.loads(content)
                return code if (origin, stored_key) == (self._origin, key) else None
        except Exception:  # Damaged files raise all sorts.
            self.flush()
        return None

    def flush(self) -> None:
        with suppress(OSError):
            self._files.flush()


class _Listener(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if isinstance(started.data["dispatcher"], Kernel):
            STOPWATCH.start()
            _announce("First use: compiling the search, which takes up to 30 s, once.")

    def on_end(self, ended: Any) -> None:
        if isinstance(ended.data["dispatcher"], Kernel):
            STOPWATCH.stop()


@cache
def _announce(notice: str) -> None:
    logging.getLogger("kirkman").info(notice)


event.register("numba:compile", _Listener())
