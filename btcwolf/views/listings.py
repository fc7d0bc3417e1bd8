"""The saved runs at a glance."""

from collections.abc import Sequence
from datetime import datetime

from btcwolf.engine.settings import PRICE
from btcwolf.prices.wording import counted
from btcwolf.store.listing import RunSummary
from btcwolf.views import numbers
from btcwolf.views.results import describe_aim
from btcwolf.views.table import Column, Row, Table


def saved_runs_table(summaries: Sequence[RunSummary], marked: Sequence[int] = ()) -> Table:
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
                "● " * (run.id in marked) + str(run.id),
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
    return Table("", columns, rows, ["* look-ahead"] * any(run.look_ahead for run in summaries))
