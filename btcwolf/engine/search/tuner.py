"""Scoring hyperparameters on the validation origins, each distinct candidate once."""

from collections.abc import Iterator

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.features import Design
from btcwolf.engine.backtest.split import Split
from btcwolf.engine.backtest.walk import fit
from btcwolf.engine.methods import Method
from btcwolf.engine.search.gwo import MOVES, Snapshot, hunt
from btcwolf.engine.search.spaces import Params, params_at
from btcwolf.engine.settings import Settings
from btcwolf.engine.workers import Workers


class Tuner:
    def __init__(self, design: Design, model: Method, split: Split, settings: Settings) -> None:
        self._design, self._settings = design, settings
        self.space = model.space_under(settings.protocol)
        *earlier, last = starts = split.folds(model.folds)
        self._folds = [fit(design, model, settings, origin, starts.step) for origin in earlier]
        # The last fold also predicts up to the test, for origins whose outcomes lie inside it.
        self.validation = fit(design, model, settings, last, design.target.test - 1 - last)
        self._held = slice(starts.start - design.first, starts.stop - design.first)
        self._base_misfit = design.misfit(self._held) or 1.0
        self._ratios: dict[tuple[object, ...], float] = {}

    def params(self, position: Floats) -> Params:
        return params_at(self.space, position.tolist())

    def search(self, workers: Workers) -> Iterator[Snapshot]:
        settings = self._settings
        return hunt(
            lambda pack: self._score(pack, workers),
            len(self.space),
            wolves=settings.wolves,
            iterations=settings.iterations if self.space else 0,
            seed=settings.seed,
            move=MOVES[settings.search],
        )

    def _score(self, pack: Floats, workers: Workers) -> Floats:
        candidates = [self.params(position) for position in pack]
        keys = [tuple(params.values()) for params in candidates]
        new = {key: p for key, p in zip(keys, candidates, strict=True) if key not in self._ratios}
        self._ratios.update(zip(new, workers.map(self._ratio, [*new.values()]), strict=True))
        return np.array([self._ratios[key] for key in keys])

    def _ratio(self, params: Params) -> float:
        predicted = np.concatenate([fold(params) for fold in (*self._folds, self.validation)])
        scored = predicted[: self._held.stop - self._held.start]
        return self._design.misfit(self._held, scored) / self._base_misfit
