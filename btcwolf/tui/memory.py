"""The last choices, kept from one visit to the next. Losing them costs nothing."""

import json
import os
from contextlib import suppress
from pathlib import Path

from btcwolf.errors import InputError, StoreError
from btcwolf.jobs import watchlist
from btcwolf.paths import data_dir, write_atomically
from btcwolf.tui.choices import (
    DEFAULTS,
    KINDS,
    SOURCE_FIELDS,
    SPLIT_FIELDS,
    Choices,
    kind_of,
    own_apart,
    plan_of,
)

# These describe one occasion. In another folder, a plug-in's name could be other code.
_PASSING = ("saved", "jobs", "my_decomp", "my_model", "space")


def opening_choices(given: Choices) -> dict[str, str]:
    """`given`, then what is remembered, then the defaults."""
    choices = DEFAULTS | _recall()
    for group in (SOURCE_FIELDS, SPLIT_FIELDS):  # last time's dates are not this file's
        if any(name in given for name in group):
            choices |= dict.fromkeys(group, "")
    if any(name in given for name in SOURCE_FIELDS):
        choices["kind"] = kind_of(given)
    return choices | own_apart(given)


def opening_pane(given: Choices) -> str:
    """Watch, if there is a list to show and no source was given."""
    try:
        return "watch" if given.keys().isdisjoint(SOURCE_FIELDS) and watchlist.saved() else "setup"
    except StoreError:  # the pane says what is wrong with it
        return "watch"


def remember(choices: Choices) -> None:
    kept = {name: text for name, text in choices.items() if name not in _PASSING}
    with suppress(OSError):
        if kept["data"] == "-":
            kept |= dict.fromkeys(SOURCE_FIELDS, "") | {"kind": "sample"}
        elif kept["data"].strip():  # the next visit may start in another folder
            kept["data"] = str(Path(os.path.expanduser(kept["data"].strip())).absolute())  # noqa: PTH111
        data_dir().mkdir(parents=True, exist_ok=True)
        write_atomically(_path(), json.dumps(kept, indent=2))


def _path() -> Path:
    return data_dir() / "tui.json"


def _recall() -> dict[str, str]:
    try:
        found = json.loads(_path().read_bytes())
    except (OSError, ValueError):
        return {}
    if not isinstance(found, dict):
        return {}
    known = {
        name: found[name]
        for name in DEFAULTS
        if isinstance(found.get(name), str) and name not in _PASSING
    }
    return _usable(known) if known.get("kind") in KINDS else {}


def _usable(known: dict[str, str]) -> dict[str, str]:
    """A mistake that was left in the form goes back to its default."""
    try:
        plan_of(DEFAULTS | known)
    except InputError as error:
        rest = {name: text for name, text in known.items() if name != error.field}
        return _usable(rest) if rest != known else {}
    return known
