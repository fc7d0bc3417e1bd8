"""Options as they would be typed."""

from collections.abc import Mapping

from btcwolf.errors import flag


def as_flags(values: Mapping[str, object]) -> list[str]:
    """A list repeats its option, and None leaves it out."""
    return [word for name, value in values.items() for word in _words(name, value)]


def _words(name: str, value: object) -> list[str]:
    if isinstance(value, list | tuple):
        return [word for each in value for word in _words(name, each)]
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    return [] if value is None else [flag(name), written(value)]


def written(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
