"""Variational mode decomposition (Dragomiretskiy and Zosso, 2014), with tau = 0.

The method mirrors its input, so the real cosine spectrum holds all that it needs.
"""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.compiled import kernel
from btcwolf.engine.decompose.spectrum import from_spectrum, to_spectrum

ALPHA = 2000.0
TOLERANCE = 1e-7
MAX_ITERATIONS = 499


def split(signals: Floats, modes: int) -> Floats:
    count, samples = signals.shape
    spectra = np.zeros((count, modes, samples))
    centres = np.tile(0.5 * np.arange(modes) / modes, (count, 1))
    _converge(to_spectrum(signals), np.arange(samples) / (2 * samples), spectra, centres)
    return from_spectrum(spectra[np.arange(count)[:, None], np.argsort(centres, axis=1)])


@kernel
def _converge(residuals: Floats, frequency: Floats, spectra: Floats, centres: Floats) -> None:
    """In turn for each mode: u = (residual + u) / (1 + alpha (f - c)^2); c = u's mean frequency."""
    count, modes, samples = spectra.shape
    for signal in range(count):
        residual = residuals[signal]
        for _ in range(MAX_ITERATIONS):
            change = 0.0
            for k in range(modes):
                mode, centre = spectra[signal, k], centres[signal, k]
                power = moment = 0.0
                for j in range(samples):
                    offset = frequency[j] - centre
                    share = residual[j] + mode[j]
                    new = share / (1 + ALPHA * offset * offset)
                    change += (new - mode[j]) * (new - mode[j])
                    residual[j], mode[j] = share - new, new
                    power += new * new
                    moment += new * new * frequency[j]
                if power > 0:
                    centres[signal, k] = moment / power
            if change <= TOLERANCE * 2 * samples:
                break
