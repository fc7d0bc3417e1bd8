"""Results as plain data, and plain data as JSON or CSV."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import combinations

from btcwolf.engine.scores import Scores, Standing
from btcwolf.store.run import COMBINED, Run
from btcwolf.views.table import printable

Record = dict[str, object]

PREDICTION_FIELDS = ("date", "decomp", "model", "protocol", "actual", "forecast", "lo90", "hi90")
_COMPARISONS = (
    *("rmse_ratio", "dm_p", "holm_p", "beats_naive", "mcs_p", "direction", "direction_p"),
    *("strategy_return", "coverage90", "interval_score"),
)
SYSTEM_FIELDS = (
    *("name", "protocol", "look_ahead", "seed", "decomp", "model", "rmse", "mae", "mape"),
    *_COMPARISONS,
    *("validation_ratio", "params", "seconds", "error"),
)


def to_json(record: object) -> str:
    return json.dumps(_finite(record), indent=2, allow_nan=False) + "\n"


def to_csv(rows: Iterable[Mapping[str, object]], fields: Sequence[str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(fields)
    writer.writerows([_cell(row.get(field)) for field in fields] for row in rows)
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
        "naive": asdict(board.naive) | {"mcs_p": board.naive_mcs_p},
        "fee": run.fee,
        "buy_and_hold": board.buy_and_hold,
        "systems": [_system_record(standing) for standing in board.standings],
        "combined": _scores_record(run.combined) if run.combined else None,
        "failed": _failures(run),
    }
    if pairs:
        record["pairs"] = [
            {"system": list(a.system), "rival": list(b.system)}
            | board.compare(a.forecast, b.forecast)._asdict()
            for a, b in combinations(board.results, 2)
        ]
    return record


def protocol_fields(run: Run) -> Record:
    return {"protocol": run.settings.protocol, "look_ahead": run.settings.look_ahead}


def system_rows(run: Run) -> list[Record]:
    """One row for the naive forecast, each system and their combination, with SYSTEM_FIELDS."""
    board = run.board
    naive: Record = {"model": "naive", **asdict(board.naive), "rmse_ratio": 1.0}
    naive |= {"mcs_p": board.naive_mcs_p, "look_ahead": False}
    shared = {"name": run.series.name, **protocol_fields(run), "seed": run.settings.seed}
    rows = [naive, *map(_system_record, board.standings), *_failures(run)]
    if run.combined:
        rows.append({"model": COMBINED, **_scores_record(run.combined)})
    return [shared | row for row in rows]


def runs_csv(runs: Iterable[Run]) -> str:
    return to_csv((row for run in runs for row in system_rows(run)), SYSTEM_FIELDS)


def prediction_rows(run: Run) -> Iterator[Record]:
    dates, actual = run.series.iso(run.test_times), run.board.actual.tolist()
    for result in run.board.results:
        labels = (*result.system, run.settings.protocol)
        ends = (result.forecast.tolist(), result.lo90.tolist(), result.hi90.tolist())
        for date, *figures in zip(dates, actual, *ends, strict=True):
            yield dict(zip(PREDICTION_FIELDS, (date, *labels, *figures), strict=True))


def predictions_csv(run: Run) -> str:
    return to_csv(prediction_rows(run), PREDICTION_FIELDS)


def _scores_record(scores: Scores) -> Record:
    return asdict(scores.errors) | {name: getattr(scores, name) for name in _COMPARISONS}


def _system_record(standing: Standing) -> Record:
    result = standing.result
    return {
        **result.system._asdict(),
        "params": result.params,
        **_scores_record(standing),
        "validation_ratio": result.validation_ratio,
        "seconds": round(result.seconds, 3),
    }


def _failures(run: Run) -> list[Record]:
    return [system._asdict() | {"error": why} for system, why in run.failures.items()]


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
