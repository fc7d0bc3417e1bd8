"""The present moment, in one place so that tests can set it."""

import numpy as np


def now() -> np.datetime64:
    """UTC, to the second."""
    return np.datetime64("now", "s")
