"""Standard streams that are closed, or whose reader leaves, change nothing that a command does."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Outlet(io.FileIO):
    """Drops what cannot be written for one of the `harmless` reasons."""

    def __init__(self, descriptor: int, harmless: type[OSError]) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._harmless = harmless

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except self._harmless:
            return memoryview(data).nbytes


def secure_streams() -> None:
    # A closed stream's number would go to the next file opened, which could be the store.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    sys.stdin = sys.stdin or os.fdopen(0, closefd=False)
    sys.stdout = _tolerant(sys.stdout, 1, BrokenPipeError)  # a full disk still is an error
    sys.stderr = _tolerant(sys.stderr, 2, OSError)


@contextmanager
def results_only() -> Iterator[None]:
    """Meanwhile, whatever a user's code or its compiled libraries print goes to standard error."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def _tolerant(stream: TextIO | None, descriptor: int, harmless: type[OSError]) -> TextIO:
    """A file's name may be beyond the locale, so no character is an error either."""
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(errors="replace")
        return stream
    outlet = io.BufferedWriter(_Outlet(descriptor, harmless))
    encoding = stream.encoding if stream else None
    return io.TextIOWrapper(outlet, encoding, errors="replace", line_buffering=True)
