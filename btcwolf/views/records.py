"""Results as plain data, and plain data as JSON or CSV."""

import csv
import io
import json
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from itertools import combinations
from typing import Any

from btcwolf.engine.evaluate.scores import Scores
from btcwolf.engine.methods import System
from btcwolf.engine.settings import PRICE
from btcwolf.runs import COMBINED, MODEL, Run
from btcwolf.views.results import describe_result
from btcwolf.views.table import printable

Record = dict[str, object]

PREDICTION_FIELDS = (
    *("date", "decomp", "model", "protocol", "actual", "forecast", "lo90", "hi90"),
    *("origin", "horizon", "target"),
)
_QLIKE = ("qlike", "qlike_ratio")
_NAIVE = ("rmse", "mae", "mape", "mcs_p", *_QLIKE)
_TRADING = ("max_drawdown", "sharpe", "trades", "exposure", "break_even_fee", "luck_p")
_HOLDING = ("buy_and_hold", "buy_and_hold_max_drawdown", "buy_and_hold_sharpe")
# These come last, so that no column of a script's moves.
_LATER = ("baseline_p", "beats_baseline", *_QLIKE, *_TRADING, *_HOLDING)
SYSTEM_FIELDS = (
    *("name", "protocol", "look_ahead", "seed", "decomp", "model"),
    *(score.name for score in fields(Scores) if score.name not in _LATER),
    *("validation_ratio", "params", "seconds", "error", "target", "horizon", *_LATER),
)


def to_json(record: object, indent: int | None = 2) -> str:
    return json.dumps(_finite(record), indent=indent, allow_nan=False) + "\n"


def as_printed(record: Record) -> dict[str, Any]:
    """As a reader of the JSON gets it."""
    return dict(json.loads(to_json(record)))


def to_csv(rows: Iterable[Mapping[str, object]], columns: Sequence[str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row.get(field)) for field in columns] for row in rows)
    return text.getvalue()


def run_record(run: Run, *, pairs: bool = False) -> Record:
    board = run.board
    first, last = run.series.iso(run.test_times[[0, -1]])
    extras = {name: _scores(run, scores) for name, scores in run.extra_scores.items()}
    record: Record = {
        "id": run.id,
        "data": run.series.describe(),
        **protocol_fields(run),
        "settings": settings_of(run),
        "versions": dict(run.versions),
        "test": {"first": first, "last": last, "rows": len(run.test_times)},
        "naive": {key: value for key, value in _scores(run, board.naive).items() if key in _NAIVE},
        "fee": run.fee,
        **holding_fields(run),
        **({"forecasters": _forecasters(run)} if run.outside else {"systems": _systems(run)}),
        "combined": extras.get(COMBINED),
        **({MODEL: extras[MODEL]} if MODEL in extras else {}),
        "baselines": [{"name": name, **extras[name]} for name in board.baselines],
        "strongest_baseline": board.strongest,
        "failed": _failures(run),
    }
    if pairs:
        record["pairs"] = [
            {"system": a.names, "rival": b.names} | board.compare(ours, theirs)._asdict()
            for (a, ours), (b, theirs) in combinations(board.systems.items(), 2)
        ]
    return record


def settings_of(run: Run) -> Record:
    """Those that had a say in it."""
    settings = asdict(run.settings)
    return {name: settings[name] for name in ("target", "horizon")} if run.outside else settings


def protocol_fields(run: Run) -> Record:
    names = "protocol", "look_ahead", "target", "horizon"
    return {name: getattr(run.settings, name) for name in names}


def holding_fields(run: Run) -> Record:
    held = run.board.holding
    return dict(zip(_HOLDING, (held.strategy_return, held.max_drawdown, held.sharpe), strict=True))


def system_names(system: System) -> Record:
    return dict(zip(System._fields, system.names, strict=True))


def system_rows(run: Run) -> list[Record]:
    """One row for naive, each system and each other forecaster, with SYSTEM_FIELDS."""
    rows: list[Record] = [{"model": "naive", "look_ahead": False, **vars(run.board.naive)}]
    rows += [*_systems(run), *_failures(run)]
    rows += [
        {"model": name, "look_ahead": False, **vars(s)} for name, s in run.extra_scores.items()
    ]
    shared = {"name": run.series.name, **protocol_fields(run), "seed": run.settings.seed}
    return [shared | holding_fields(run) | row for row in rows]


def system_fields(runs: Iterable[Run]) -> list[str]:
    return [*SYSTEM_FIELDS, *["findings"] * any(run.outside for run in runs)]


def runs_csv(runs: Collection[Run]) -> str:
    return to_csv((row for run in runs for row in system_rows(run)), system_fields(runs))


def prediction_rows(run: Run, others: bool = False) -> Iterator[Record]:
    """With `others`, also those of naive and the rest that are no systems."""
    dates, actual = run.series.iso(run.test_times), run.board.actual.tolist()
    origins = run.series.iso(run.series.bars.times[run.target.origins])
    aim = run.settings.horizon, run.settings.target
    rest = {"naive": run.target.naive, **run.extras} if others else {}
    made = [(system.names, forecasts) for system, forecasts in run.board.systems.items()]
    for names, forecasts in [*made, *((("", name), each) for name, each in rest.items())]:
        labels, tested = (*names, run.settings.protocol), run.target.tested(forecasts)
        ends = (column.tolist() for column in (tested.points, *tested.band))
        for date, *cells in zip(dates, actual, *ends, origins, strict=True):
            yield dict(zip(PREDICTION_FIELDS, (date, *labels, *cells, *aim), strict=True))


def predictions_csv(*runs: Run) -> str:
    return to_csv((row for run in runs for row in prediction_rows(run)), PREDICTION_FIELDS)


def _scores(run: Run, scores: Scores) -> Record:
    absent = _QLIKE if run.settings.target == PRICE else ()
    return {key: value for key, value in vars(scores).items() if key not in absent}


def _systems(run: Run) -> list[Record]:
    return [
        {
            **system_names(system),
            "params": run.results[system].params,
            **_scores(run, scores),
            "validation_ratio": run.results[system].validation_ratio,
            "seconds": round(run.results[system].seconds, 3),
            **({"findings": describe_result(run, system)} if run.outside else {}),
        }
        for system, scores in run.board.scores.items()
    ]


def _forecasters(run: Run) -> list[Record]:
    board = run.board
    return [
        {
            "name": system.label,
            **_scores(run, scores),
            "coverage": {f"{n:g}": p for n, p in board.coverages(board.systems[system]).items()},
            "findings": [finding.name for finding in run.findings[system]],
            "evidence": {finding.name: vars(finding) for finding in run.findings[system]},
        }
        for system, scores in board.scores.items()
    ]


def _failures(run: Run) -> list[Record]:
    return [
        system_names(system) | {"error": failed.message, "traceback": failed.traceback}
        for system, failed in run.failures.items()
    ]


def _finite(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _cell(value: object) -> object:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        value = " ".join(f"{name}={item}" for name, item in value.items() if item is not None)
    if isinstance(value, str):
        text = printable(value)
        # A spreadsheet would run such a cell as a formula.
        return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return value
