"""Results as plain data, and plain data as JSON or CSV."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from itertools import combinations

from btcwolf.engine.evaluate.scores import Scores
from btcwolf.engine.methods import System
from btcwolf.runs import COMBINED, Run
from btcwolf.views.table import printable

Record = dict[str, object]

PREDICTION_FIELDS = ("date", "decomp", "model", "protocol", "actual", "forecast", "lo90", "hi90")
SYSTEM_FIELDS = (
    *("name", "protocol", "look_ahead", "seed", "decomp", "model"),
    *(score.name for score in fields(Scores)),
    *("validation_ratio", "params", "seconds", "error"),
)


def to_json(record: object) -> str:
    return json.dumps(_finite(record), indent=2, allow_nan=False) + "\n"


def to_csv(rows: Iterable[Mapping[str, object]], columns: Sequence[str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row.get(field)) for field in columns] for row in rows)
    return text.getvalue()


def run_record(run: Run, *, pairs: bool = False) -> Record:
    board = run.board
    first, last = run.series.iso(run.test_times[[0, -1]])
    record: Record = {
        "id": run.id,
        "data": run.series.describe(),
        **protocol_fields(run),
        "settings": asdict(run.settings),
        "versions": dict(run.versions),
        "test": {"first": first, "last": last, "rows": len(run.test_times)},
        "naive": {key: vars(board.naive)[key] for key in ("rmse", "mae", "mape", "mcs_p")},
        "fee": run.fee,
        "buy_and_hold": board.buy_and_hold,
        "systems": _systems(run),
        "combined": vars(run.combined) if run.combined else None,
        "failed": _failures(run),
    }
    if pairs:
        record["pairs"] = [
            {"system": a.names, "rival": b.names} | board.compare(ours, theirs)._asdict()
            for (a, ours), (b, theirs) in combinations(board.systems.items(), 2)
        ]
    return record


def protocol_fields(run: Run) -> Record:
    return {"protocol": run.settings.protocol, "look_ahead": run.settings.look_ahead}


def system_names(system: System) -> Record:
    return dict(zip(System._fields, system.names, strict=True))


def system_rows(run: Run) -> list[Record]:
    """One row for the naive forecast, each system and their combination, with SYSTEM_FIELDS."""
    rows: list[Record] = [{"model": "naive", "look_ahead": False, **vars(run.board.naive)}]
    rows += [*_systems(run), *_failures(run)]
    if run.combined:
        rows.append({"model": COMBINED, **vars(run.combined)})
    shared = {"name": run.series.name, **protocol_fields(run), "seed": run.settings.seed}
    return [shared | row for row in rows]


def runs_csv(runs: Iterable[Run]) -> str:
    return to_csv((row for run in runs for row in system_rows(run)), SYSTEM_FIELDS)


def prediction_rows(run: Run) -> Iterator[Record]:
    dates, actual = run.series.iso(run.test_times), run.board.actual.tolist()
    for system, forecasts in run.board.systems.items():
        labels, tested = (*system.names, run.settings.protocol), run.target.tested(forecasts)
        ends = (column.tolist() for column in (tested.points, *tested.band))
        for date, *figures in zip(dates, actual, *ends, strict=True):
            yield dict(zip(PREDICTION_FIELDS, (date, *labels, *figures), strict=True))


def predictions_csv(run: Run) -> str:
    return to_csv(prediction_rows(run), PREDICTION_FIELDS)


def _systems(run: Run) -> list[Record]:
    return [
        {
            **system_names(system),
            "params": run.results[system].params,
            **vars(scores),
            "validation_ratio": run.results[system].validation_ratio,
            "seconds": round(run.results[system].seconds, 3),
        }
        for system, scores in run.board.scores.items()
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
