"""A user's regressor with scikit-learn's `fit` and `predict`, or a callable that makes one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.models import Predictor
from btcwolf.engine.search.spaces import Params, Value
from btcwolf.errors import PluginError, users_code

ROUNDING = 1e-3  # targets have a deviation of 1, and many libraries use single precision


class PluginModel:
    """`objects` has, by hyperparameter, the choices that are shown and saved as text."""

    def __init__(self, label: str, maker: Any, objects: Mapping[tuple[str, Value], object]) -> None:
        self._label, self._maker, self._objects = label, maker, objects
        self._honest = False

    def prepare(self, x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
        def predict(params: Params) -> Floats:
            given = {name: self._objects.get((name, v), v) for name, v in params.items()}
            who = f"{self._label}({', '.join(f'{name}={v!r}' for name, v in given.items())})"
            with users_code(who):
                model = self._made(given, seed)
                model.fit(x.copy(), y.copy())  # other candidates share these rows
            predicted = _predictions(who, model, query)
            if not self._honest:
                _refuse_peeking(who, model, query, predicted)
                self._honest = True
            return predicted

        return predict

    def _made(self, params: dict[str, object], seed: int) -> Any:
        if hasattr(self._maker, "fit") and not isinstance(self._maker, type):
            from sklearn.base import clone

            model = clone(self._maker, safe=False)
            if params:
                model.set_params(**params)
        else:
            model = self._maker(**params)
        # Randomness that is left open gets our seed, and the cores are ours to share out.
        ours = {"random_state": seed, "n_jobs": 1}
        settings = model.get_params() if hasattr(model, "get_params") else {}
        unset = ((key, key.rpartition("__")[2]) for key, v in settings.items() if v is None)
        if filled := {key: ours[name] for key, name in unset if name in ours}:
            model.set_params(**filled)
        return model


def _predictions(who: str, model: Any, query: Floats) -> Floats:
    with users_code(who):
        predicted = np.asarray(model.predict(query.copy()), float)
    if predicted.shape not in ((len(query),), (len(query), 1)):
        wanted = f"one value for each of {len(query):,} rows"
        raise PluginError(f"{who} predicted the shape {predicted.shape}, not {wanted}.")
    if not np.isfinite(predicted).all():
        raise PluginError(f"{who} predicted NaN or infinity.")
    return predicted.ravel()


def _refuse_peeking(who: str, model: Any, query: Floats, predicted: Floats) -> None:
    """Rows are predicted many at once, and each holds the outcome of the one before."""
    half = max(len(query) // 2, 2)
    moved = np.abs(_predictions(who, model, query[:half]) - predicted[:half]).max()
    if moved > ROUNDING + 3 * np.abs(_predictions(who, model, query) - predicted).max():
        raise PluginError(
            f"{who} looks ahead: its prediction for a row depends on later rows. "
            "Fit every scaler in `fit`, and treat each row of `predict` by itself."
        )
