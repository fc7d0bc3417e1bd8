"""Outside forecasts at several horizons, as a table and as plain data."""

from collections.abc import Sequence

from btcwolf.engine.methods import System
from btcwolf.runs import Run
from btcwolf.views import numbers, scores
from btcwolf.views.records import Record, run_record
from btcwolf.views.table import Column, Row, Table


def scored_record(runs: Sequence[Run], *, pairs: bool) -> Record:
    """The first horizon, and a list of them all."""
    kept = "horizon", "test", "naive", "baselines", "forecasters"
    found = [run_record(run, pairs=pairs and run is runs[0]) for run in runs]
    return found[0] | {"horizons": [{key: each[key] for key in kept} for each in found]}


def horizons_table(runs: Sequence[Run]) -> Table:
    names = list(dict.fromkeys(system.label for run in runs for system in run.systems))
    rows = []
    for run in runs:
        cells = {system.label: _cell(run, system) for system in run.systems}
        counts = str(run.settings.horizon), f"{len(run.test_times):,}"
        rows.append(Row([*counts, *(cells.get(name, "") for name in names)]))
    columns = [Column("Bars ahead"), Column("Forecasts"), *(Column(n, wraps=True) for n in names)]
    title = f"{scores.measure(runs[0])} x {scores.benchmark(runs[0])}, by horizon"
    note = "* wins by more than luck explains, ! too good to be true. --horizon shows one in full."
    return Table(title, columns, rows, [note])


def _cell(run: Run, system: System) -> str:
    mark = "!" if scores.is_too_good(run, system) else "*" if system in run.winners else ""
    return mark + numbers.ratio(run.ratio(system))
