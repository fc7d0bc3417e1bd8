"""Commands whose parameters may be whole groups of options, each declared once."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import get_args

import typer

from btcwolf.cli.exits import Exit, reported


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
