"""Models. Each module offers `prepare(x, y, query, seed)`, which does the work that every
candidate shares and returns a function from hyperparameters to predictions for `query`.

Inputs arrive standardised. The returned function is pure and is called from several threads.
"""

from collections.abc import Callable
from importlib import import_module

from btcwolf.engine.arrays import Floats
from btcwolf.engine.models.space import ChoiceAxis, LogAxis, Params, Space

Predictor = Callable[[Params], Floats]
Prepare = Callable[[Floats, Floats, Floats, int], Predictor]

# The spaces stand here, apart from the compiled code, so that drawing a hunt needs no compiler.
SPACES: dict[str, Space] = {
    "rgp": (LogAxis("length", 1, 100), LogAxis("noise", 1e-3, 1e3)),
    "svr": (LogAxis("gamma", 1e-3, 1), LogAxis("C", 0.01, 10), LogAxis("epsilon", 0.01, 1)),
    "knn": (
        LogAxis("k", 1, 500, whole=True),
        ChoiceAxis("metric", ("euclidean", "manhattan", "chebyshev")),
    ),
    "rt": (
        LogAxis("splits", 1, 200, whole=True),
        LogAxis("leaf", 1, 200, whole=True),
        LogAxis("shrink", 0.1, 1e4),
    ),
    "ffnn": (
        LogAxis("neurons", 4, 64, whole=True),
        ChoiceAxis("activation", ("sigmoid", "tanh", "relu", "softplus")),
        ChoiceAxis("layers", (1, 2, 3)),
    ),
}

# Adding up a day's own modes is a noise-free linear task, which kernels meet at the other extreme.
# Less noise than this would be lost in the rounding of a large kernel matrix.
_SAME_DAY_SPACES: dict[str, Space] = {
    "rgp": (LogAxis("length", 1, 1e4), LogAxis("noise", 1e-11, 1e-3)),
    "svr": (LogAxis("gamma", 1e-4, 1), LogAxis("C", 1, 1e3), LogAxis("epsilon", 1e-4, 0.1)),
}

# One stretch of bars flatters some lucky tree or neighbourhood, and more cost these models little.
FOLDS = {"knn": 3, "rt": 3}


def space_of(model: str, protocol: str) -> Space:
    return (SPACES | _SAME_DAY_SPACES if protocol == "same-day" else SPACES)[model]


def preparer(model: str) -> Prepare:
    prepare: Prepare = import_module(f"{__name__}.{model}").prepare
    return prepare
