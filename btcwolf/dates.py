"""Dates that users give as options, typed or as Python's own values."""

import os
from datetime import datetime, time

from btcwolf.errors import InputError, named


def parse_moment(text: str, field: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        message = f"{named(field)} needs a real date such as 2024-01-31, not {text[:40]!r}."
        raise InputError(message, field) from None


def as_typed(value: object) -> str:
    """A Python value as an option's text. A time at midnight stands for its day."""
    text = os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return text
    whole_day = moment.time() == time() and not moment.tzinfo
    return str(moment.date()) if whole_day and not isinstance(value, str) else text
