"""`btcwolf paper`."""

from typing import Annotated, Literal

from btcwolf.cli import options
from btcwolf.cli.exits import Exit

NOT_YAHOO = "These closes are Coin Metrics', not Yahoo's, so even the naive error differs a little."

FormatOption = Annotated[
    Literal["table", "json", "csv", "latex"],
    options.option("Output", "table, json, csv or latex.", "NAME"),
]


def paper(
    source: options.SourceOptions,
    settings: options.PaperOptions,
    execution: options.ExecutionOptions,
    format: FormatOption = "table",
) -> Exit:
    """The paper's tables: published, reproduced, whole and causal.

    It runs all 20 systems under each protocol, by default from 2018-03-27 to 2023-03-27.

    \b
    Examples:
      btcwolf paper
      btcwolf paper --ticker BTC-USD --format json
      btcwolf paper --format latex > tables.tex
    """
    from btcwolf.cli.output import Page, emit, introduce, say
    from btcwolf.cli.progress import working
    from btcwolf.cli.show import conclude
    from btcwolf.jobs.paper import reproduce
    from btcwolf.views import paper as views
    from btcwolf.views import records, results
    from btcwolf.views.verdict import verdict

    with working(execution) as watched:
        runs = reproduce(source, settings, watched)
    causal = runs["causal"]
    introduce(causal.series, named=format == "table")
    on_sample = source.data is None and source.ticker is None
    if format == "table":
        page = Page()
        page.line(results.describe_source(causal.series))
        page.line(results.describe_test(causal))
        if on_sample:
            page.line(NOT_YAHOO, "warning")
        page.line()
        for table in views.paper_tables(runs):
            page.table(table)
        for sentence in views.READING:
            page.line(sentence, "muted")
        page.line(verdict(causal), bold=True)
        return conclude(runs.values())
    if on_sample:
        say(NOT_YAHOO, "warning")
    if format == "json":
        emit(records.to_json({name: records.run_record(run) for name, run in runs.items()}))
    elif format == "latex":
        emit(views.paper_latex(runs, [NOT_YAHOO] * on_sample))
    else:
        emit(records.runs_csv(runs.values()))
    return conclude(runs.values())
