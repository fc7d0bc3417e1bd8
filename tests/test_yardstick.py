"""The benchmarks' stock libraries do the work that btcwolf does."""

import pytest

from benchmarks.stock import by_scikit_learn
from btcwolf.engine.backtest.study import Study
from btcwolf.engine.workers import Workers
from tests.support import completed, cycles


@pytest.mark.parametrize("model", ["rgp", "svr", "knn"])
def test_scikit_learn_reaches_our_error(model):
    run = completed(cycles(300), "modwt", model, save=False)
    (system,) = run.systems
    stock = system._replace(model=by_scikit_learn(system.model))
    theirs = Study(run.target, run.settings).run(stock, Workers())
    assert run.board.ratio(theirs.forecasts) == pytest.approx(run.ratio(system), abs=0.01)
