"""The cosine spectrum. Filtering it is filtering the signal reflected at both ends."""

import numpy as np
from scipy.fft import dct, idct

from btcwolf.engine.arrays import Floats


def to_spectrum(signals: Floats) -> Floats:
    return np.asarray(dct(signals))


def from_spectrum(spectra: Floats) -> Floats:
    return np.asarray(idct(spectra, overwrite_x=True))


def angles(samples: int) -> Floats:
    """The frequency of each coefficient, in radians a sample."""
    return np.pi * np.arange(samples) / samples


def split_bands(signals: Floats, low_passes: Floats) -> Floats:
    """The bands between ever wider low-pass gains (..., bands - 1, samples); they sum to one."""
    gains = np.diff(low_passes, axis=-2, prepend=0, append=1)
    return from_spectrum(gains * to_spectrum(signals)[:, None])
