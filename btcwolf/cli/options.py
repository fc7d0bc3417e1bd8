"""The options that commands share."""

from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Context
from typer.models import OptionInfo

from btcwolf.cli.command import Group
from btcwolf.cli.streams import results_only
from btcwolf.engine.methods import DECOMPOSITIONS, MODELS, System
from btcwolf.engine.settings import OPTIONS, Option, Settings
from btcwolf.errors import flag
from btcwolf.jobs.execution import Execution
from btcwolf.prices.source import Source


def option(panel: str, text: str, metavar: str | None = None, *names: str) -> OptionInfo:
    info: OptionInfo = typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel)
    return info


def origin(ctx: Context, name: str) -> str:
    """COMMANDLINE, DEFAULT_MAP (the environment or the settings file) or DEFAULT."""
    found = ctx.get_parameter_source(name)
    return found.name if found else "DEFAULT"


def source_options(
    data: Annotated[str | None, option("Source", "A price file, or - for stdin.", "FILE")] = None,
    ticker: Annotated[str | None, option("Source", "A Yahoo symbol: BTC-USD.", "SYMBOL")] = None,
    column: Annotated[str | None, option("Source", "The column of prices.", "NAME")] = None,
    symbol: Annotated[str | None, option("Source", "One asset in a file of many.", "NAME")] = None,
    start: Annotated[str | None, option("Source", "The first date, inclusive.", "DATE")] = None,
    end: Annotated[str | None, option("Source", "The last date, inclusive.", "DATE")] = None,
    sheet: Annotated[str | None, option("Source", "One sheet of a workbook.", "NAME")] = None,
    exchange: Annotated[str | None, option("Source", "A file's market: XNYS.", "CODE")] = None,
) -> Source:
    return Source(data, ticker, column, symbol, start, end, sheet, exchange)


_OWN = "or yours, as FILE.py:NAME"
DecompOption = Annotated[
    str, option("Study", f"Any of {', '.join(DECOMPOSITIONS)}, none; all; {_OWN}.", "LIST")
]
ModelOption = Annotated[str, option("Study", f"Any of {', '.join(MODELS)}; all; {_OWN}.", "LIST")]
SpaceOption = Annotated[
    list[str] | None,
    option("Study", "Search your model's alpha=0.01:100 or kernel=rbf,linear; repeatable.", "AXIS"),
]


def system_options(
    decomp: DecompOption = "vmd", model: ModelOption = "rgp", space: SpaceOption = None
) -> tuple[System, ...]:
    from btcwolf.jobs.methods import choose_systems, load_plugins

    with results_only():
        return load_plugins(choose_systems(decomp, model, space))


def study_options(ctx: Context, **given: str | None) -> Settings:
    if given.get("test_start") and origin(ctx, "test_size") != "COMMANDLINE":
        given["test_size"] = None  # a flag outranks the environment and the settings file
    return Settings.of(given)


def _study_option(name: str, declared: Option) -> Parameter:
    """As text, so that a mistake gets the same words as in the app."""
    takes = declared.takes
    if takes == "FLAG":
        switch = option("Study", declared.help, "", f"{flag(name)}/{flag('no_' + name)}")
        switch.show_default = False
        return Parameter(
            name, Parameter.KEYWORD_ONLY, default=False, annotation=Annotated[bool, switch]
        )
    metavar = takes if isinstance(takes, str) else "N" if isinstance(takes, range) else "NAME"
    default, kind = getattr(Settings, name), Annotated[str, option("Study", declared.help, metavar)]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)


study_options.__signature__ = Signature(  # type: ignore[attr-defined]
    [
        Parameter("ctx", Parameter.KEYWORD_ONLY, annotation=Context),
        *(_study_option(name, declared) for name, declared in OPTIONS.items()),
    ]
)


def execution_options(
    jobs: Annotated[int | None, option("Work", "Cores to use; all by default.", "N")] = None,
    fresh: Annotated[bool, option("Work", "Reuse no saved result.", "", "--fresh")] = False,
) -> Execution:
    return Execution(jobs=jobs, fresh=fresh)


SourceOptions = Annotated[Source, Group(source_options)]
SharedSourceOptions = Annotated[Source, Group(source_options, without=("data", "ticker"))]
Many = list[str] | None
FilesOption = Annotated[Many, option("Source", "A price file; repeat it for more.", "FILE")]
TickersOption = Annotated[Many, option("Source", "A Yahoo symbol; likewise.", "SYMBOL")]
SystemOptions = Annotated[tuple[System, ...], Group(system_options)]
StudyOptions = Annotated[Settings, Group(study_options)]
EveryProtocolOptions = Annotated[Settings, Group(study_options, without=("protocol",))]
NextPriceOptions = Annotated[Settings, Group(study_options, without=("target", "horizon"))]
PaperOptions = Annotated[
    Settings, Group(study_options, without=("target", "horizon", "protocol", "per_mode"))
]
ExecutionOptions = Annotated[Execution, Group(execution_options)]

Format = Literal["table", "json", "csv"]
FormatOption = Annotated[Format, option("Output", "table, json or csv.", "NAME")]
FeeOption = Annotated[str, option("Output", "Cost of a trade, in percent.", "PERCENT")]
CompareOption = Annotated[
    bool, option("Output", "Add tests between systems, direction and returns.", "", "--compare")
]
PlotOption = Annotated[bool, option("Output", "Draw forecasts and convergence.", "", "--plot")]
PredictionsOption = Annotated[
    Path | None, option("Output", "Write every test forecast as CSV.", "FILE")
]
