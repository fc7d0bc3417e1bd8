"""The options that commands share."""

from dataclasses import dataclass
from typing import Annotated, Literal

from typer import Context, Option
from typer.models import OptionInfo

from btcwolf.cli.command import Group
from btcwolf.engine.settings import Settings
from btcwolf.engine.systems import DECOMPOSITIONS, MODELS, System, choose_systems
from btcwolf.prices.source import Source

DEFAULTS = Settings()


def option(panel: str, text: str, metavar: str | None = None, *names: str) -> OptionInfo:
    info: OptionInfo = Option(*names, help=text, metavar=metavar, rich_help_panel=panel)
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


DecompOption = Annotated[
    str, option("Study", f"Any of {', '.join(DECOMPOSITIONS)}, none; or all.", "LIST")
]
ModelOption = Annotated[str, option("Study", f"Any of {', '.join(MODELS)}; or all.", "LIST")]


def system_options(decomp: DecompOption = "vmd", model: ModelOption = "rgp") -> tuple[System, ...]:
    return choose_systems(decomp, model)


def study_options(
    ctx: Context,
    protocol: Annotated[
        str, option("Study", "causal; or, with look-ahead, whole or same-day.", "NAME")
    ] = DEFAULTS.protocol,
    test_size: Annotated[
        float | None, option("Study", "A share of the series (0.2) or a number of bars.", "SIZE")
    ] = None,
    test_start: Annotated[str | None, option("Study", "The first test date.", "DATE")] = None,
    wolves: Annotated[int, option("Study", "The size of the pack.", "N")] = DEFAULTS.wolves,
    iterations: Annotated[int, option("Study", "Moves of the pack.", "N")] = DEFAULTS.iterations,
    seed: Annotated[int, option("Study", "Fixes every random choice.", "N")] = DEFAULTS.seed,
    modes: Annotated[int, option("Study", "Components to find.", "N")] = DEFAULTS.modes,
    window: Annotated[int, option("Study", "Bars decomposed for a row.", "N")] = DEFAULTS.window,
    train_rows: Annotated[
        int, option("Study", "The most rows that a model learns from.", "N")
    ] = DEFAULTS.train_rows,
    search: Annotated[
        str, option("Study", "gwo, or random as a control.", "NAME")
    ] = DEFAULTS.search,
    backend: Annotated[
        str, option("Study", "fast, or reference for the stock libraries.", "NAME")
    ] = DEFAULTS.backend,
) -> Settings:
    if test_start is not None and origin(ctx, "test_size") != "COMMANDLINE":
        test_size = None  # a flag outranks the environment and the settings file
    return Settings(
        protocol=protocol.lower(),
        test_size=test_size,
        test_start=test_start,
        wolves=wolves,
        iterations=iterations,
        seed=seed,
        modes=modes,
        window=window,
        train_rows=train_rows,
        search=search.lower(),
        backend=backend.lower(),
    )


@dataclass(frozen=True)
class Effort:
    jobs: int | None
    fresh: bool


def effort_options(
    jobs: Annotated[int | None, option("Work", "Cores to use; all by default.", "N")] = None,
    fresh: Annotated[bool, option("Work", "Reuse no saved result.", "", "--fresh")] = False,
) -> Effort:
    return Effort(jobs, fresh)


SourceOptions = Annotated[Source, Group(source_options)]
SystemOptions = Annotated[tuple[System, ...], Group(system_options)]
StudyOptions = Annotated[Settings, Group(study_options)]
EveryProtocolOptions = Annotated[Settings, Group(study_options, without=("protocol",))]
EffortOptions = Annotated[Effort, Group(effort_options)]

Format = Literal["table", "json", "csv"]
FormatOption = Annotated[Format, option("Output", "table, json or csv.", "NAME")]
FeeOption = Annotated[float, option("Output", "Cost of a trade, in percent.", "PERCENT")]
