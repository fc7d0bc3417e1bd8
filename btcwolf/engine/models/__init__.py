"""Models. Each module offers `prepare(x, y, query, seed)`, which does the work that every
candidate shares and returns a function from hyperparameters to predictions for `query`.

Inputs arrive standardised. The returned function is pure and is called from several threads.
"""

from collections.abc import Callable

from btcwolf.engine.arrays import Floats
from btcwolf.engine.search.spaces import Params

Predictor = Callable[[Params], Floats]
