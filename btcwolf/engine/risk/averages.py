"""Fading sums and averages. No entry depends on a later one, or on the length, in any bit."""

import numpy as np

from btcwolf.engine.arrays import Floats, Mask

_BLOCK = 128  # so that a fade of 0.01 to its inverse power does not overflow


def fading_sum(values: Floats, fade: float) -> Floats:
    """s[t] = fade s[t - 1] + values[t] along the last axis, for a fade from 0.01 to 1."""
    *others, length = values.shape
    blocks = np.zeros((*others, -(-length // _BLOCK), _BLOCK))
    blocks.reshape(*others, -1)[..., :length] = values
    powers = fade ** np.arange(1, _BLOCK + 1)
    sums = np.cumsum(blocks / powers, axis=-1)
    carried = np.zeros(sums.shape[:-1])
    for block in range(1, blocks.shape[-2]):
        carried[..., block] = (carried[..., block - 1] + sums[..., block - 1, -1]) * powers[-1]
    return np.asarray((sums + carried[..., None]) * powers).reshape(*others, -1)[..., :length]


def average(values: Floats, half_life: float, counted: Mask | None = None) -> Floats:
    """The exponentially weighted mean up to each entry, of the counted ones; 0 before any."""
    if counted is not None:
        return np.append(0, average(values[counted], half_life))[np.cumsum(counted)]
    fade = 0.5 ** (1 / half_life)
    weights = -np.expm1(np.log(fade) * np.arange(1, len(values) + 1)) / (1 - fade)
    return np.asarray(fading_sum(values, fade) / weights) if len(values) else values


def before(values: Floats) -> Floats:
    """Each entry's predecessor. The first is its own."""
    return np.append(values[:1], values[:-1])


def window_means(values: Floats, width: int) -> Floats:
    """The mean of the `width` entries up to each one, or of as many as there are."""
    if width == 1:
        return values
    totals = np.cumsum(values, axis=0)
    totals[width:] -= totals[:-width].copy()
    return np.asarray((totals.T / np.minimum(np.arange(1, len(values) + 1), width)).T)
