"""Basic singular spectrum analysis: the leading eigentriples, one a row. The rest is noise."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from btcwolf.engine.arrays import Floats

MAX_LAGS = 32
NEGLIGIBLE = 1e-12  # of the largest eigenvalue: below it, an eigenvector is only rounding


def embedding_length(samples: int) -> int:
    return min(samples // 2, MAX_LAGS)


def split(signals: Floats, modes: int) -> Floats:
    """Rows are in order of their eigenvectors' frequency; those past the rank stay zero."""
    count, samples = signals.shape
    lags = embedding_length(samples)
    trajectory = np.ascontiguousarray(sliding_window_view(signals, samples - lags + 1, axis=1))
    vectors = _slow_to_fast(_leading_vectors(trajectory, modes))
    components = np.zeros((count, modes, samples))
    components[:, :lags] = _diagonal_averages(vectors, vectors @ trajectory)
    return components


def _leading_vectors(trajectory: Floats, modes: int) -> Floats:
    """The left singular vectors, from the lag covariance: (signals, modes or fewer, lags)."""
    values, vectors = np.linalg.eigh(trajectory @ trajectory.swapaxes(1, 2))
    real = values > NEGLIGIBLE * values[:, -1:]
    return np.asarray((vectors * real[:, None]).swapaxes(1, 2)[:, -modes:])


def _slow_to_fast(vectors: Floats) -> Floats:
    """The steps of a unit vector grow with its frequency."""
    roughness = np.where(vectors.any(axis=2), (np.diff(vectors) ** 2).sum(axis=2), np.inf)
    return np.take_along_axis(vectors, np.argsort(roughness)[:, :, None], axis=1)


def _diagonal_averages(vectors: Floats, scores: Floats) -> Floats:
    """The sums along the antidiagonals of an outer product are its factors' convolution."""
    lags, columns = vectors.shape[2], scores.shape[2]
    padded = np.pad(scores, ((0, 0), (0, 0), (lags - 1, lags - 1)))
    sums = np.einsum(
        "smtl,sml->smt", sliding_window_view(padded, lags, axis=2), vectors[:, :, ::-1].copy()
    )
    return np.asarray(sums / np.convolve(np.ones(lags), np.ones(columns)))
