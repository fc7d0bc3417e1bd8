"""An exchange's timetable by name: from the atlas, or from the library if that has moved on."""

import re
import zlib
from contextlib import suppress
from functools import cache

from btcwolf.errors import InputError
from btcwolf.paths import cache_dir
from btcwolf.prices.exchanges.atlas import Atlas, bundled
from btcwolf.prices.exchanges.timetable import Timetable
from btcwolf.prices.wording import listed, quoted


def timetable(exchange: str, *, quick: bool = False) -> Timetable | None:
    """By MIC or alias, in any case. `quick` takes an older version's rather than wait."""
    name = exchange.strip().upper()
    known = bundled().find(name)
    if _release(installed_version()) <= _release(bundled().version):
        return known
    if known is None:
        return _computed(name)
    return _cached(known.name) or (known if quick else _computed(known.name) or known)


def named(exchange: str) -> Timetable:
    """The exchange that a user typed, from the atlas if it is there."""
    name = exchange.strip().upper()
    if found := bundled().find(name) or timetable(name):
        return found
    from difflib import get_close_matches

    names = [each for known in bundled().timetables for each in (known.name, *known.aliases)]
    near = get_close_matches(name, names)
    hint = f"Nearest: {listed(near)}." if near else "Give its MIC, such as XNYS, XLON or XTKS."
    raise InputError(
        f"There is no calendar for the exchange {quoted(exchange)}. {hint}", "exchange"
    )


@cache
def installed_version() -> str:
    from importlib.metadata import version

    return version("exchange-calendars")


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _cached(name: str) -> Timetable | None:
    with suppress(OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
        saved = Atlas.read(cache_dir() / "exchanges" / f"{name}.json.gz")
        if saved.version == installed_version():
            return saved.find(name)
    return None


@cache
def _computed(name: str) -> Timetable | None:
    from btcwolf.prices.exchanges import library

    if (code := library.names().get(name)) is None:
        return None
    found = library.compute(code)
    with suppress(OSError):  # without a cache, the next process is only slower
        folder = cache_dir() / "exchanges"
        folder.mkdir(parents=True, exist_ok=True)
        Atlas(installed_version(), [found]).save(folder / f"{code}.json.gz")
    return found
