"""`btcwolf decompose`."""

from typing import Annotated

from btcwolf.cli import options
from btcwolf.cli.command import Group
from btcwolf.cli.options import option
from btcwolf.engine.methods import DECOMPOSITIONS
from btcwolf.engine.settings import OPTIONS, Settings

_UNUSED = tuple(OPTIONS.keys() - {"modes", "window", "backend"})


def decompose(
    source: options.SourceOptions,
    settings: Annotated[Settings, Group(options.study_options, without=_UNUSED)],
    method: Annotated[
        str,
        option(
            "Study", f"One of {', '.join(DECOMPOSITIONS)}, or FILE.py:NAME.", "NAME", "--decomp"
        ),
    ] = "vmd",
    causal: Annotated[
        bool, option("Study", "Show what was knowable on each day.", "", "--causal")
    ] = False,
    format: options.FormatOption = "table",
) -> None:
    """Plot a price's modes, or print them.

    \b
    Examples:
      btcwolf decompose --decomp emd --modes 6
      btcwolf decompose --data prices.csv --causal --format csv
    """
    from btcwolf.cli.output import Page, emit, introduce, say
    from btcwolf.cli.progress import COMPILING
    from btcwolf.cli.streams import results_only
    from btcwolf.jobs.decompose import decompose_series
    from btcwolf.jobs.methods import choose_decomposition
    from btcwolf.prices.load import load
    from btcwolf.views import plots
    from btcwolf.views.records import to_json
    from btcwolf.views.results import describe_source
    from btcwolf.views.series import describe_modes, modes_csv, modes_record

    chosen = choose_decomposition(method)
    series = load(source)
    introduce(series, named=format == "table")
    with results_only():
        modes = decompose_series(
            series, chosen, settings, causal=causal, compiling=lambda: say(COMPILING, "muted")
        )
    if format == "table":
        page = Page()
        page.line(describe_source(series))
        page.chart(plots.stacked_modes(series, modes).chart(page.skin))
        page.line(describe_modes(chosen, causal), "muted")
    elif format == "json":
        emit(
            to_json({"decomp": chosen.name, "look_ahead": not causal} | modes_record(series, modes))
        )
    else:
        say(describe_modes(chosen, causal), "muted")
        emit(modes_csv(series, modes))
