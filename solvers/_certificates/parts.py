"""The parts of a case analysis, compressed and appended to a file as their jobs finish."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MAX_BYTES = 4_000_000_000

_CHUNK = 1 << 20


@dataclass
class Parts:
    """A file of gzip members with a line in each. Only its first `size` bytes count.

    If a part cannot be kept, `failure` says why, and the search goes on without a certificate.
    """

    path: Path
    size: int = 0
    checksum: int = 0
    plain_size: int = 0
    failure: str | None = None

    def add(self, place: tuple[int, ...], *encoded: bytes) -> None:
        """Append the steps of the case at this place, and for a count their witnesses."""
        if self.failure:
            return
        name = "".join(f".{number}" for number in place).encode()
        line = b'["%s",%s]\n' % (name, b",".join(encoded))
        member = gzip.compress(line, compresslevel=3, mtime=0)
        try:
            with self.path.open("r+b" if self.size else "wb") as file:
                file.seek(self.size)
                file.write(member)
        except OSError as error:
            self._fail(f"cannot write {self.path}: {error.strerror}")
            return
        self.size += len(member)
        self.plain_size += len(line)
        self.checksum = zlib.crc32(member, self.checksum)
        if self.size > MAX_BYTES:
            self._fail(f"the case analysis is past the limit of {MAX_BYTES / 1e9:g} GB")

    def _fail(self, why: str) -> None:
        self.failure = why
        self.discard()

    def chunks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            for start in range(0, self.size, _CHUNK):
                yield file.read(min(_CHUNK, self.size - start))

    def is_whole(self) -> bool:
        """Whether the file still holds what was written to it."""
        checksum = 0
        with suppress(OSError):
            for chunk in self.chunks():
                checksum = zlib.crc32(chunk, checksum)
        return checksum == self.checksum

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
