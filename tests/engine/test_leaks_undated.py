"""Feature functions that return rows without their dates."""

import sys

import numpy as np
import pandas as pd
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from btcwolf.engine.leaks.probe import probe
from tests.support import random_walk

BARS = random_walk(120)
PRICES = pd.Series(BARS.close, pd.DatetimeIndex(BARS.times, name="Date"), name="Close")


def table(p, center):
    return pd.DataFrame({"step": p.diff(), "mean": p.rolling(7, center=center).mean()})


def windows(values):
    return np.array([values[end - 5 : end] for end in range(5, len(values) + 1)])


def reaches(build):
    return [column.reach for column in probe(build, PRICES).columns]


UNDATE = {
    "reset_index": lambda t: t.dropna().reset_index(drop=True),
    "date column": lambda t: t.dropna().reset_index(),
    "ignore_index": lambda t: t.dropna(ignore_index=True),
    "to_numpy": lambda t: t.dropna().to_numpy(np.float32),
    "values": lambda t: t.dropna().values,
    "asarray": lambda t: np.asarray(t.dropna()),
    "columns": lambda t: np.column_stack([cells for _, cells in t.dropna().items()]),
    "arithmetic after": lambda t: np.arcsinh(t.dropna().to_numpy()),
    "windows": lambda t: windows(t.dropna().to_numpy()),
}


@pytest.mark.parametrize("name", UNDATE)
def test_a_centred_mean_is_told_from_a_trailing_one(name):
    assert reaches(lambda p: UNDATE[name](table(p, center=True))) == [0, 3]
    assert reaches(lambda p: UNDATE[name](table(p, center=False))) == [0, 0]


def test_an_earlier_array_of_all_prices_hides_nothing():
    def build(p):
        logs = pd.Series(np.log(p.to_numpy()), p.index)
        return pd.DataFrame({"log": logs, "next": logs.shift(-1)}).dropna().to_numpy()

    assert reaches(build) == [0, 1]


def test_a_lead_made_after_the_dates_are_gone_is_found():
    def build(p, ahead):
        rows = table(p, center=False).dropna().reset_index(drop=True)
        return rows.assign(other=rows["step"].shift(-ahead)).dropna().reset_index(drop=True)

    assert reaches(lambda p: build(p, 2)) == [0, 0, 2]
    assert reaches(lambda p: build(p, -2)) == [0, 0, 0]


HONEST = {
    "numbered afresh": lambda p: table(pd.Series(p.values), False).dropna(ignore_index=True),
    "returns": lambda p: np.diff(p) / p.iloc[:-1].to_numpy(),
    "slices": lambda p: np.column_stack([p.iloc[:-1].values, p.iloc[1:].values]),
    "slices of two kinds": lambda p: np.column_stack([p.iloc[:-1].values, p.values[1:]]),
    "target dropped": lambda p: table(p, False).assign(y=p.shift(-2)).dropna().to_numpy()[:, :2],
    "target aside": lambda p: (np.diff(p), p.shift(-1).dropna().to_numpy())[0],
    "rows dropped by value": lambda p: p[p.diff() < p.shift() / 50].to_numpy(),
    "loop": lambda p: [p.iloc[t] - p.iloc[t - 5 : t].values.mean() for t in range(5, len(p))],
}


@pytest.mark.parametrize("name", HONEST)
def test_honest_arrays_raise_no_alarm(name):
    assert not any(reaches(HONEST[name]))


def test_windows_are_judged_by_feature():
    def build(p):
        scaled = (p - p.min()) / (p.max() - p.min())
        return sliding_window_view(np.column_stack([p, scaled]), 10, axis=0).transpose(0, 2, 1)

    plain, scaled = probe(build, PRICES).columns
    assert (plain.name, plain.reach, scaled.name, scaled.cause) == ("0", 0, "1", "whole-series")


def test_no_hook_is_left_behind():
    reaches(lambda p: p.diff().dropna().to_numpy() if len(p) == len(PRICES) else 1 / 0)
    assert sys.getprofile() is None
