"""Ridge regression: w = (X'X + alpha I)^-1 X'y. One eigendecomposition serves every alpha."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.models import Predictor


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    powers, directions = np.linalg.eigh(x.T @ x)
    explained, asked = directions.T @ (x.T @ y), query @ directions
    return lambda params: asked @ (explained / (powers.clip(0) + float(params["alpha"])))
