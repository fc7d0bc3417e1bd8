import unicodedata

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.views.charts.raster import AS_BRAILLE, rasterise, strokes

# Braille's dot numbers, as (row from the top, column).
PLACES = dict(zip("12374568", [(row, side) for side in (0, 1) for row in range(4)], strict=True))


def dots(x, y, width, height):
    """The raster as booleans by column, from the bottom up, read from Unicode's own names."""
    picture = np.zeros((height * 4, width * 2), bool)
    for (row, column), bits in np.ndenumerate(rasterise(np.array(x), np.array(y), width, height)):
        for number in unicodedata.name(AS_BRAILLE[bits]).partition("-")[2]:
            picture[row * 4 + PLACES[number][0], column * 2 + PLACES[number][1]] = True
    return picture[::-1].T


@given(st.integers(2, 2000), st.integers(1, 40), st.integers(1, 12), st.integers(0, 99))
def test_every_point_is_on_an_unbroken_line(points, width, height, seed):
    x, y = np.linspace(0, 0.9999, points), np.random.default_rng(seed).random(points)
    picture = dots(x, y, width, height)
    across, up = (x * width * 2).astype(int), (y * height * 4).astype(int)
    assert picture[across, up].all()
    assert picture.any(axis=1).all()
    assert np.flatnonzero(picture.any(axis=0)).tolist() == list(range(up.min(), up.max() + 1))


def test_one_spike_in_a_million_points_survives():
    y = np.full(1_000_000, 0.5)
    y[[250_500, 750_500]] = 1, 0
    picture = dots(np.linspace(0, 1, len(y)), y, 50, 5)
    assert picture[25, -1] and picture[75, 0]
    assert picture[:, -1].sum() == picture[:, 0].sum() == 1


def test_nan_leaves_a_gap():
    picture = dots([0, 0.25, 0.5, 0.75, 1], [0.5, 0.5, np.nan, 0.5, 0.5], 5, 1)
    assert np.flatnonzero(picture.any(axis=1)).tolist() == [0, 1, 2, 7, 8, 9]


def test_a_canvas_may_be_larger_than_the_terminal():
    assert dots([0, 1], [0, 1], 300, 90)[[0, -1], [0, -1]].all()


def test_a_stroke_runs_in_any_direction_and_skips_hidden_points():
    starts, ends = np.array([[0.1, 1.0], [np.nan, 0.5]]), np.array([[0.1, 0.0], [0.9, 0.5]])
    dots = strokes(starts, ends, 2, 2)
    assert ["".join(line) for line in AS_BRAILLE[dots]] == ["⡇⠀", "⡇⠀"]


@given(st.integers(1, 20), st.integers(1, 8), st.floats(0, 1), st.floats(0, 1))
def test_a_straight_line_is_about_one_dot_thick(width, height, start, end):
    picture = dots([0, 1], [start, end], width, height)
    assert picture.sum() <= picture.any(axis=0).sum() + 2 * width


def test_no_stroke_draws_nothing():
    assert not strokes(np.full((1, 2), np.nan), np.zeros((1, 2)), 3, 2).any()
