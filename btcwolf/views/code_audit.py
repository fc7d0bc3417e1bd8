"""The audit of a user's function as data, words and a table."""

from dataclasses import asdict

from btcwolf.engine.leaks.report import Cause, ColumnReach, LeakReport
from btcwolf.prices.wording import counted
from btcwolf.views import numbers
from btcwolf.views.records import Record
from btcwolf.views.table import Column, Row, Table

COLUMN_FIELDS = ("name", "leaks", "reach", "at_least", "shift", "deterministic", "cause")
CAUSES: dict[Cause, str] = {
    "own-date": "an input from the day that is forecast, or forecasts indexed by the date on which "
    "they were made",
    "next-bars": "a centred window or filter, a negative shift, a backfill, or a decomposition of "
    "the whole series",
    "whole-series": "a scaler, decomposition or model fitted on the whole series, or on shuffled "
    "rows of it",
    "in-sample": "fitted values for the training rows, returned as if they were forecasts",
    "shuffled": "a shuffled split, as the dates forecast are scattered among the training rows",
    "row-choice": "rows dropped by a rule that looks at later prices, such as a filter of outliers",
}


def code_record(report: LeakReport) -> Record:
    summary = {"kind": report.kind, "calls": report.calls, "verdict": leak_verdict(report)}
    return leak_record(report) | summary


def leak_record(report: LeakReport) -> Record:
    return {
        "leaks": report.leaks,
        "deterministic": report.deterministic,
        "notes": report.notes,
        "columns": column_rows(report),
    }


def column_rows(report: LeakReport) -> list[Record]:
    return [asdict(column) | {"leaks": column.reach > 0} for column in report.columns]


def leak_table(report: LeakReport) -> Table:
    columns = [Column("Column", left=True, wraps=True), Column("Verdict", left=True)]
    columns += [Column("Sees ahead"), Column("Past moved by")]
    rows = []
    for column in report.columns:
        if column.reach:
            rows.append(Row([column.name, "LEAKS", reach_text(column), shift_text(column)], "bad"))
        elif column.deterministic:
            rows.append(Row([column.name, "causal", "", ""]))
        else:
            rows.append(Row([column.name, "not deterministic", "", ""], "warning"))
    return Table("", columns, rows, report.notes)


def leak_verdict(report: LeakReport) -> str:
    leaking = [column for column in report.columns if column.reach]
    if leaking:
        worst = max(leaking, key=lambda column: (column.cause != "row-choice", column.reach))
        found = f"Look-ahead found in {len(leaking)} of {counted(len(report.columns), 'column')}."
        cause = f" Likely cause: {CAUSES[worst.cause]}." if worst.cause else ""
        return f"{found} {_what_moved(report, worst)}{cause}"
    if not report.deterministic:
        return "The function is not deterministic, so it cannot be cleared: seed its randomness."
    if report.kind == "forecaster":
        return "No look-ahead found: no forecast moved when prices from its own date on changed."
    return "No look-ahead found: changing the future moved no past value."


def _what_moved(report: LeakReport, column: ColumnReach) -> str:
    forecasts = report.kind == "forecaster"
    where = f" in column {column.name}" if len(report.columns) > 1 else ""
    what = f"{'Forecasts' if forecasts else 'Values'}{where} moved"
    if column.cause == "row-choice":
        what = "Rows came or went"
    bars = column.reach - forecasts
    if not bars:
        return f"{what} when the prices of their own date changed."
    later = f"up to {counted(bars, 'bar')}" if bars > 1 else "one bar"
    return f"{what} when prices changed {later} later."


def reach_text(column: ColumnReach) -> str:
    if column.at_least:
        return f"{column.reach:,}+ bars"
    return counted(column.reach, "bar") if column.reach else "nothing"


def shift_text(column: ColumnReach) -> str:
    if not column.shift > 0:
        return numbers.MISSING
    return f"{column.shift:,.0f} sd" if column.shift >= 10 else f"{column.shift:.2g} sd"
