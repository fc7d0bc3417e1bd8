"""The same decompositions through the stock libraries, one signal at a time."""

import math
import warnings

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.decompose import ceemdan, one_at_a_time, ssa
from btcwolf.errors import InputError, named

VMDPY_MAX_SAMPLES = 10_000  # it keeps every iterate: 1 GB at this length


def _modwt(signal: Floats, modes: int) -> Floats:
    import pywt

    # PyWavelets wraps round and needs a multiple of 2^levels, which repeated reflections give.
    levels, period = modes - 1, np.r_[signal, signal[::-1]]
    repeated = np.tile(period, 2**levels // math.gcd(2**levels, len(period)))
    return np.array(pywt.mra(repeated, "sym4", levels))[:, : len(signal)]


def _ewt(signal: Floats, modes: int) -> Floats:
    import ewtpy
    from scipy.signal import argrelmax

    samples = len(signal)
    magnitude = np.abs(np.fft.fft(signal))[: (samples + 1) // 2]
    # ewtpy invents boundaries when it is asked for more than there are peaks.
    peaks = len(argrelmax(np.convolve(magnitude, np.ones(10) / 10, "same"))[0])
    components = np.zeros((modes, samples))
    bands = min(modes, peaks + 1)
    if bands > 1:
        bins = ewtpy.EWT_Boundaries_Detect(magnitude, 0, "locmax", bands, "average", 10, 5)
        bank = ewtpy.EWT_Meyer_FilterBank(bins * np.pi / len(magnitude), 2 * samples).T
        # Analysis and synthesis apply each filter twice; only then do the bands add up.
        spectrum = np.fft.fft(np.r_[signal, signal[::-1]])
        components[: bands - 1] = np.fft.ifft(bank[:-1] ** 2 * spectrum).real[:, :samples]
    components[bands - 1] = signal - components.sum(axis=0)  # its top filter fades at Nyquist
    return components


def _emd(signal: Floats, modes: int) -> Floats:
    from PyEMD import EMD

    sifter = EMD()
    with np.errstate(divide="ignore", invalid="ignore"):
        sifter.emd(signal, max_imf=modes - 1)
    found, trend = sifter.get_imfs_and_residue()
    return np.vstack([trend, np.zeros((modes - 1 - len(found), len(signal))), found[::-1]])


def _ceemdan(signal: Floats, modes: int) -> Floats:
    from PyEMD import CEEMDAN

    ensemble = CEEMDAN(ceemdan.TRIALS, ceemdan.EPSILON, parallel=False, seed=ceemdan.SEED)

    def sift(x: Floats, times: Floats | None = None, max_imf: int = -1) -> Floats:
        # Only trials come with times. One without a mode would have its trend taken for the mode.
        return ensemble.EMD.emd(x, None, max_imf) if times is None else _emd(x, 2)[::-1]

    ensemble.emd = sift
    with np.errstate(divide="ignore", invalid="ignore"):
        *found, trend = ensemble.ceemdan(signal, np.arange(len(signal)), modes - 1)
    return np.vstack([trend, np.zeros((modes - 1 - len(found), len(signal))), found[::-1]])


def _ssa(signal: Floats, modes: int) -> Floats:
    """The textbook's steps: embed, take the SVD, and average each term's antidiagonals."""
    from scipy.linalg import hankel

    lags = ssa.embedding_length(len(signal))
    left, sizes, right = np.linalg.svd(hankel(signal[:lags], signal[lags - 1 :]), False)
    kept = np.flatnonzero(sizes**2 > ssa.NEGLIGIBLE * sizes[0] ** 2)[:modes]
    times = np.add.outer(np.arange(lags), np.arange(right.shape[1])).ravel()
    components = np.zeros((modes, len(signal)))
    for row, k in enumerate(sorted(kept, key=lambda k: np.linalg.norm(np.diff(left[:, k])))):
        term = sizes[k] * np.outer(left[:, k], right[k])
        components[row] = np.bincount(times, term.ravel()) / np.bincount(times)
    return components


def _vmd(signal: Floats, modes: int) -> Floats:
    from vmdpy import VMD

    if len(signal) > VMDPY_MAX_SAMPLES:
        limit = f"vmdpy is limited to {VMDPY_MAX_SAMPLES:,} rows at once"
        raise InputError(f"{limit}; use {named('backend')} fast.", "backend")
    # vmdpy would drop the newest sample of an odd length, so the oldest is given twice.
    padding = len(signal) % 2
    found, _, centres = VMD(np.r_[signal[:padding], signal], 2000, 0, modes, 0, 1, 1e-7)
    return np.asarray(found[np.argsort(centres[-1]), padding:])


warnings.filterwarnings("ignore", category=DeprecationWarning, module="ewtpy")

SPLITTERS = {
    "modwt": one_at_a_time(_modwt),
    "ewt": one_at_a_time(_ewt),
    "emd": one_at_a_time(_emd),
    "vmd": one_at_a_time(_vmd),
    "ceemdan": one_at_a_time(_ceemdan),
    "ssa": one_at_a_time(_ssa),
}
