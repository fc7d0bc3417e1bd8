"""The yardstick: the same study, with the stock libraries doing the work, one call at a time.

    python -m benchmarks.stock PRICES.csv --start 2018-03-27 --end 2023-03-27 --decomp vmd

Rows, spaces, folds and wolves are btcwolf's own. The trees have no shrinkage and the networks no
softplus, which scikit-learn lacks.
"""

import argparse
import warnings
from dataclasses import replace
from types import SimpleNamespace

from sklearn.base import RegressorMixin
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from btcwolf.engine.backtest.study import Study
from btcwolf.engine.methods import Method
from btcwolf.engine.models import ffnn
from btcwolf.engine.search.spaces import Params
from btcwolf.engine.settings import Settings
from btcwolf.engine.workers import Workers
from btcwolf.jobs.methods import choose_systems
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.runs import Run

ACTIVATIONS = {"sigmoid": "logistic", "softplus": "logistic", "tanh": "tanh", "relu": "relu"}


def stock_model(model: str, p: Params) -> RegressorMixin:
    if model == "rgp":
        return GaussianProcessRegressor(kernels.RBF(p["length"]), alpha=p["noise"], optimizer=None)
    if model == "svr":
        return SVR(**p)
    if model == "knn":
        return KNeighborsRegressor(p["k"], metric=p["metric"])
    if model == "rt":
        return DecisionTreeRegressor(max_leaf_nodes=p["splits"] + 1, min_samples_leaf=p["leaf"])
    return MLPRegressor(
        hidden_layer_sizes=(p["neurons"],) * p["layers"],
        activation=ACTIVATIONS[p["activation"]],
        batch_size=ffnn.BATCH,
        learning_rate_init=ffnn.RATE,
        early_stopping=True,
        validation_fraction=ffnn.HELD_OUT,
        random_state=0,
    )


def by_scikit_learn(model: Method) -> Method:
    def prepare(x, y, query, seed):
        def predict(params):
            usable = params | {"k": min(params["k"], len(y))} if "k" in params else params
            return stock_model(model.name, usable).fit(x, y).predict(query)

        return predict

    return replace(model, load=lambda: SimpleNamespace(prepare=prepare))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prices")
    for option, default in {"start": None, "end": None, "decomp": "all", "model": "all"}.items():
        parser.add_argument(f"--{option}", default=default)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    series = load(Source(data=args.prices, start=args.start, end=args.end))
    run = Run.plan(series, choose_systems(args.decomp, args.model), Settings(backend="reference"))
    study = Study(run.target, run.settings)
    for system in run.systems:
        result = study.run(system._replace(model=by_scikit_learn(system.model)), Workers())
        print(f"{system.label}: {run.board.ratio(result.forecasts):.4f} x naive", flush=True)


if __name__ == "__main__":
    main()
