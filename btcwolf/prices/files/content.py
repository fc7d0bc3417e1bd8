"""A file's bytes, and those inside an archive, never more than the limit allows."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from btcwolf.prices.files.refusal import Unreadable, check_size

ZIP = b"PK\x03\x04"
_BLOCK = 1 << 20
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, lzma.LZMAError, zlib.error)


def read_bytes(path: str) -> bytes:
    try:
        if path == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise Unreadable("has nothing piped into it.")
            return _whole(sys.stdin.buffer)
        file = Path(path).expanduser()
        check_size(file.stat().st_size)
        with file.open("rb") as stream:
            return _whole(stream)
    except FileNotFoundError:
        raise Unreadable("does not exist.") from None
    except IsADirectoryError:
        raise Unreadable("is a folder, not a file.") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise Unreadable(f"cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def decompressed(data: bytes) -> bytes | None:
    """None if the data is not compressed."""
    for signature, opened in _COMPRESSIONS.items():
        if data.startswith(signature):
            with _unpacking():
                for _ in _blocks(opened(io.BytesIO(data))):
                    pass  # only unpacking tells the size, and too much must not be held
                return _whole(opened(io.BytesIO(data)))
    return None


class Archive:
    """The files in a zip, largest first, without folders and hidden files."""

    def __init__(self, data: bytes) -> None:
        with _unpacking():
            self._zip = ZipFile(io.BytesIO(data))
        parts = sorted(self._zip.infolist(), key=lambda part: -part.file_size)
        check_size(sum(part.file_size for part in parts))
        names = (part.filename for part in parts if part.file_size)
        self.names = [name for name in names if not PurePosixPath(name).name.startswith(".")]

    def read(self, name: str) -> bytes:
        with _unpacking(), self._zip.open(name) as stream:
            return _whole(stream)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise Unreadable(
            "cannot be unpacked: it is damaged, cut short or locked. "
            "Download it again, or unpack it yourself."
        ) from None


def _whole(stream: IO[bytes]) -> bytes:
    content = io.BytesIO()
    content.writelines(_blocks(stream))
    return content.getvalue()


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while block := stream.read(_BLOCK):
        size += len(block)
        check_size(size)
        yield block
