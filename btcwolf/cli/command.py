"""Commands whose parameters may be whole groups of options, each declared once."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, get_args

import typer
from typer.core import TyperCommand, TyperGroup

from btcwolf.cli.exits import Exit, reported
from btcwolf.engine.settings import SWITCH
from btcwolf.errors import flag

if TYPE_CHECKING:
    from typer._click import Context


# A later setting overrides an earlier one, as in an alias. These name things, and none may be lost.
_GIVEN_ONCE = {
    **dict.fromkeys(("data", "ticker"), "`btcwolf batch` backtests several sources."),
    **dict.fromkeys(("decomp", "model"), "Join several with commas."),
    **dict.fromkeys(("column", "symbol", "sheet", "method", "features", "forecaster"), ""),
    **dict.fromkeys(("forecasts", "series"), ""),
    **dict.fromkeys(("stop", "take_profit"), ""),
    **dict.fromkeys(("predictions", "output", "report"), ""),
}
STDOUT = Path("/dev/stdout")
_READERS: dict[type, tuple[Callable[[Any], object], str]] = {
    int: (int, "a whole number"),
    Path: (lambda name: STDOUT if name == "-" else Path(name), "a file"),
    bool: (lambda value: SWITCH[str(value).lower()], "true or false"),
}


class PlainGroup(TyperGroup):
    def get_params(self, ctx: "Context") -> list[Any]:
        return _made_plain(super().get_params(ctx))


class StrictCommand(TyperCommand):
    def get_params(self, ctx: "Context") -> list[Any]:
        return _made_plain(super().get_params(ctx))

    def parse_args(self, ctx: "Context", args: list[str]) -> list[str]:
        values, _, order = self.make_parser(ctx).parse_args(list(args))
        for given, times in Counter(order).items():
            once = given.name in _GIVEN_ONCE and not given.multiple
            if once and times > 1 and not ctx.resilient_parsing:
                name = given.name or ""
                message = f"{given.opts[0]} takes one value, and {values[name]} is one too many."
                _refuse(f"{message} {_GIVEN_ONCE[name]}".strip())
        return super().parse_args(ctx, args)


def _refuse(message: str) -> NoReturn:
    from btcwolf.cli.output import say

    say(f"Error: {message}", "bad")
    raise typer.Exit(Exit.BAD_INPUT)


def _either(choices: tuple[str, ...]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}"


def _made_plain(options: list[Any]) -> list[Any]:
    for option in options:
        # Typer's own reader words its refusals for programmers, and takes 0.1 s to import.
        option.get_runtime_param = _Reader
        if option.param_type_name == "argument" or option.is_flag:
            option.display_type = lambda *_, **__: ""  # help would show <bool> or <str>
    return options


class _Reader:
    def coerce(self, value: Any, param: Any, ctx: "Context") -> object:
        if value is None:
            return None
        if isinstance(value, list | tuple):
            return [self.coerce(each, param, ctx) for each in value]
        kind = param.type_descriptor.item_type
        if choices := get_args(kind):
            read, wanted = {each: each for each in choices}.__getitem__, _either(choices)
        else:
            read, wanted = _READERS.get(kind, (kind, "text"))
        try:
            return read(value)
        except (KeyError, ValueError):
            if ctx.resilient_parsing:
                return None
            _refuse(f"{flag(param.name)} takes {wanted}, not {value!r}.")


@dataclass(frozen=True)
class Group:
    """As `Annotated[T, Group(build)]`, a parameter stands for `build`'s options, less `without`."""

    build: Callable[..., object]
    without: tuple[str, ...] = ()

    def options(self) -> list[inspect.Parameter]:
        declared = inspect.signature(self.build).parameters.values()
        return [option for option in declared if option.name not in self.without]


def command(function: Callable[..., Exit | None]) -> Callable[..., None]:
    """Spread the groups out for Typer, gather them again on the call, and report failures."""
    declared = inspect.signature(function).parameters
    groups = {
        name: marker
        for name, parameter in declared.items()
        for marker in get_args(parameter.annotation)
        if isinstance(marker, Group)
    }
    options = {
        option.name: option.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in declared.items()
        for option in (groups[name].options() if name in groups else [parameter])
    }

    @wraps(function, assigned=("__name__", "__doc__"))
    def call(**values: object) -> None:
        with reported():
            built = {
                name: group.build(
                    **{option.name: values[option.name] for option in group.options()}
                )
                for name, group in groups.items()
            }
            code = function(**{name: (values | built)[name] for name in declared})
        raise typer.Exit(code or Exit.DONE)

    call.__signature__ = inspect.Signature(list(options.values()))  # type: ignore[attr-defined]
    call.__annotations__ = {name: option.annotation for name, option in options.items()}
    return call
