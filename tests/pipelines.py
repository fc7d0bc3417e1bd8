"""Forecasting pipelines as papers write them, honest and leaky, each with its right verdict."""

import numpy as np
import pandas as pd
import pywt
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict, train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from vmdpy import VMD


def lags(p, count=3):
    return pd.DataFrame({f"lag{k}": p.shift(k) for k in range(1, count + 1)}).dropna()


def holdout(model, x, y, test=None):
    """Fit on the first 80%, and forecast the rest."""
    x = x.replace([np.inf, -np.inf], np.nan).dropna()
    split = len(x) - test if test else int(0.8 * len(x))
    model.fit(x[:split], y[x.index[:split]])
    return pd.Series(model.predict(x[split:]), x.index[split:])


def forest(seed=0):
    return RandomForestRegressor(5, max_depth=6, random_state=seed)


def scaled_first(model, scaler=MinMaxScaler):
    def forecast(p):
        fitted = scaler().fit(p.to_numpy()[:, None])
        z = pd.Series(fitted.transform(p.to_numpy()[:, None])[:, 0], p.index)
        made = holdout(model, lags(z), z)
        return pd.Series(fitted.inverse_transform(made.to_numpy()[:, None])[:, 0], made.index)

    return forecast


def scaled_inputs(model):
    def forecast(p):
        x = lags(p).assign(step=p.diff().shift()).dropna()
        return holdout(model, pd.DataFrame(MinMaxScaler().fit_transform(x), x.index), p)

    return forecast


def shuffled(seed, dated=True):
    def forecast(p):
        x = lags(p)
        train, test, y, _ = train_test_split(x, p[x.index], test_size=0.2, random_state=seed)
        made = LinearRegression().fit(train, y).predict(test)
        return pd.Series(made, test.index) if dated else made

    return forecast


def walk(p, last=30, peek=0):
    """Refit for each date, and for the date after the last."""
    values, made = p.to_numpy(), []
    for t in range(len(p) - last, len(p) + 1):
        past = values[t - 100 : t + peek]
        made.append(np.polyval(np.polyfit(past[:-1], past[1:], 1), values[t - 1]))
    return pd.Series(made, p.index[-last:].append(p.index[-1:] + pd.Timedelta(days=1)))


def denoised(values):
    rough, *details = pywt.wavedec(np.array(values), "db4", level=2)
    return pywt.waverec([rough, *(0 * detail for detail in details)], "db4")[: len(values)]


def wavelet_walk(p):
    made = [denoised(p.iloc[t - 64 : t])[-1] for t in range(len(p) - 30, len(p))]
    return pd.Series(made, p.index[-30:])


def vmd_hybrid(p):
    p = p.iloc[-200:]
    modes = (
        pd.Series(m, p.index) for m in VMD(p.to_numpy() / p.iloc[0], 2000, 0, 3, 0, 1, 1e-4)[0]
    )
    return p.iloc[0] * sum(holdout(LinearRegression(), lags(mode), mode) for mode in modes)


def arima(p, fit_on=0.8, one_step=True):
    from statsmodels.tsa.arima.model import ARIMA

    values, split = p.to_numpy()[-300:], 240
    fitted = ARIMA(values[: int(fit_on * 300)], order=(1, 1, 0)).fit()
    made = fitted.apply(values).predict(split) if one_step else fitted.forecast(60)
    return pd.Series(made, p.index[-60:])


def hp_trend(p):
    from statsmodels.tsa.filters.hp_filter import hpfilter

    return holdout(Ridge(), lags(pd.Series(hpfilter(p.to_numpy())[1], p.index)), p)


def log_returns(p):
    with np.errstate(invalid="ignore"):
        steps = np.log(p).diff().dropna()
    return (p.shift() * np.exp(holdout(Ridge(), lags(steps), steps))).dropna()


def direction(p, lag=1):
    x = pd.DataFrame({"step": 100 * p.pct_change().shift(lag)})
    return holdout(LogisticRegression(), x, p.diff() > 0)


def by_origin(p):
    return holdout(LinearRegression(), p.iloc[:-1].to_frame(), p.shift(-1))


def with_training_rows(p):
    x = lags(p)
    train = x[: int(0.8 * len(x))]
    return pd.Series(LinearRegression().fit(train, p[train.index]).predict(x), x.index)


def cross_validated(p):
    x = lags(p)
    folds = KFold(3, shuffle=True, random_state=0)
    return pd.Series(cross_val_predict(Ridge(), x, p[x.index], cv=folds), x.index)


def renumbered(p):
    table = lags(p).assign(y=p).reset_index(drop=True)
    return holdout(Ridge(), table.drop(columns="y"), table["y"])


def without_outliers(p):
    steps = p.pct_change()
    calm = p[(steps - steps.mean()).abs() < 3 * steps.std()]
    return holdout(Ridge(), lags(calm), calm)


def from_bars(model, **same_day):
    def forecast(bars):
        x = bars.assign(
            place=(bars.Close - bars.Low) / (bars.High - bars.Low),
            Volume=bars.Volume.pct_change(),
        ).shift()
        extra = {name: bars[name].shift(lag) for name, lag in same_day.items()}
        return holdout(model, x.join(pd.DataFrame(extra, x.index).add_prefix("extra ")), bars.Close)

    return forecast


HONEST = {
    "no change": lambda p: p.shift(),
    "80/20 ridge": lambda p: holdout(Ridge(), lags(p), p),
    "80/20 forest": lambda p: holdout(forest(), lags(p), p),
    "80/20 unseeded forest": lambda p: holdout(forest(None), lags(p), p),
    "scaler fitted on training rows": lambda p: holdout(
        make_pipeline(MinMaxScaler(), KNeighborsRegressor()), lags(p), p
    ),
    "last 30 bars": lambda p: holdout(LinearRegression(), lags(p), p, test=30),
    "last bar": lambda p: holdout(LinearRegression(), lags(p), p, test=1),
    "log returns": log_returns,
    "direction": direction,
    "walk forward": walk,
    "wavelet walk": wavelet_walk,
    "arima": arima,
    "arima from one origin": lambda p: arima(p, one_step=False),
    "array": lambda p: holdout(Ridge(), lags(p), p).to_numpy()[:, None],
    "list": lambda p: wavelet_walk(p).tolist(),
    "renumbered": renumbered,
    "date column": lambda p: walk(p).rename("made").rename_axis("ds").reset_index(),
    "beside the actuals": lambda p: pd.DataFrame({"actual": p, "made": walk(p)}).dropna(),
    "interval": lambda p: pd.DataFrame({q: p.rolling(20).quantile(q).shift() for q in (0.1, 0.9)}),
    "scaler that cancels out": scaled_first(LinearRegression()),
}
LEAKY = {
    "min-max, svr": (scaled_first(SVR()), "whole-series"),
    "min-max, light ridge": (scaled_first(Ridge(1e-6)), "whole-series"),
    "min-max, forest": (scaled_first(forest()), "whole-series"),
    "z-score, ridge": (scaled_first(Ridge(), StandardScaler), "whole-series"),
    "min-max inputs, tree": (scaled_inputs(DecisionTreeRegressor(random_state=0)), "whole-series"),
    "min-max inputs, boosting": (
        scaled_inputs(GradientBoostingRegressor(n_estimators=10, random_state=0)),
        "whole-series",
    ),
    "min-max inputs, knn": (scaled_inputs(KNeighborsRegressor()), "whole-series"),
    "shuffled": (shuffled(0), "shuffled"),
    "shuffled, unseeded": (shuffled(None), "shuffled"),
    "shuffled, array": (shuffled(0, dated=False), "whole-series"),
    "cross-validated": (cross_validated, "whole-series"),
    "vmd": (vmd_hybrid, "whole-series"),
    "wavelet": (lambda p: holdout(Ridge(), lags(pd.Series(denoised(p), p.index)), p), "next-bars"),
    "hp trend": (hp_trend, "next-bars"),
    "arima fitted on everything": (lambda p: arima(p, fit_on=1), "whole-series"),
    "unshifted mean": (
        lambda p: holdout(forest(), lags(p).assign(m=p.rolling(5).mean()), p),
        "own-date",
    ),
    "centred mean": (lambda p: p.rolling(7, center=True).mean().shift(), "next-bars"),
    "same-day direction": (lambda p: direction(p, lag=0), "own-date"),
    "walk that trains on its date": (lambda p: walk(p, peek=1), "own-date"),
    "indexed by origin": (by_origin, "own-date"),
    "the price itself": (lambda p: p.rename("actual"), "own-date"),
    "one column of two": (lambda p: pd.DataFrame({"fair": p.shift(), "cheat": p}), "own-date"),
    "training rows too": (with_training_rows, "in-sample"),
    "outliers dropped": (without_outliers, "row-choice"),
}
HONEST_ON_BARS = {"yesterday's bar": from_bars(Ridge()), "forest on bars": from_bars(forest())}
LEAKY_ON_BARS = {
    "same-day high": (from_bars(forest(), High=0), "own-date"),
    "same-day open": (from_bars(Ridge(), Open=0), "own-date"),
    "same-day volume": (from_bars(Ridge(), Volume=0), "own-date"),
    "tomorrow's volume": (from_bars(Ridge(), Volume=-1), "next-bars"),
}
