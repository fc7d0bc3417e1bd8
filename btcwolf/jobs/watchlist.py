"""The saved list of assets to watch, and the names that tell its sources apart."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from btcwolf.errors import InputError, StoreError, named
from btcwolf.paths import data_dir, write_atomically
from btcwolf.prices.source import Source

_STREAM = re.compile(r"-|/dev/stdin|/(dev|proc/\w+)/fd/\d+")


def list_path() -> Path:
    return data_dir() / "watchlist.json"


def saved() -> list[Source]:
    """Empty if no list was saved. Raises StoreError if there is one that cannot be read."""
    path = list_path()
    try:
        return [_source(entry) for entry in json.loads(path.read_bytes())["assets"]]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise StoreError(f"The watchlist {path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        message = f"The watchlist {path} is damaged, and is left as it is. Mend it, or delete it."
        raise StoreError(message) from error


def save(sources: Sequence[Source]) -> None:
    """Make these the list."""
    check_savable(sources)
    entries = [source.given for source in dict.fromkeys(map(absolute, sources))]
    path = list_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps({"assets": entries}, indent=2) + "\n")
    except OSError as error:
        raise StoreError(f"The watchlist {path} cannot be written: {error.strerror}.") from error


def check_savable(sources: Sequence[Source]) -> None:
    """A damaged list is not replaced, as its owner may want to mend it."""
    saved()
    if any(_STREAM.fullmatch(source.data or "") for source in sources):
        message = "Standard input or a pipe cannot be read again, so it cannot be saved."
        raise InputError(f"{message} Give {named('data')} a file.", "data")


def add(sources: Sequence[Source]) -> None:
    save([*saved(), *sources])


def remove(names: Sequence[str]) -> None:
    """By the names that the list shows."""
    listed = by_name(saved())
    if unknown := [name for name in names if name not in listed]:
        known = f"It has {', '.join(listed)}." if listed else "It is empty."
        raise InputError(f"The watchlist has no {unknown[0]}. {known}", "remove")
    save([source for name, source in listed.items() if name not in names])


def by_name(sources: Sequence[Source]) -> dict[str, Source]:
    """Each distinct source, under the shortest name that no other could have."""
    distinct = {absolute(source): source for source in sources}
    choices = [list(_names(source)) for source in distinct]
    found = {}
    for ours, source in zip(choices, distinct.values(), strict=True):
        taken = {name for theirs in choices if theirs is not ours for name in theirs}
        name = next((name for name in ours if name not in taken), None)
        # All of a source's names are taken if another differs only by having more options.
        name = name or next(name for name in chain(ours, _numbered(ours[0])) if name not in found)
        found[name] = source
    return found


def _names(source: Source) -> Iterator[str]:
    """From the shortest: with ever more of a file's folders, and then with every option too."""
    typed = "stdin" if source.data == "-" else source.data or source.ticker or '""'
    parts = Path(typed).parts or [typed]
    paths = [str(Path(*parts[-depth:])) for depth in range(1, len(parts) + 1)]
    picked = [source.sheet, source.symbol]
    others = [source.column, source.start and f"from {source.start}"]
    others += [source.end and f"to {source.end}", source.exchange]
    for options in (picked, picked + others):
        yield from (" ".join(filter(None, (path, *options))) for path in paths)


def _numbered(name: str) -> Iterator[str]:
    return (f"{name} ({number})" for number in count(2))


def absolute(source: Source) -> Source:
    """The same from any folder. A link stays one, since it may come to point at a newer file."""
    if source.data is None or source.data.strip() in ("", "-"):
        return replace(source, ticker=source.ticker and source.ticker.strip().upper())
    path = Path(os.path.expanduser(source.data)).absolute()  # noqa: PTH111 (never raises)
    direct = Path(os.path.realpath(path.parent), path.name) if ".." in path.parts else path
    return replace(source, data=str(direct))


def _source(entry: dict[str, str]) -> Source:
    source = Source(**entry)
    all_text = all(isinstance(value, str) for value in entry.values())
    if not all_text or (source.data is None) == (source.ticker is None):
        raise ValueError(entry)
    return source
