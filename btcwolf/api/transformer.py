"""Causal decomposition features for scikit-learn pipelines."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.features import feature_names, features
from btcwolf.engine.methods import Method
from btcwolf.engine.settings import Settings
from btcwolf.engine.workers import Workers
from btcwolf.errors import InputError
from btcwolf.jobs.methods import choose_decomposition


class CausalModes(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """One column of prices, oldest first, becomes the features that btcwolf's models read.

    Row t uses the `window` prices that end at t, so pair it with a target from t + 1 on.
    Dated prices use the fitted ones before them as their past, across a gap too. Before the first
    price of all, that price stands in. With `log`, logarithms are decomposed.
    """

    def __init__(
        self,
        decomp: object = "vmd",
        modes: int = Settings.modes,
        window: int = Settings.window,
        log: bool = True,
    ) -> None:
        self.decomp = decomp
        self.modes = modes
        self.window = window
        self.log = log

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        self._study()
        self.past_ = pd.Series(self._levels(X), _dates(X))
        self.n_features_in_ = 1
        names = list(X.columns) if isinstance(X, pd.DataFrame) else [getattr(X, "name", None)]
        self.__dict__.pop("feature_names_in_", None)
        if isinstance(names[0], str):
            self.feature_names_in_ = np.array(names, object)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        levels = self._levels(X)
        known = np.concatenate([self._before(_dates(X)), levels])
        padded = np.pad(known, (len(levels) + self.window - 1 - len(known), 0), mode="edge")
        return features(padded, self.window - 1, *self._study(), Workers.on())

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.array(feature_names(*self._study()), object)

    def _study(self) -> tuple[Method, Settings]:
        return choose_decomposition(self.decomp), Settings(modes=self.modes, window=self.window)

    def _levels(self, X: ArrayLike) -> Floats:
        try:
            prices: Floats = check_array(X, ensure_2d=False, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"CausalModes takes finite prices. {error}") from error
        if prices.size != len(prices):
            raise InputError("CausalModes takes one column of prices.")
        if self.log and prices.min() <= 0:
            raise InputError("Prices that are not positive have no logarithm: use log=False.")
        return np.log(prices.ravel()) if self.log else prices.ravel()

    def _before(self, dates: pd.DatetimeIndex | None) -> Floats:
        """The fitted levels that lead up to `dates`."""
        index = self.past_.index
        if dates is None or not isinstance(index, pd.DatetimeIndex):
            return np.empty(0)
        return np.asarray(self.past_[index < dates[0]].to_numpy()[1 - self.window :])


def _dates(X: object) -> pd.DatetimeIndex | None:
    index = getattr(X, "index", None)
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if not isinstance(index, pd.Index) or not index.inferred_type.startswith("date"):
        return None
    if not index.is_monotonic_increasing:
        raise InputError("CausalModes needs prices oldest first: shuffled rows would leak.")
    return pd.to_datetime(index, utc=True)
