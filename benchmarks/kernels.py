"""Our decompositions and models against the libraries', on one core."""

import warnings
from collections.abc import Callable
from functools import partial

import fast_vmdpy
import numpy as np
import pywt
from ewtpy import EWT1D
from PyEMD import CEEMDAN, EMD
from threadpoolctl import threadpool_limits

from benchmarks.measure import Inputs, header, row, seconds
from benchmarks.stock import stock_model
from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.features import design
from btcwolf.engine.backtest.split import Split
from btcwolf.engine.backtest.threads import one_blas_thread
from btcwolf.engine.bars import Bars
from btcwolf.engine.decompose.reference import SPLITTERS
from btcwolf.engine.decompose.windows import rolling
from btcwolf.engine.methods import DECOMPOSITIONS, MODELS, Method
from btcwolf.engine.search.spaces import Params
from btcwolf.engine.search.tuner import Tuner
from btcwolf.engine.settings import Settings
from btcwolf.engine.workers import Workers
from btcwolf.jobs.methods import choose_methods
from btcwolf.prices.series import PriceSeries
from btcwolf.runs import Run
from tests.support import cycles

PEERS: dict[str, tuple[str, Callable[[Floats], object]]] = {
    "modwt": ("PyWavelets", lambda x: pywt.mra(np.r_[x, x[::-1]], "sym4", 4)),
    "ewt": ("ewtpy", lambda x: EWT1D(x, N=5)),
    "emd": ("EMD-signal", lambda x: EMD().emd(x, max_imf=4)),
    "vmd": ("fast-vmdpy", lambda x: fast_vmdpy.VMD(x, 2000, 0, 5, 0, 1, 1e-7)),
    "ceemdan": ("EMD-signal", lambda x: CEEMDAN(parallel=False, seed=0)(x, max_imf=4)),
    "ssa": ("NumPy's SVD", lambda x: SPLITTERS["ssa"](x[None], 5)),
}
STRIDES = {"ceemdan": 100}  # its peer would need over half an hour for every window
# scikit-learn has no softplus; the sigmoid, which costs less, stands in.


def rolling_decompositions(inputs: Inputs) -> None:
    levels, settings = np.log(inputs.paper().bars.close), Settings()
    windows = np.lib.stride_tricks.sliding_window_view(levels, settings.window)
    standard = [(window - window.mean()) / window.std() for window in windows]
    header("Rolling decomposition", "Peer", "Peer, ms a window", "btcwolf", "Ratio")
    for method, (library, peer) in PEERS.items():
        sample = standard[:: STRIDES.get(method, 1)]
        roll = partial(rolling, levels, DECOMPOSITIONS[method], settings, Workers())
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
            peer(standard[0])
            theirs = seconds(lambda: [peer(x) for x in sample], repeats=1) / len(sample)  # noqa: B023
            ours = seconds(roll, repeats=5) / len(windows)
        each = (f"{1000 * time:.3f}" for time in (theirs, ours))
        row(DECOMPOSITIONS[method].label, library, *each, f"{theirs / ours:.0f}x")


def searches(inputs: Inputs) -> None:
    header("Search", "Series", "Candidates", "scikit-learn", "btcwolf", "Ratio")
    for name, bars in (("Bitcoin", inputs.paper().bars), ("cycles", cycles(1827))):
        for method in choose_methods("all", "model"):
            count, theirs, ours = search_times(bars, method)
            times = f"{theirs:.2f} s", f"{ours:.3f} s"
            row(method.label, name, count, *times, f"{theirs / ours:.1f}x")


def search_times(bars: Bars, method: Method) -> tuple[int, float, float]:
    """The distinct candidates of one hunt, and the seconds they take scikit-learn and us."""
    settings, model = Settings(), method.name
    target = Run.plan(PriceSeries("series", bars), (), settings).target
    split = Split.of(target, settings)
    rows = design(target, split.first, DECOMPOSITIONS["vmd"], settings, Workers())
    held, test = split.validation - split.first, target.test - 1 - split.first
    x, y = rows.parts[0]
    x, y = (x - x[:held].mean(0)) / x[:held].std(0), y / y[:held].std()
    problem = x[:held], y[:held], x[held:test]
    with one_blas_thread(), warnings.catch_warnings(action="ignore"):
        tuner = Tuner(rows, method, split, settings)
        tried = [tuner.params(w) for pack in tuner.search(Workers()) for w in pack.positions]
        distinct = list({repr(stock_model(model, params)): params for params in tried}.values())
        theirs = seconds(partial(_search_with_stock, model, distinct, *problem), repeats=1)
        return len(distinct), theirs, seconds(partial(_search, model, distinct, *problem))


def _search(model: str, candidates: list[Params], x: Floats, y: Floats, query: Floats) -> None:
    predict = MODELS[model].code().prepare(x, y, query, 0)
    for params in candidates:
        predict(params)


def _search_with_stock(
    model: str, candidates: list[Params], x: Floats, y: Floats, query: Floats
) -> None:
    for params in candidates:
        stock_model(model, params).fit(x, y).predict(query)
