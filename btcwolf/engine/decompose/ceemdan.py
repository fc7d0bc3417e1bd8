"""Complete ensemble EMD with adaptive noise (Torres and others, 2011), as EMD-signal has it.

Mode k is the mean, over the trials, of the fastest mode of what is left plus the noise's mode k.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from btcwolf.engine.arrays import Floats, Mask
from btcwolf.engine.decompose.sifting import ensemble_modes, fastest_modes

TRIALS = 100
EPSILON = 0.005  # the noise's size, in standard deviations of what is left of the signal
SEED = 0
MIN_SPAN, MIN_TOTAL = 0.01, 0.05  # with a smaller range or absolute sum, what is left is trend
MAX_SHARED = 4096  # the longest window; a whole series needs its noise once, a mode at a time


def split(signals: Floats, modes: int) -> Floats:
    """The trend comes first and the fastest mode last; modes that do not exist stay zero."""
    count, samples = signals.shape
    components = np.zeros((count, modes, samples))
    rest, going = signals.copy(), signals.any(axis=1)
    noises = _shared_noise_modes if samples <= MAX_SHARED else _noise_modes
    for k, noise in enumerate(noises(TRIALS, samples, modes - 1)):
        sizes = EPSILON * rest[going].std(axis=1)
        mode = ensemble_modes(rest[going], noise, sizes)
        if k > 0:  # from here on it is the trials' local means that are averaged, noise and all
            mode -= np.outer(sizes, noise.mean(axis=0))
        components[going, -1 - k] = mode
        rest[going] -= mode
        going &= _has_mode(rest)
        if not going.any():
            break
    components[:, 0] = rest
    return components


def _has_mode(signals: Floats) -> Mask:
    large = (np.ptp(signals, axis=1) >= MIN_SPAN) & (np.abs(signals).sum(axis=1) >= MIN_TOTAL)
    return np.asarray(large & fastest_modes(signals).any(axis=1))


def _noise_modes(trials: int, samples: int, modes: int) -> Iterator[Floats]:
    """Each trial's modes, fast to slow, then its trend, then zeros. The first has unit size."""
    # The legacy generator is EMD-signal's, and NumPy promises never to change its stream.
    rest = np.random.RandomState(SEED).normal(size=(trials, samples))
    for k in range(modes):
        mode = fastest_modes(rest, extrema=0)
        spent = ~mode.any(axis=1)
        mode[spent] = rest[spent]
        rest -= mode
        if k == 0:
            unit = mode.std(axis=1, keepdims=True)
        mode /= unit
        yield mode


@lru_cache(maxsize=2)
def _shared_noise_modes(trials: int, samples: int, modes: int) -> tuple[Floats, ...]:
    return tuple(_noise_modes(trials, samples, modes))
