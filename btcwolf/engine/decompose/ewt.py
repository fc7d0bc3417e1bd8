"""The empirical wavelet transform (Gilles, 2013): Meyer bands between the spectrum's peaks."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from btcwolf.engine.arrays import Floats
from btcwolf.engine.decompose.spectrum import angles, split_bands

SMOOTHING = 10  # bins of the magnitude spectrum averaged before peaks are sought


def split(signals: Floats, modes: int) -> Floats:
    return split_bands(signals, _low_passes(boundaries(signals, modes), signals.shape[1]))


def boundaries(signals: Floats, modes: int) -> Floats:
    """Angles midway between the highest peaks: (signals, modes - 1), NaN where peaks run out."""
    bins = (signals.shape[1] + 1) // 2
    half = SMOOTHING // 2
    padded = np.zeros((len(signals), max(bins, modes) + SMOOTHING + 1))
    padded[:, half : half + bins] = np.abs(np.fft.rfft(signals)[:, :bins])
    smooth = sliding_window_view(padded, SMOOTHING, axis=1).sum(axis=2)
    middle = smooth[:, 1:-1]
    heights = np.where((middle > smooth[:, :-2]) & (middle > smooth[:, 2:]), middle, 0)
    heights[:, max(bins - 2, 0) :] = 0
    highest = np.argpartition(-heights, modes - 2, axis=1)[:, : modes - 1]
    found = np.take_along_axis(heights, highest, axis=1) > 0
    peaks = np.sort(np.where(found, highest + 1, np.nan), axis=1)
    return np.asarray((peaks - np.diff(peaks, axis=1, prepend=0) / 2 + 1) * np.pi / bins)


def _low_passes(edges: Floats, samples: int) -> Floats:
    """Squared Meyer gains, each falling to 0 between (1 - gamma) and (1 + gamma) times its edge."""
    missing = np.isnan(edges)
    following = np.nan_to_num(np.c_[edges[:, 1:], np.full(len(edges), np.pi)], nan=np.pi)
    room = np.where(missing, 1, (following - edges) / (following + edges))
    # The widest transitions that do not overlap.
    gamma = ((1 - 0.5 / samples) * room.min(axis=1))[:, None, None]
    across = (angles(samples) / np.where(missing, np.inf, edges)[:, :, None] - 1 + gamma) / gamma
    gains = np.where(across <= 0, 1.0, 0.0)
    falling = (across > 0) & (across < 2)
    x = across[falling] / 2
    gains[falling] = np.cos(np.pi / 2 * (x * x) ** 2 * (35 + x * (-84 + x * (70 - 20 * x)))) ** 2
    return gains
