import numpy as np

from btcwolf.views.charts.terrain import LEVELS, Trials, terrain


def test_the_ground_peaks_where_errors_are_lowest_and_is_bare_where_nobody_went():
    places = np.random.default_rng(0).random((400, 2)) * [0.5, 1]
    errors = np.hypot(*(places - [0.25, 0.75]).T)
    levels = terrain(Trials(places, errors), 20, 40)
    assert levels[5, 10] == LEVELS
    assert levels[19, 10] < LEVELS / 2
    assert not levels[:, -1].any()
