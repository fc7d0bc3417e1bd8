"""Tuning on the validation bars, and the walk forward through the test bars."""

from collections.abc import Callable, Iterator

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.crew import Crew
from btcwolf.engine.features import Design, whole_batch
from btcwolf.engine.gwo import MOVES, Snapshot, hunt
from btcwolf.engine.models import FOLDS, Predictor, preparer, space_of
from btcwolf.engine.models.space import Params, params_at
from btcwolf.engine.settings import Settings
from btcwolf.engine.split import Split

REFIT = 30  # bars between refits
DRIFT_EVIDENCE = 3.0  # standard errors
# In standard deviations. After a freak day, a smooth model would otherwise extrapolate wildly.
INPUT_CAP, FORECAST_CAP = 8.0, 3.0


def fit(design: Design, model: str, settings: Settings, bar: int, count: int) -> Predictor:
    """Learn from the latest rows before `bar`, to predict `count` targets from `bar` on."""
    row = bar - design.first
    known = slice(max(0, row - settings.train_rows), row)
    x, y = design.x[known], design.y[known]
    mean, spread = x.mean(axis=0), x.std(axis=0)
    spread[spread <= 1e-9 * spread.max()] = np.inf  # a constant column says nothing
    cap, reach = (np.inf, np.inf) if design.levels else (INPUT_CAP, FORECAST_CAP)
    centre, unit = y.mean(), y.std() or 1.0
    offset = centre if design.levels else _evident_drift(y)

    def standard(rows: Floats) -> Floats:
        return np.asarray(((rows - mean) / spread).clip(-cap, cap))

    query = standard(whole_batch(design.x, row, count))
    predict = preparer(model)(standard(x), (y - centre) / unit, query, settings.seed)
    return lambda params: predict(params).clip(-reach, reach) * unit + offset


def _evident_drift(steps: Floats) -> float:
    """The mean step, as far as it stands out from chance.

    Most prices' mean step is noise; without it the smoothest model is the naive forecast.
    """
    mean, doubt = float(steps.mean()), DRIFT_EVIDENCE**2 * float(steps.var()) / len(steps)
    return mean - doubt / mean if mean * mean > doubt else 0.0


class Tuner:
    """Scores hyperparameters on the validation bars, each distinct candidate once."""

    def __init__(self, design: Design, model: str, split: Split, settings: Settings) -> None:
        size = split.test - split.validation
        folds = range(split.test - FOLDS.get(model, 1) * size, split.test, size)
        held = slice(folds.start - design.first, split.test - design.first)
        self._settings = settings
        self.space = space_of(model, settings.protocol)
        self._target = design.y[held]
        self._naive_error = float(np.linalg.norm(design.naive[held] - self._target)) or 1.0
        self._ratios: dict[tuple[object, ...], float] = {}
        self._folds = [fit(design, model, settings, bar, size) for bar in folds]

    def validation(self, params: Params) -> Floats:
        """Predicted targets for the validation bars, which every model's last fold covers."""
        return self._folds[-1](params)

    def params(self, position: Floats) -> Params:
        return params_at(self.space, position.tolist())

    def search(self, crew: Crew) -> Iterator[Snapshot]:
        settings = self._settings
        return hunt(
            lambda pack: self._score(pack, crew),
            len(self.space),
            wolves=settings.wolves,
            iterations=settings.iterations,
            seed=settings.seed,
            move=MOVES[settings.search],
        )

    def _score(self, pack: Floats, crew: Crew) -> Floats:
        candidates = [self.params(position) for position in pack]
        keys = [tuple(params.values()) for params in candidates]
        new = {key: p for key, p in zip(keys, candidates, strict=True) if key not in self._ratios}
        self._ratios.update(zip(new, crew.map(self._ratio, new.values()), strict=True))
        return np.array([self._ratios[key] for key in keys])

    def _ratio(self, params: Params) -> float:
        predicted = np.concatenate([fold(params) for fold in self._folds])
        return float(np.linalg.norm(predicted - self._target)) / self._naive_error


def walk_forward(
    design: Design,
    model: str,
    params: Params,
    start: int,
    settings: Settings,
    crew: Crew,
    on_progress: Callable[[float], None],
) -> Floats:
    """Predicted targets for every row from bar `start` on."""
    stop = design.first + len(design.x)
    starts, blocks = range(start, stop, REFIT), []
    for block in crew.map(lambda bar: fit(design, model, settings, bar, REFIT)(params), starts):
        blocks.append(block)
        on_progress(len(blocks) / len(starts))
    return np.concatenate(blocks)[: stop - start]
