"""Several horizons for little more than the cost of one: only the shortest has a search."""

from dataclasses import replace

import numpy as np

from btcwolf.engine.arrays import Mask
from btcwolf.engine.backtest.combination import combine
from btcwolf.engine.backtest.prediction import Prediction
from btcwolf.engine.backtest.study import Study
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.forecasts import unknown_from
from btcwolf.engine.settings import Settings
from btcwolf.errors import BtcwolfError, InputError, named
from btcwolf.jobs.execution import Execution
from btcwolf.runs import Run

MOST_HORIZONS = 12
SKILL = 0.98  # of naive's mean absolute error


def read_horizons(given: object) -> tuple[int, ...]:
    """From a number, a list or "1,7,30": in that order, and each once."""
    listed = np.array(given, object).ravel().tolist()
    parts = (part for each in listed for part in str(each).split(","))
    horizons = tuple(dict.fromkeys(Settings.of({"horizon": part}).horizon for part in parts))
    if not 1 <= len(horizons) <= MOST_HORIZONS:
        message = f"takes 1 to {MOST_HORIZONS} horizons, not {len(horizons)}."
        raise InputError(f"{named('horizon')} {message}", "horizon")
    return horizons


def issued(run: Run, target: Target) -> Prediction:
    """The safe combination of a run's finished systems."""
    if not run.results:
        failed = next(iter(run.failures.values()))
        why = f"{failed.message}\n{failed.traceback}".strip()
        raise BtcwolfError(f"There is no forecast: {failed.system.label} failed. {why}")
    members = {system: run.results[system] for system in run.systems if system in run.results}
    centres, weights = combine(target, [each.forecasts for each in members.values()])
    return Prediction(target, centres, dict(zip(members, weights.tolist(), strict=True)))


def extended(
    run: Run, shortest: Prediction, planned: Run, execution: Execution
) -> tuple[Prediction, Run]:
    """At a longer horizon, which leaves the last close only while the shortest has shown skill.

    Also gives `run`, with any system that fails here among its failures.
    """
    target, skilled = shortest.target.further(planned.target.coming), _skilled(shortest)
    if not skilled.any():
        return Prediction(target, target.naive, dict.fromkeys(shortest.weights, 0.0)), run
    longer = _walked(replace(planned, systems=tuple(shortest.weights)), target, run, execution)
    found = issued(longer, target)
    early = found.centres.points[: -len(skilled)]
    centres = target.forecasts(np.append(early, np.where(skilled, found.points, found.closes)))
    weights = {system: weight * bool(skilled[-1]) for system, weight in found.weights.items()}
    failures = {**run.failures, **longer.failures}
    return Prediction(target, centres, weights), replace(run, failures=failures)


def _skilled(prediction: Prediction) -> Mask:
    """At each origin: whether the errors known by then are clearly below naive's."""
    target, centres = prediction.target, prediction.centres
    ended = centres[: -target.horizon]
    actual, known = (
        target.actual(ended),
        unknown_from(np.arange(len(centres.points)), target.horizon),
    )
    own, naive = (
        np.append(0, np.cumsum(np.abs(points - actual)))[known.clip(0)]
        for points in (ended.points, target.values[ended.origins])
    )
    return np.asarray(own < SKILL * naive)[-len(prediction.closes) :]


def _walked(planned: Run, target: Target, searched: Run, execution: Execution) -> Run:
    """Where the price turns negative in the test, the saved search has seen part of that test."""
    tuned = {system: result.params for system, result in searched.results.items()}
    study = Study(target, planned.settings, tuned if len(target.parts) == 1 else {})
    with execution.events(study, planned.systems) as events:
        for event in events:
            planned = planned.after(event)
    return planned
