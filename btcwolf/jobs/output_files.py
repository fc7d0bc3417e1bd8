"""The one way to write a file that a user names. It never costs them their prices."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from btcwolf.errors import InputError
from btcwolf.paths import config_path, write_atomically
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.store.database import store_path

# How our own exports begin. Some would pass for prices, and all can be made again.
_OURS = re.compile(
    rb'date,decomp,model,|name,protocol,look_ahead,|\{\n  "(id|command)": |# btcwolf (run|batch)\n'
    rb"|origin,date,horizon,actual,forecast,lo90,hi90,var95,|%PDF-|% Needs \\usepackage"
)
_CHOICES = ("column", "symbol", "sheet")  # a file that needs one of these does hold prices
_DESCRIPTOR = re.compile(r"/(?:dev|proc/\d+)/fd/(\d+)")


def check_target(path: Path, *sources: str | None, new: bool = False) -> None:
    """Raises InputError unless `path` may be written; with `new`, only if it does not exist."""
    with explained(path):
        if new and os.path.lexists(path):
            raise InputError(f"{path} exists, and is left as it is. Type another name.")
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise InputError(f"Cannot write {path}: give a file name in a folder that exists.")
        if path.is_file():
            _check_existing(path, sources)
        elif not path.exists() and not os.access(path.resolve().parent, os.W_OK):
            raise InputError(f"Cannot write {path}: its folder is read-only.")


def write_output(path: Path, content: str | bytes, *, new: bool = False) -> None:
    """Whole or not at all. A stream that the shell opened is written where it stands."""
    check_target(path, new=new)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    with explained(path), suppress(BrokenPipeError):
        if (descriptor := _open_descriptor(path)) is not None:
            with os.fdopen(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        else:
            write_atomically(path, data)


def _check_existing(path: Path, sources: tuple[str | None, ...]) -> None:
    read: list[Path | int] = [store_path(), config_path(), 0]
    read += [Path(source).expanduser() for source in sources if source and source != "-"]
    if any(_is_same(path, other) for other in read):
        raise InputError(f"Writing {path} would destroy a file that btcwolf reads.")
    if _open_descriptor(path) is not None:
        return
    # The mode counts too, as the superuser has access to everything.
    if not (os.access(path, os.W_OK) and path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP)):
        raise InputError(f"Cannot write {path}: it is read-only.")
    if _holds_prices(path):
        raise InputError(f"Writing {path} would destroy the prices in it. Give another name.")


def _holds_prices(path: Path) -> bool:
    """By content, as a saved run or a pipe does not say which file it came from."""
    with path.open("rb") as file:
        if _OURS.match(file.read(64)):
            return False
    try:
        load(Source(data=str(path.absolute())))
    except InputError as error:
        return error.field in _CHOICES
    return True


def _open_descriptor(path: Path) -> int | None:
    named = _DESCRIPTOR.fullmatch(str(path.parent.resolve() / path.name))
    return next((n for n in (1, 2) if _is_same(path, n)), int(named[1]) if named else None)


def _is_same(path: Path, other: Path | int) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.stat(other))  # noqa: PTH116
    return False


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:  # a NUL in the name; a loop of links
        raise InputError(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from error
