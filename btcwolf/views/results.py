"""A run in words and tables."""

from btcwolf.engine.models.space import Params, Value
from btcwolf.engine.scores import SIGNIFICANCE, Errors, Scores
from btcwolf.engine.systems import MODELS
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.wording import counted
from btcwolf.store.run import Run
from btcwolf.views import numbers
from btcwolf.views.look import Role
from btcwolf.views.table import Column, Row, Table

CONFIDENCE_SET_LEVEL = 0.1
LOOK_AHEAD = {
    "whole": "LOOK-AHEAD (whole): the decomposition saw future prices.",
    "same-day": "LOOK-AHEAD (same-day): the inputs add up to the very price that is forecast.",
}


def bars(series: PriceSeries, number: int) -> str:
    """366 days, or 366 bars where a bar has no one-word name."""
    return counted(number, "bar" if " " in series.unit else series.unit)


def percent(value: float, decimals: int = 2) -> str:
    """A figure that is already in percent."""
    return f"{value:.1e}%" if value > 1e7 else numbers.percent(value / 100, decimals)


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
    best, winners = run.ranking[0], [s for s in run.ranking if s.beats_naive]
    name, ratio = best.result.system.label, numbers.ratio(best.rmse_ratio)
    if run.settings.look_ahead and not best.rmse_ratio < 1:
        return f"Even with sight of the future, {name} errs {ratio} x as much as naive."
    if run.settings.look_ahead:
        return f"{name} reaches {ratio} x naive only by seeing the future: nobody can trade on it."
    alone = len(run.systems) == 1
    if winners:
        top = winners[0]
        margin = f"{top.result.system.label} errs {percent(100 - 100 * top.rmse_ratio, 1)} less"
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
    columns = [Column("System", left=True), Column("RMSE"), Column("MAE"), Column("MAPE")]
    columns += [Column("x naive"), Column("DM p"), Column("Cover", spare=1)]
    columns += [Column("Score", spare=2), Column("Hyperparameters", left=True, wraps=True)]
    rows = [Row(["Naive", *_errors(run.board.naive), numbers.ratio(1), "", "", "", ""], "naive")]
    for label, s, params in _ranked(run, roomy):
        tests = [numbers.ratio(s.rmse_ratio), numbers.p_value(s.dm_p)]
        band = [percent(s.coverage90, 0), numbers.error(s.interval_score)]
        cells = [*_errors(s.errors), *tests, *band, params]
        rows.append(Row([label, *cells], standing_role(run, s)))
    rows += [Row([system.label, "failed", *[""] * 7], "bad") for system in run.failures]
    key = {
        MODELS.get(r.system.model, r.system.model): ", ".join(r.params) for r in run.board.results
    }
    notes = [] if roomy else [" ".join(f"{model}: {names}." for model, names in key.items())]
    return Table(_titled("Errors", run), columns, rows, notes)


def comparison_table(run: Run) -> Table:
    board = run.board
    headers = ["Holm p", "MCS p", "Direction", "Dir. p", "Return", "Cover", "Score"]
    naive = ["Naive", "", numbers.p_value(board.naive_mcs_p), "", "", "", "", ""]
    rows = [Row(naive, "naive")]
    rows.append(Row(["Buy and hold", *[""] * 4, percent(board.buy_and_hold, 1), "", ""], "naive"))
    for label, s, _ in _ranked(run):
        cells = [numbers.p_value(s.holm_p), numbers.p_value(s.mcs_p), percent(s.direction, 1)]
        cells += [numbers.p_value(s.direction_p), percent(s.strategy_return, 1)]
        cells += [percent(s.coverage90, 1), numbers.error(s.interval_score)]
        rows.append(Row([label, *cells], standing_role(run, s)))
    notes = [
        "Holm p: against naive, corrected for the systems tried. "
        f"MCS p above {CONFIDENCE_SET_LEVEL}: cannot be told from the best. "
        f"Return: long or flat, after a fee of {run.fee:g}% a trade. "
        "Cover and Score: of the 90% interval; a lower score is better."
    ]
    columns = [Column("System", left=True), *map(Column, headers)]
    return Table(_titled("Comparison", run), columns, rows, notes)


def pairs_table(run: Run) -> Table:
    """Every system against every other, as one mark a pair so that 20 of them fit."""
    ranked = [standing.result for standing in run.ranking]
    rows = []
    for place, result in enumerate(ranked, 1):
        tests = [run.board.compare(result.forecast, rival.forecast) for rival in ranked]
        marks = ["." if t.p >= SIGNIFICANCE else "+" if t.statistic < 0 else "-" for t in tests]
        marks[place - 1] = " "
        rows.append(Row([f"{place:>2} {result.system.label}", "".join(f"{m:>3}" for m in marks)]))
    places = "".join(f"{place:>3}" for place in range(1, len(ranked) + 1))
    note = "+ the row is better than the column, - worse, . no clear difference (5%, uncorrected)."
    columns = [Column("System", left=True), Column(places, left=True)]
    return Table(_titled("Pairwise Diebold-Mariano tests", run), columns, rows, [note])


def _ranked(run: Run, roomy: bool = True) -> list[tuple[str, Scores, str]]:
    """The label, scores and hyperparameters of each system, and then of their combination."""
    rows: list[tuple[str, Scores, str]] = [
        (s.result.system.label, s, describe_params(s.result.params, named=roomy))
        for s in run.ranking
    ]
    return [*rows, ("Combined", run.combined, "as issued")] if run.combined else rows


def _titled(title: str, run: Run) -> str:
    return f"{title}, {protocol_label(run.settings.protocol)}"


def _errors(errors: Errors) -> list[str]:
    return [numbers.error(errors.rmse), numbers.error(errors.mae), percent(errors.mape, 3)]


def standing_role(run: Run, standing: Scores) -> Role | None:
    return "warning" if run.settings.look_ahead else "good" if standing.beats_naive else None
