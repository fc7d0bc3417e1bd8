"""A run in words and tables."""

from btcwolf.engine.evaluate.scores import SIGNIFICANCE
from btcwolf.engine.search.spaces import Params, Value
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.wording import counted
from btcwolf.runs import Run
from btcwolf.views import numbers, scores
from btcwolf.views.table import Column, Row, Table

CONFIDENCE_SET_LEVEL = 0.1
_SYSTEM = Column("System", left=True)
LOOK_AHEAD = {
    "whole": "LOOK-AHEAD (whole): the decomposition saw future prices.",
    "same-day": "LOOK-AHEAD (same-day): the inputs add up to the very price that is forecast.",
}


def bars(series: PriceSeries, number: int) -> str:
    """366 days, or 366 bars where a bar has no one-word name."""
    return counted(number, "bar" if " " in series.unit else series.unit)


def describe_source(series: PriceSeries) -> str:
    first, last = series.iso(series.bars.times[[0, -1]])
    return f"{series.name}: {bars(series, len(series.bars))}, {first} to {last}"


def describe_test(run: Run) -> str:
    first, last = run.series.iso(run.test_times[[0, -1]])
    return f"Test: {bars(run.series, len(run.test_times))}, {first} to {last}"


def protocol_label(protocol: str) -> str:
    return f"{protocol} (look-ahead)" if protocol in LOOK_AHEAD else protocol


def describe_params(params: Params, *, named: bool = True) -> str:
    def short(value: Value) -> str:
        return value if isinstance(value, str) else f"{value:g}"

    if named:
        return " ".join(f"{name}={short(value)}" for name, value in params.items())
    return " ".join(map(short, params.values()))


def verdict(run: Run) -> str:
    """One sentence on whether anything was gained over the naive forecast."""
    if not run.results:
        return "No system has finished."
    best, winners = run.board.scores[run.ranking[0]], run.winners
    name, ratio = run.ranking[0].label, numbers.ratio(best.rmse_ratio)
    if run.settings.look_ahead and not best.rmse_ratio < 1:
        return f"Even with sight of the future, {name} errs {ratio} x as much as naive."
    if run.settings.look_ahead:
        return f"{name} reaches {ratio} x naive only by seeing the future: nobody can trade on it."
    alone = len(run.systems) == 1
    if winners:
        top = winners[0]
        margin = f"{top.label} errs {numbers.percent(1 - run.ratio(top), 1)} less"
        who = "This system beats" if alone else f"{len(winners)} of {len(run.systems)} systems beat"
        return f"{who} the naive forecast by more than luck explains: {margin}."
    if not alone:
        return (
            f"No system beats the naive forecast by more than luck explains; "
            f"the best is {name}, at {ratio} x its error."
        )
    if best.rmse_ratio > 1 and best.dm_p < SIGNIFICANCE:
        return f"{name} is worse than the naive forecast (no change), at {ratio} x its error."
    return f"{name} ties with the naive forecast (no change), at {ratio} x its error."


def results_table(run: Run, *, roomy: bool = True) -> Table:
    """Without room, hyperparameters lose their names to a key below the table."""
    figures = (*scores.error_figures(run), *scores.BAND)
    columns = [Column(figure.header, spare=figure.spare) for figure in figures]
    columns = [_SYSTEM, *columns, Column("Hyperparameters", left=True, wraps=True)]
    rows = []
    for line in scores.lines(run):
        params = run.results[line.system].params if line.system else {}
        cells = [*map(line.cell, figures), describe_params(params, named=roomy)]
        rows.append(Row([line.label, *cells], line.role))
    rows += [Row([s.label, "failed", *[""] * len(figures)], "bad") for s in run.failures]
    key = {s.model.label: ", ".join(run.results[s].params) for s in run.board.systems}
    notes = [] if roomy else [" ".join(f"{model}: {names}." for model, names in key.items())]
    return Table(_titled("Errors", run), columns, rows, notes)


def comparison_table(run: Run) -> Table:
    figures = (*scores.comparison_figures(run), *scores.BAND)
    rows = [Row([line.label, *map(line.cell, figures)], line.role) for line in scores.lines(run)]
    held = [f.write(run.board.buy_and_hold) if f.key == "strategy_return" else "" for f in figures]
    rows.insert(1, Row(["Buy and hold", *held], "naive"))
    notes = [
        "Holm p: against naive, corrected for the systems tried. "
        f"MCS p above {CONFIDENCE_SET_LEVEL}: cannot be told from the best. "
        f"Return: long or flat, after a fee of {run.fee:g}% a trade. "
        "Cover and Score: of the 90% interval; a lower score is better."
    ]
    columns = [_SYSTEM, *(Column(figure.header) for figure in figures)]
    return Table(_titled("Comparison", run), columns, rows, notes)


def pairs_table(run: Run) -> Table:
    """Every system against every other, as one mark a pair so that 20 of them fit."""
    ranked = [run.results[system] for system in run.ranking]
    rows = []
    for place, result in enumerate(ranked, 1):
        tests = [run.board.compare(result.forecasts, rival.forecasts) for rival in ranked]
        marks = ["." if t.p >= SIGNIFICANCE else "+" if t.statistic < 0 else "-" for t in tests]
        marks[place - 1] = " "
        rows.append(Row([f"{place:>2} {result.system.label}", "".join(f"{m:>3}" for m in marks)]))
    places = "".join(f"{place:>3}" for place in range(1, len(ranked) + 1))
    note = "+ the row is better than the column, - worse, . no clear difference (5%, uncorrected)."
    columns = [_SYSTEM, Column(places, left=True)]
    return Table(_titled("Pairwise Diebold-Mariano tests", run), columns, rows, [note])


def _titled(title: str, run: Run) -> str:
    return f"{title}, {protocol_label(run.settings.protocol)}"
