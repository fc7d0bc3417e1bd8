"""Many runs at a glance: the saved ones, and a batch's."""

from collections.abc import Sequence
from datetime import datetime

from btcwolf.engine.settings import PRICE
from btcwolf.errors import BtcwolfError, flag
from btcwolf.jobs.batch import Placing
from btcwolf.prices.wording import counted
from btcwolf.runs import Run
from btcwolf.store.listing import RunSummary
from btcwolf.views import numbers
from btcwolf.views.records import Record, run_record, system_names
from btcwolf.views.results import describe_aim, protocol_label
from btcwolf.views.scores import benchmark, is_volatility
from btcwolf.views.table import Column, Row, Table


def saved_runs_table(summaries: Sequence[RunSummary]) -> Table:
    columns = [
        Column("Run"),
        Column("Started", left=True, spare=1),
        Column("Source", left=True, wraps=True),
    ]
    columns += [Column("Prices to", left=True, spare=2), Column("Protocol", left=True)]
    aims = any(run.target != PRICE or run.horizon > 1 for run in summaries)
    columns += [Column("Forecast", left=True, wraps=True)] * aims
    columns += [Column("Systems"), Column("Best"), Column("Status", left=True)]
    rows = [
        Row(
            [
                str(run.id),
                f"{datetime.fromisoformat(run.started).astimezone():%Y-%m-%d %H:%M}",
                run.name,
                run.last[:10],
                run.protocol + "*" * run.look_ahead,
                *[describe_aim(run.target, run.horizon, counted(run.horizon, "bar"))] * aims,
                f"{run.finished}/{run.systems}",
                numbers.ratio(run.best_ratio),
                run.status,
            ],
            "warning" if run.look_ahead else None,
        )
        for run in summaries
    ]
    marked = any(run.look_ahead for run in summaries)
    return Table("", columns, rows, ["* look-ahead"] * marked)


def batch_record(
    runs: Sequence[Run],
    placings: Sequence[Placing],
    problems: Sequence[tuple[str, BtcwolfError]],
) -> Record:
    summary = [system_names(placing.system) | vars(placing) for placing in placings]
    return {
        "runs": [run_record(run) for run in runs],
        "summary": [{key: row[key] for key in row if key != "system"} for row in summary],
        "errors": [{"source": name, "error": error.worded(flag)} for name, error in problems],
    }


def batch_runs_table(runs: Sequence[Run]) -> Table:
    columns = [
        Column("Run"),
        Column("Source", left=True, wraps=True),
        Column("Seed"),
        Column("Tested", spare=1),
    ]
    columns += [Column("Best system", left=True), Column(f"x {benchmark(runs[0])}"), Column("Wins")]
    rows = []
    for run in runs:
        best = [(s.label, numbers.ratio(run.ratio(s))) for s in run.ranking[:1]]
        cells = [str(run.id or ""), run.series.name, str(run.settings.seed)]
        cells += [f"{len(run.test_times):,}", *(best[0] if best else ("failed", ""))]
        rows.append(Row([*cells, str(len(run.winners))]))
    return Table(f"Runs, {protocol_label(runs[0].settings.protocol)}", columns, rows)


def placings_table(placings: Sequence[Placing], run: Run) -> Table:
    headers = ("Mean rank", f"Mean x {benchmark(run)}", "Worst", "Seed spread", "Wins")
    rows = []
    for p in placings:
        ratios = map(numbers.ratio, (p.mean_ratio, p.worst_ratio, p.seed_spread))
        rows.append(Row([p.system.label, f"{p.mean_rank:.1f}", *ratios, f"{p.wins}/{p.runs}"]))
    note = f"Wins: runs that beat {_rival(run)}. Seed spread: the ratio's deviation over seeds."
    columns = [Column("System", left=True), *map(Column, headers)]
    return Table(
        f"Systems across series, {protocol_label(run.settings.protocol)}", columns, rows, [note]
    )


def batch_verdict(runs: Sequence[Run]) -> str:
    tried = counted(sum(len(run.systems) for run in runs), "backtest")
    wins = sum(len(run.winners) for run in runs)
    how = (
        "by seeing the future" if runs[0].settings.look_ahead else "once that number is allowed for"
    )
    return f"Of {tried}, {wins or 'none'} beat {_rival(runs[0])} {how}."


def _rival(run: Run) -> str:
    return "the strongest baseline" if is_volatility(run) else "the naive forecast"
