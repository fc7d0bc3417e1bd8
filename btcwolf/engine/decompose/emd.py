"""Empirical mode decomposition (Huang and others, 1998): sift out the fastest mode, and repeat."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.decompose.sifting import OSCILLATING, fastest_modes


def split(signals: Floats, modes: int) -> Floats:
    """The trend comes first and the fastest mode last; modes that do not exist stay zero."""
    components = np.empty((len(signals), modes, signals.shape[1]))
    rest = signals.copy()
    for k in range(modes - 1, 0, -1):
        # The slowest mode must still oscillate after sifting, or it is part of the trend.
        components[:, k] = fastest_modes(rest, OSCILLATING if k == 1 else 0)
        rest -= components[:, k]
    components[:, 0] = rest
    return components
