"""Python's own values, as the text and numbers that the commands' options would be."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from datetime import date, datetime, time
from numbers import Real
from typing import Any

import numpy as np

from btcwolf.engine.settings import Settings
from btcwolf.engine.systems import System, choose_systems
from btcwolf.errors import InputError

Names = str | Iterable[str]
Moment = str | date | np.datetime64


def systems_of(decomp: Names, model: Names) -> tuple[System, ...]:
    return choose_systems(_listed(decomp, "decomp"), _listed(model, "model"))


def settings_of(options: Mapping[str, Any]) -> Settings:
    known = [field.name for field in fields(Settings)]
    for name in options.keys() - known:
        raise InputError(f"There is no option {name!r}. The options are {', '.join(known)}.", name)
    given = {name: value for name, value in options.items() if value is not None}
    if "test_start" in given:
        given["test_start"] = iso(given["test_start"], "test_start")
    if "test_size" in given:
        given["test_size"] = number(given["test_size"], "test_size")
    return Settings(**given)


def text(value: object, field: str) -> str | None:
    """A name or a path. A column or a sheet may be a number."""
    if value is None or isinstance(value, str | int | np.integer):
        return None if value is None else str(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    raise _wrong(value, field, "text")


def iso(value: Moment | None, field: str) -> str | None:
    """Midnight stands for its whole day, as it does in an index of dates."""
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[s]").item() or str(value)
    if isinstance(value, datetime) and value == value:  # pandas' NaT is a datetime too
        whole_day = value.time() == time() and (value.tzinfo is None or field != "test_start")
        return value.date().isoformat() if whole_day else value.isoformat(timespec="seconds")
    if value is None or isinstance(value, str | date):
        return None if value is None else str(value)
    raise _wrong(value, field, "a date")


def number(value: object, field: str) -> float:
    if isinstance(value, Real):
        return float(value)
    raise _wrong(value, field, "a number")


def _listed(names: Names, field: str) -> str:
    if isinstance(names, str):
        return names
    if isinstance(names, Iterable):
        return ",".join(map(str, names))
    raise _wrong(names, field, "a name or a list of names")


def _wrong(value: object, field: str, wanted: str) -> InputError:
    return InputError(f"{field} takes {wanted}, not {type(value).__name__}.", field)
