"""The table of commands."""

from typing import Annotated

import typer

from btcwolf import __version__
from btcwolf.cli import audit, batch, data, decompose, forecast, paper, run, runs, score, tui, watch
from btcwolf.cli.command import PlainGroup, StrictCommand, command
from btcwolf.cli.config import preset_options
from btcwolf.cli.exits import reported
from btcwolf.engine.settings import OPTIONS

app = typer.Typer(
    cls=PlainGroup,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
saved = typer.Typer(
    cls=PlainGroup, no_args_is_help=True, help="Look at saved runs, or delete them."
)

for function in (
    tui.tui,
    run.run,
    score.score,
    forecast.forecast,
    forecast.track,
    watch.watch,
    decompose.decompose,
    paper.paper,
    audit.audit,
    data.data,
    batch.batch,
):
    app.command(cls=StrictCommand)(command(function))
for name, action in runs.COMMANDS.items():
    saved.command(name, cls=StrictCommand)(command(action))
app.add_typer(saved, name="runs")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"btcwolf {__version__}")
        raise typer.Exit


@app.callback()
def btcwolf(
    ctx: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", metavar="", callback=_print_version, help="Show the version."),
    ] = False,
) -> None:
    """Test price forecasts without look-ahead, and see how far a price may move.

    \b
    Examples:
      btcwolf tui
      btcwolf run --decomp all --model all
      btcwolf forecast --ticker BTC-USD
    """
    with reported():
        presets = preset_options()
    if ctx.invoked_subcommand == "score":  # there they state facts about a file
        presets = {name: text for name, text in presets.items() if name not in OPTIONS}
    nested = dict.fromkeys(runs.COMMANDS, presets)
    ctx.default_map = {ctx.invoked_subcommand or "": presets} | {"runs": nested}
