"""`btcwolf tui`."""

from dataclasses import asdict
from typing import Annotated, Literal

import typer

from btcwolf.cli import options
from btcwolf.cli.config import preset_options
from btcwolf.cli.options import option
from btcwolf.engine.settings import DEFAULT_FEE
from btcwolf.errors import InputError

Theme = Literal["dark", "light"]


def tui(
    ctx: typer.Context,
    source: options.SourceOptions,
    settings: options.StudyOptions,
    execution: options.ExecutionOptions,
    decomp: options.DecompOption = "all",
    model: options.ModelOption = "all",
    space: options.SpaceOption = None,
    fee: options.FeeOption = str(DEFAULT_FEE),
    theme: Annotated[Theme, option("Output", "dark or light.", "NAME")] = "dark",
    ascii: Annotated[bool, option("Output", "Draw without braille.", "", "--ascii")] = False,
) -> None:
    """Open the interactive app.

    Options that are not given keep the values of your last visit. With a saved watchlist and no
    source, it opens on the list.

    \b
    Examples:
      btcwolf tui
      btcwolf tui --data prices.csv --decomp vmd,emd
      btcwolf tui --ticker ETH-USD --theme light
    """
    from btcwolf.tui.choices import KINDS, as_text, kind_of
    from btcwolf.tui.launch import launch

    options.system_options(decomp, model, space)  # a mistyped name is refused, as it is by `run`
    values = asdict(source) | asdict(settings) | {"jobs": execution.jobs}
    values |= {"decomp": decomp, "model": model, "fee": fee, "theme": theme}
    values["space"] = " ".join("".join(axis.split()) for axis in space or ())
    given = as_text({n: v for n, v in values.items() if options.origin(ctx, n) != "DEFAULT"})
    kind = kind_of(given)
    for name in given.keys() & asdict(source).keys() - {*KINDS[kind]}:
        raise InputError(f"--{name} does not go with a {kind} as the source.", name)
    if execution.fresh:
        given["saved"] = "fresh"
    raise typer.Exit(launch(given, preset_options(), ascii=ascii))
