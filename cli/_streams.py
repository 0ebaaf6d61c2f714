"""Standard streams that survive a closed pipe or a full disk.

Typer and rich would both exit with status 1, which is kept for verdicts. And a notice that cannot
be shown must not stop the work, nor a lost answer the files that are still to be written.
"""

import os
from collections.abc import Callable
from typing import IO, Any


class GuardedStream:
    """A stream that notes its `failures` and carries on, writing to nowhere."""

    def __init__(self, stream: IO[Any], failures: list[OSError]) -> None:
        self._stream, self._failures = stream, failures

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._stream, name)
        return GuardedStream(value, self._failures) if name == "buffer" else value

    def write(self, content: str | bytes) -> int:
        self._attempt(lambda: self._stream.write(content))
        return len(content)

    def writelines(self, lines: list[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self._failures.append(error)
            # What is left in the buffer would fail again when Python exits.
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, self._stream.fileno())
            os.close(nowhere)
