"""A plug-in's search space, from `--space NAME=LOW:HIGH` or from a Python dict."""

import ast
import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from btcwolf.engine.search.spaces import Axis, ChoiceAxis, RangeAxis, Space, Value
from btcwolf.errors import InputError, named

WIDE = 10  # a positive range with this ratio or more is searched by its logarithm

Given = Mapping[str, Any] | Iterable[str] | str | None
Objects = dict[tuple[str, Value], object]


def read_space(given: Given) -> dict[str, Any]:
    """By name: a tuple of two numbers for a range, and a list for choices."""
    if isinstance(given, Mapping):
        return {str(name): values for name, values in given.items()}
    if not isinstance(given, Iterable | None):
        raise _mistake(f"takes a dict such as {{'alpha': (0.001, 1000)}}, not {given!r}.")
    found: dict[str, Any] = {}
    for text in given.split() if isinstance(given, str) else given or ():
        name, _, values = (part.strip() for part in str(text).partition("="))
        if not (name and values):
            raise _mistake(f"takes alpha=0.001:1000 or kernel=rbf,linear, not {text!r}.")
        if name in found:
            raise _mistake(f"names {name} twice.")
        found[name] = _range(name, values) if ":" in values else _choices(values)
    return found


def axes_of(given: Mapping[str, Any]) -> tuple[Space, Objects]:
    """And the choices that are neither numbers nor text, by the text that stands for them."""
    objects: Objects = {}
    return tuple(_axis(name, values, objects) for name, values in given.items()), objects


def _axis(name: str, values: Any, objects: Objects) -> Axis:
    if isinstance(values, tuple) and len(values) == 2 and all(map(_is_number, values)):
        low, high = map(float, values)
        if not (low < high and math.isfinite(high - low)):
            raise _mistake(
                f"needs {name} from a lower number to a higher, not {low:g} to {high:g}."
            )
        whole = all(isinstance(end, Integral) for end in values)
        return RangeAxis(name, low, high, whole, log=0 < WIDE * low <= high)
    several = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
    choices = {_shown(choice): choice for choice in (values if several else [values])}
    if not choices:
        raise _mistake(f"gives {name} no choices.")
    objects.update({(name, shown): choice for shown, choice in choices.items()})
    return ChoiceAxis(name, tuple(choices))


def _shown(choice: Any) -> Value:
    if _is_number(choice) and math.isfinite(choice):
        return int(choice) if isinstance(choice, Integral) else float(choice)
    return choice if isinstance(choice, str) else "".join(repr(choice).split())


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _range(name: str, text: str) -> tuple[object, ...]:
    ends = tuple(map(_literal, text.split(":")))
    if len(ends) != 2 or not all(map(_is_number, ends)):
        raise _mistake(f"takes a range as two numbers, such as {name}=1:100, not {text!r}.")
    return ends


def _choices(text: str) -> list[object]:
    whole = _literal(f"[{text}]")  # its commas may stand inside tuples
    return whole if isinstance(whole, list) else [_literal(p) for p in text.split(",") if p.strip()]


def _literal(text: str) -> object:
    text = text.strip()
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (ValueError, SyntaxError, TypeError):
        return text


def _mistake(words: str) -> InputError:
    return InputError(f"{named('space')} {words}", "space")
