"""Tuning on the validation bars, and the walk forward through the test bars."""

from collections.abc import Callable, Iterator

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.crew import Crew
from btcwolf.engine.features import Design, whole_batch
from btcwolf.engine.gwo import MOVES, Snapshot, hunt
from btcwolf.engine.models import Predictor, preparer, space_of
from btcwolf.engine.models.space import Params, params_at
from btcwolf.engine.settings import Settings
from btcwolf.engine.split import Split

REFIT = 30  # bars between refits
OUTLIER = 8.0  # standard deviations at which a step feature is capped


def fit(design: Design, model: str, settings: Settings, bar: int, count: int) -> Predictor:
    """Learn from the latest rows before `bar`, to predict `count` targets from `bar` on."""
    row = bar - design.first
    known = slice(max(0, row - settings.train_rows), row)
    x, y = design.x[known], design.y[known]
    mean, spread = x.mean(axis=0), x.std(axis=0)
    spread[spread <= 1e-9 * spread.max()] = np.inf  # a constant column says nothing
    cap = np.inf if design.levels else OUTLIER
    # Steps stay centred on zero: the smoothest model is then the naive forecast.
    centre = y.mean() if design.levels else 0.0
    unit = y.std() or 1.0

    def standard(rows: Floats) -> Floats:
        return np.asarray(((rows - mean) / spread).clip(-cap, cap))

    query = standard(whole_batch(design.x, row, count))
    predict = preparer(model)(standard(x), (y - centre) / unit, query, settings.seed)
    return lambda params: predict(params) * unit + centre


class Tuner:
    """Scores hyperparameters on the validation bars, each distinct candidate once."""

    def __init__(self, design: Design, model: str, split: Split, settings: Settings) -> None:
        held = slice(split.validation - design.first, split.test - design.first)
        self._settings = settings
        self._space = space_of(model, settings.protocol)
        self._target = design.y[held]
        self._naive_error = float(np.linalg.norm(design.naive[held] - self._target)) or 1.0
        self._ratios: dict[tuple[object, ...], float] = {}
        self.predict = fit(design, model, settings, split.validation, len(self._target))

    def params(self, position: Floats) -> Params:
        return params_at(self._space, position.tolist())

    def search(self, crew: Crew) -> Iterator[Snapshot]:
        settings = self._settings
        return hunt(
            lambda pack: self._score(pack, crew),
            len(self._space),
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
        return float(np.linalg.norm(self.predict(params) - self._target)) / self._naive_error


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
