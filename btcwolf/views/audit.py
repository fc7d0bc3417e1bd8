"""An audit as data, words and tables."""

from btcwolf.engine.leaks.report import ColumnReach
from btcwolf.engine.settings import CAUSAL, PROTOCOLS
from btcwolf.jobs.audit import Audit
from btcwolf.runs import Run
from btcwolf.views import numbers
from btcwolf.views.code_audit import leak_record, reach_text, shift_text
from btcwolf.views.records import Record, protocol_fields, run_record, system_names
from btcwolf.views.results import protocol_label
from btcwolf.views.scores import benchmark, measure
from btcwolf.views.table import Column, Row, Table

LEAKY = [protocol for protocol in PROTOCOLS if protocol != CAUSAL]
AUDIT_FIELDS = (
    *("decomp", "model", "protocol", "look_ahead", "rmse_ratio", "look_ahead_share"),
    *("random_walk_ratio", "features", "features_moved", "reach", "at_least"),
    *("target", "horizon", "qlike_ratio"),
)


def audit_record(audit: Audit) -> Record:
    return {
        "data": audit.runs[CAUSAL].series.describe(),
        "systems": audit_rows(audit),
        "runs": {protocol: run_record(run) for protocol, run in audit.runs.items()},
        "random_walk": {protocol: run_record(run) for protocol, run in audit.random_walk.items()},
        "probes": [
            {"decomp": decomp.name, "protocol": protocol} | leak_record(report)
            for (decomp, protocol), report in audit.probes.items()
        ],
    }


def audit_rows(audit: Audit) -> list[Record]:
    rows: list[Record] = []
    for system in audit.runs[CAUSAL].systems:
        for protocol, run in audit.runs.items():
            if (scores := run.board.scores.get(system)) is None:
                continue
            columns = audit.probes[system.decomp, protocol].columns
            rows.append(
                {
                    **system_names(system),
                    **protocol_fields(run),
                    "rmse_ratio": scores.rmse_ratio,
                    "qlike_ratio": scores.qlike_ratio,
                    "look_ahead_share": audit.look_ahead_share(system, protocol),
                    "random_walk_ratio": audit.random_walk[protocol].ratio(system),
                    "features": len(columns),
                    "features_moved": sum(column.reach > 0 for column in columns),
                    "reach": _farthest(columns).reach,
                    "at_least": _farthest(columns).at_least,
                }
            )
    return rows


def protocols_table(audit: Audit) -> Table:
    causal = audit.runs[CAUSAL]
    table = _ratios(f"{measure(causal)} as a multiple of {benchmark(causal)}'s", audit.runs)
    shares = [Column(f"Gain from\n{protocol}") for protocol in LEAKY]
    rows = [
        Row([*row.cells, *(numbers.percent(audit.look_ahead_share(system, p), 0) for p in LEAKY)])
        for row, system in zip(table.rows, audit.runs[CAUSAL].systems, strict=True)
    ]
    note = "Gain from: the share of the apparent gain that comes from look-ahead."
    return Table(table.title, [*table.columns, *shares], rows, [note])


def random_walk_table(audit: Audit) -> Table:
    return _ratios("The same on a random walk, where any skill is false", audit.random_walk)


def probes_table(audit: Audit) -> Table:
    columns = [Column("Modes", left=True), Column("Protocol", left=True), Column("Moved")]
    columns += [Column("Sees ahead"), Column("Most moved", left=True), Column("By", spare=1)]
    rows = []
    for (decomp, protocol), report in audit.probes.items():
        moved = [column for column in report.columns if column.reach]
        cells = [decomp.label, protocol_label(protocol)]
        cells += [f"{len(moved)} of {len(report.columns)}", reach_text(_farthest(report.columns))]
        worst = max(moved, key=lambda column: column.shift, default=None)
        cells += [worst.name, shift_text(worst)] if worst else ["", ""]
        rows.append(Row(cells, "warning" if moved else "good"))
    return Table("The proof: past features that moved when the future was changed", columns, rows)


def audit_verdict(audit: Audit) -> str:
    causal, whole = audit.runs[CAUSAL], audit.runs["whole"]
    if not whole.results:
        return "No system has finished."
    system = whole.ranking[0]
    real, apparent = (numbers.ratio(run.ratio(system)) for run in (causal, whole))
    if not whole.ratio(system) < min(1, causal.ratio(system)):
        return f"{system.label} gains nothing from the whole series: {apparent} against {real}."
    share = numbers.percent(audit.look_ahead_share(system, "whole"), 0)
    return (
        f"{system.label} errs {apparent} x {benchmark(causal)} when the whole series is decomposed "
        f"and {real} x without the future: {share} of its apparent gain is look-ahead."
    )


def _ratios(title: str, runs: dict[str, Run]) -> Table:
    headers = [protocol_label(protocol).replace(" ", "\n") for protocol in runs]
    rows = [
        Row([system.label, *(numbers.ratio(run.ratio(system)) for run in runs.values())])
        for system in runs[CAUSAL].systems
    ]
    return Table(title, [Column("System", left=True), *map(Column, headers)], rows)


def _farthest(columns: tuple[ColumnReach, ...]) -> ColumnReach:
    return max(columns, key=lambda column: (column.reach, column.at_least))
