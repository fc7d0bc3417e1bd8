"""A run in words and tables."""

from btcwolf.engine.evaluate.scores import SIGNIFICANCE
from btcwolf.engine.methods import System
from btcwolf.engine.search.spaces import Params, Value
from btcwolf.engine.settings import PRICE
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.wording import counted
from btcwolf.runs import Run
from btcwolf.views import scores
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
    aim = describe_aim(
        run.settings.target, run.settings.horizon, bars(run.series, run.settings.horizon)
    )
    test = f"Test: {bars(run.series, len(run.test_times))}, {first} to {last}"
    return "; ".join(filter(None, (test, aim, "a model for each mode" * run.settings.per_mode)))


def describe_aim(target: str, horizon: int, span: str) -> str:
    """Nothing for the next price, which goes without saying."""
    if target == PRICE:
        return f"{span} ahead" if horizon > 1 else ""
    return f"{target} over {span}"


def protocol_label(protocol: str) -> str:
    return f"{protocol} (look-ahead)" if protocol in LOOK_AHEAD else protocol


def describe_params(params: Params, *, named: bool = True) -> str:
    return " ".join(f"{name}=" * named + describe_value(v) for name, v in params.items())


def describe_result(run: Run, system: System, *, named: bool = True) -> str:
    """Its hyperparameters or, if it came from outside, what is wrong with it."""
    findings = ", ".join(finding.name for finding in run.findings.get(system, ()))
    return findings or describe_params(run.results[system].params, named=named)


def describe_value(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def results_table(run: Run, *, roomy: bool = True) -> Table:
    """Without room, hyperparameters lose their names to a key below the table."""
    figures = (*scores.error_figures(run), *scores.BAND)
    columns = [Column(figure.header, spare=figure.spare) for figure in figures]
    last = "Findings" if run.outside else "Hyperparameters"
    columns = [_SYSTEM, *columns, Column(last, left=True, wraps=True)]
    rows = []
    for line in scores.lines(run):
        remark = describe_result(run, line.system, named=roomy) if line.system else ""
        rows.append(Row([line.label, *map(line.cell, figures), remark], line.role))
    rows += [Row([s.label, "failed", *[""] * len(figures)], "bad") for s in run.failures]
    key = {s.model.label: ", ".join(run.results[s].params) for s in run.board.systems}
    legend = " ".join(f"{model}: {names}." for model, names in key.items() if names)
    notes = [legend] if legend and not roomy else []
    for system in run.ranking:
        held = run.board.coverages(run.board.systems[system]).items()
        if others := [f"{level:g}% held {share:.1f}%" for level, share in held if level != 90]:
            notes.append(f"Intervals of {system.label}: {', '.join(others)} of the outcomes.")
    return Table(titled("Errors", run), columns, rows, notes)


def comparison_table(run: Run) -> Table:
    figures = (*scores.comparison_figures(run), *scores.BAND)
    rows = [Row([line.label, *map(line.cell, figures)], line.role) for line in scores.lines(run)]
    keys = [figure.key for figure in figures]
    meanings = {
        "holm_p": "Holm p: against naive, corrected for the systems tried.",
        "baseline_p": "Base p: the same against the strongest baseline.",
        "mcs_p": f"MCS p above {CONFIDENCE_SET_LEVEL}: cannot be told from the best.",
        "coverage90": "Cover and Score: of the 90% interval; a lower score is better.",
    }
    notes = [" ".join(meanings[key] for key in keys if key in meanings)]
    columns = [_SYSTEM, *(Column(figure.header, spare=figure.spare) for figure in figures)]
    return Table(titled("Comparison", run), columns, rows, notes)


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
    return Table(titled("Pairwise Diebold-Mariano tests", run), columns, rows, [note])


def titled(title: str, run: Run) -> str:
    unknown = run.outside and not run.settings.look_ahead  # nobody has vouched for it
    return title if unknown else f"{title}, {protocol_label(run.settings.protocol)}"
