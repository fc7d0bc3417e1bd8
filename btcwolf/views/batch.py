"""A batch in words, tables and plain data."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields

from btcwolf.engine.methods import System
from btcwolf.errors import flag
from btcwolf.jobs.batch import Batch
from btcwolf.jobs.placings import Forecaster, Placing, placings
from btcwolf.prices.wording import counted
from btcwolf.runs import Run
from btcwolf.views import numbers, records, scores
from btcwolf.views.records import Record
from btcwolf.views.results import LOOK_AHEAD, describe_aim, titled
from btcwolf.views.table import Column, Row, Table

RUN_FIELDS = "id", "period", "test_first", "test_last"  # after those of a single run
PLACING_FIELDS = *System._fields, *(field.name for field in fields(Placing))

Placed = Mapping[Forecaster, Placing]


def label_of(who: Forecaster) -> str:
    return who.label if isinstance(who, System) else scores.LABELS.get(who, who)


def asset_names(batch: Batch) -> list[str]:
    """Files of one name are told apart by their paths."""
    uses = Counter(asset.series.name for asset in batch.assets)
    return [
        asset.source.data
        if asset.source.data and uses[asset.series.name] > 1
        else asset.series.name
        for asset in batch.assets
    ]


def tested_dates(run: Run) -> list[str]:
    return run.series.iso(run.test_times[[0, -1]])


def batch_record(batch: Batch) -> Record:
    numbered = (each for asset in batch.assets for each in asset.numbered)
    return {
        "runs": [records.run_record(run) | {"period": period} for period, run in numbered],
        "summary": placing_rows(placings(batch.runs, systems_only=True)),
        "standings": placing_rows(placings(batch.runs)),
        "errors": [{"source": name, "error": error.worded(flag)} for name, error in batch.problems],
    }


def placing_rows(placed: Placed) -> list[Record]:
    """One that is no system has its name as its model, as in a run's CSV."""
    return [
        (records.system_names(who) if isinstance(who, System) else {"decomp": None, "model": who})
        | vars(placing)
        for who, placing in placed.items()
    ]


def batch_csv(batch: Batch) -> str:
    rows = []
    for name, asset in zip(asset_names(batch), batch.assets, strict=True):
        for period, run in asset.numbered:
            own = dict(zip(RUN_FIELDS, (run.id, period, *tested_dates(run)), strict=True))
            rows += [row | own | {"name": name} for row in records.system_rows(run)]
    return records.to_csv(rows, [*records.SYSTEM_FIELDS, *RUN_FIELDS])


def runs_table(batch: Batch) -> Table:
    first, dated = batch.runs[0], len(batch.assets[0].periods) > 1
    columns = [Column("Run"), Column("Source", left=True, wraps=True)]
    columns += [Column("Test from", left=True), Column("to", left=True, spare=2)] * dated
    columns += [Column("Seed"), Column("Tested", spare=1)]
    columns += [Column("Best system", left=True, wraps=True)]
    columns += [Column(f"x {scores.benchmark(first)}"), Column("Wins")]
    rows = []
    for name, asset in zip(asset_names(batch), batch.assets, strict=True):
        for run in asset.runs:
            best = [(s.label, numbers.ratio(run.ratio(s))) for s in run.ranking[:1]]
            cells = [str(run.id or ""), name, *tested_dates(run) * dated, str(run.settings.seed)]
            cells += [f"{len(run.test_times):,}", *(best[0] if best else ("failed", ""))]
            rows.append(Row([*cells, str(len(run.winners))]))
    return Table(titled("Runs", first), columns, rows)


def placings_table(placed: Placed, runs: Sequence[Run]) -> Table:
    first, yardstick = runs[0], scores.benchmark(runs[0])
    seeded = len({run.settings.seed for run in runs}) > 1
    columns = [Column("Forecaster", left=True, wraps=True), Column("Mean rank")]
    columns += [Column(f"Mean x {yardstick}"), Column("Worst", spare=1)]
    columns += [*[Column("Seed spread")] * seeded, *map(Column, ("Ahead", "Wins", "Win rate"))]
    rows = []
    for who, p in placed.items():
        ratios = map(numbers.ratio, (p.mean_ratio, p.worst_ratio, *[p.seed_spread] * seeded))
        ahead, rate = (scores.percent(share, 0) for share in (p.ahead_rate, p.win_rate))
        cells = [label_of(who), f"{p.mean_rank:.1f}", *ratios, ahead, f"{p.wins}/{p.runs}", rate]
        rows.append(Row(cells, None if isinstance(who, System) else "naive"))
    notes = [
        f"Ahead: runs with a lower {scores.measure(first)} than {yardstick}, if only by luck.",
        f"Wins: runs that beat {_rival(first)} by more than luck explains.",
        *["Seed spread: the ratio's standard deviation over seeds."] * seeded,
    ]
    return Table(titled(f"Across {counted(len(runs), 'run')}", first), columns, rows, notes)


def ratios_table(
    title: str, order: Iterable[Forecaster], groups: Sequence[tuple[str, Sequence[Run]]]
) -> Table:
    """Each forecaster's mean ratio, in a column for each named group of runs."""
    first, means = groups[0][1][0], [placings(runs) for _, runs in groups]
    columns = [Column("Forecaster", left=True, wraps=True), *(Column(name) for name, _ in groups)]
    rows = []
    for who in order:
        ratios = (placed[who].mean_ratio if who in placed else None for placed in means)
        rows.append(Row([label_of(who), *map(numbers.ratio, ratios)]))
    measure = f"Mean {scores.measure(first)} relative to {scores.benchmark(first)}"
    return Table(titled(f"{measure} {title}", first), columns, rows)


def describe_batch(batch: Batch) -> list[str]:
    """Its design first, and its verdict last."""
    runs, tests = batch.runs, batch.assets[0].periods
    settings = runs[0].settings
    design = [f"{len(batch.assets)} series", counted(len(tests), "test period")]
    design += [counted(len(tests[0]), "seed"), counted(len(runs[0].systems), "system")]
    aim = describe_aim(settings.target, settings.horizon, counted(settings.horizon, "bar"))
    lines = [f"Design: {', '.join(design)}{aim and '; '}{aim}."]
    if settings.look_ahead:
        lines.append(LOOK_AHEAD[settings.protocol])
    if failed := sum(len(run.failures) for run in runs):
        lines.append(f"{counted(failed, 'backtest')} failed; means are over those that finished.")
    return [*lines, verdict(runs)]


def verdict(runs: Sequence[Run]) -> str:
    tried = counted(sum(len(run.systems) for run in runs), "backtest")
    wins = sum(len(run.winners) for run in runs)
    how = (
        "by seeing the future" if runs[0].settings.look_ahead else "once that number is allowed for"
    )
    return f"Of {tried}, {wins or 'none'} beat {_rival(runs[0])} {how}."


def _rival(run: Run) -> str:
    return "the strongest baseline" if scores.is_volatility(run) else "the naive forecast"
