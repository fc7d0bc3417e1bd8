"""Multiresolution analysis by the maximal overlap discrete wavelet transform, with sym4."""

from functools import lru_cache

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.decompose.spectrum import angles, split_bands


def split(signals: Floats, modes: int) -> Floats:
    return split_bands(signals, _smooths(signals.shape[1], modes - 1))


@lru_cache(maxsize=2)
def _smooths(samples: int, levels: int) -> Floats:
    """The gain of each level's smooth, deepest first: S_j(w) = G(w) G(2w) ... G(2^(j-1) w).

    G = (1 - s)^4 (1 + 4s + 10s^2 + 20s^3), s = sin^2(w / 2), is sym4's squared scaling gain.
    """
    s = np.sin(np.outer(2.0 ** np.arange(levels), angles(samples)) / 2) ** 2
    gains: Floats = (1 - s) ** 4 * (1 + s * (4 + s * (10 + 20 * s)))
    return np.asarray(np.cumprod(gains, axis=0)[::-1], np.float64)
