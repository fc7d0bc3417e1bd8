"""A user's `split(values, modes)`, which gives the rows of one window."""

from collections.abc import Callable

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.decompose import one_at_a_time
from btcwolf.errors import PluginError, users_code


class PluginDecomposition:
    def __init__(self, label: str, function: Callable[[Floats, int], object]) -> None:
        self._label, self._function = label, function
        self.split = one_at_a_time(self._split_one)

    def _split_one(self, values: Floats, modes: int) -> Floats:
        """Missing rows are zero, and further ones are left to the remainder."""
        with users_code(self._label):
            rows = np.asarray(self._function(values, modes), float)
        if rows.ndim != 2 or rows.shape[1] != len(values):
            wanted = f"up to {modes} rows of {len(values):,} values"
            raise PluginError(f"{self._label} returned the shape {rows.shape}, not {wanted}.")
        if not np.isfinite(rows).all():
            raise PluginError(f"{self._label} returned NaN or infinity.")
        return np.vstack([rows[:modes], np.zeros((max(modes - len(rows), 0), len(values)))])
