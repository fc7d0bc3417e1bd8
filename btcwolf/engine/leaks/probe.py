"""Find look-ahead in a function of prices: change the future, and see whether the past moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from btcwolf.engine.leaks import trials
from btcwolf.engine.leaks.evidence import Evidence
from btcwolf.engine.leaks.perturbations import Perturbation, Perturber
from btcwolf.engine.leaks.report import Kind, LeakReport
from btcwolf.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from btcwolf.engine.leaks.subject import Subject

__all__ = ["LeakReport", "probe"]

REPEATS = {"features": 3, "forecaster": 2}


def probe(
    function: Callable[[Any], object],
    prices: pd.Series | pd.DataFrame,
    seed: int = 0,
    kind: Kind = "features",
) -> LeakReport:
    """How far ahead each column of `function(prices)` sees.

    A feature may use its own row's prices, and a forecast may not.
    A leak that is reported was observed. A clean report is strong evidence, but no proof.
    """
    from btcwolf.engine.leaks.subject import Subject

    subject, forecasts = Subject(function, prices, kind), kind == "forecaster"
    evidence = Evidence(subject.real(), subject.prices, kind)
    # Rows lost to a logarithm would move a forecaster's split.
    change = Perturber(subject.prices, subject.names, np.random.default_rng(seed), forecasts)
    if forecasts:
        rows = evidence.filled_rows()
        nudge = change.nudge(int(rows[len(rows) * 3 // 4]))
        plan = trials.for_forecasts(change, evidence.watches, rows)
    else:
        nudge = change.nudge(len(prices) * 3 // 4)
        plan = trials.for_features(change, evidence.watches)

    # Repeats come first, or a little randomness would be learnt as rounding.
    for _ in range(REPEATS[kind]):
        evidence.repeat(subject.run(subject.prices))
    with suppress(InputError):
        evidence.allow_rounding(subject.run(nudge.prices), nudge.cut)
    failures = _try_all(subject, plan, evidence) if evidence.repeatable() else 0
    return evidence.report(subject.calls, failures, windows=subject.windows)


def _try_all(subject: Subject, plan: Iterable[Perturbation], evidence: Evidence) -> int:
    """Counts the failures on full-length prices: a function may refuse a short or a wild series."""
    tried, failures = 0, []
    for cut, prices in plan:
        tried += 1
        try:
            evidence.compare(subject.run(prices), cut)
        except InputError as error:
            if len(prices) == len(subject.prices):
                failures.append(error)
    if len(failures) > tried / 2:
        first = failures[0]
        first.args = (f"The function fails on most other prices, so cannot be audited. {first}",)
        raise first
    return len(failures)
