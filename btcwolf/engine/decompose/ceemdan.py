"""Complete ensemble EMD with adaptive noise (Torres and others, 2011), as EMD-signal has it.

Mode k is the mean, over the trials, of the fastest mode of what is left plus the noise's mode k.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from btcwolf.engine.arrays import Floats, Mask
from btcwolf.engine.decompose import emd

TRIALS = 100
EPSILON = 0.005  # the noise's size, in standard deviations of what is left of the signal
SEED = 0
MIN_SPAN, MIN_TOTAL = 0.01, 0.05  # what is left is all trend once its range or absolute sum is less


def split(signals: Floats, modes: int) -> Floats:
    """The trend comes first and the fastest mode last; modes that do not exist stay zero."""
    count, samples = signals.shape
    components = np.zeros((count, modes, samples))
    rest, going = signals.copy(), signals.any(axis=1)
    # Windows share their noise. A whole series is long, and needs only one stage's at a time.
    noises: Iterable[Floats] = (_shared_noise if count > 1 else _noise_modes)(samples, modes - 1)
    for stage, noise in enumerate(noises):
        for signal in np.flatnonzero(going):
            mode = _ensemble_mode(rest[signal], noise, first=stage == 0)
            components[signal, -1 - stage] = mode
            rest[signal] -= mode
        going &= _oscillates(rest)
        if not going.any():
            break
    components[:, 0] = rest
    return components


def _ensemble_mode(rest: Floats, noise: Floats, *, first: bool) -> Floats:
    added = EPSILON * rest.std() * noise
    mode = emd.split(rest + added, 2)[:, 1].mean(axis=0)
    # Later stages average the trials' local means instead, so the mean noise is not in the mode.
    return np.asarray(mode if first else mode - added.mean(axis=0))


def _oscillates(rest: Floats) -> Mask:
    large = (np.ptp(rest, axis=1) >= MIN_SPAN) & (np.abs(rest).sum(axis=1) >= MIN_TOTAL)
    return np.asarray(large & emd.split(rest, 2)[:, 1].any(axis=1))


def _noise_modes(samples: int, stages: int) -> Iterator[Floats]:
    noise = np.random.RandomState(SEED).normal(size=(TRIALS, samples))
    parts = emd.split(noise, stages + 2)
    rows = parts[:, :0:-1].copy()
    for t in range(TRIALS):
        n = rows[t].any(axis=1).sum()
        if n < stages:
            rows[t, n] = parts[t, 0]
    for k in range(stages):
        yield rows[:, k] / rows[:, 0].std(axis=1, keepdims=True)


@lru_cache(maxsize=1)
def _shared_noise(samples: int, stages: int) -> tuple[Floats, ...]:
    return tuple(_noise_modes(samples, stages))
