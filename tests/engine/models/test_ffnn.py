from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit
from sklearn.neural_network import MLPRegressor

from btcwolf.engine.models import ffnn

PLAIN = {
    "sigmoid": expit,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "softplus": lambda z: np.logaddexp(0, z),
}


def plain_network(weights, sizes, activation, x):
    for layer, (a, b) in enumerate(pairwise(sizes), 2):
        matrix, weights = weights[: b * (a + 1)].reshape(b, a + 1), weights[b * (a + 1) :]
        x = matrix[:, :-1] @ x + matrix[:, -1:]
        x = PLAIN[activation](x) if layer < len(sizes) else x
    return x[0]


@pytest.mark.parametrize("activation", ffnn.ACTIVATIONS)
@pytest.mark.parametrize("sizes", [[3, 6, 1], [7, 4, 4, 4, 1], [1, 5, 5, 1]])
def test_outputs_and_gradients_equal_a_plain_network(activation, sizes):
    rng, code = np.random.default_rng(0), ffnn.ACTIVATIONS.index(activation)
    state = ffnn.initial_state(sizes, 0)
    state[0] = rng.normal(0, 0.7, state.shape[1])
    x = np.r_[3 * rng.normal(size=(sizes[0], ffnn.BATCH)), np.ones((1, ffnn.BATCH))].astype("f")
    y = rng.normal(size=ffnn.BATCH).astype("f")
    units = np.ones((2, len(sizes), max(sizes) + 1, ffnn.BATCH), "f")
    ffnn.forward(x, np.array(sizes), code, state[0], units)
    ffnn.backward(y, np.array(sizes), code, state, units)

    def output(weights):
        return plain_network(weights, sizes, activation, x[:-1].astype(float))

    def loss(weights):
        return np.mean((output(weights) - y) ** 2) / 2

    weights = state[0].astype(float)
    slopes = [(loss(weights + h) - loss(weights - h)) / 2e-7 for h in 1e-7 * np.eye(len(weights))]
    np.testing.assert_allclose(units[0, -1, 0], output(weights), atol=2e-4)
    np.testing.assert_allclose(state[1], slopes, atol=2e-4, rtol=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("activation", ffnn.ACTIVATIONS)
def test_it_learns_about_as_well_as_scikit_learn(activation):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1300, 4))
    y = np.abs(x[:, 0]) + np.sin(x[:, 1]) + 0.3 * rng.normal(size=1300)
    params = {"neurons": 16, "layers": 2, "activation": activation}
    predicted = ffnn.prepare(x[:1000], y[:1000], x[1000:], 0)(params)
    theirs = MLPRegressor(hidden_layer_sizes=(16, 16), random_state=0).fit(x[:1000], y[:1000])
    errors = [np.std(p - y[1000:]) for p in (predicted, theirs.predict(x[1000:]))]
    assert errors[0] < 1.1 * errors[1] < 0.45


def test_on_noise_it_predicts_next_to_nothing():
    rng = np.random.default_rng(0)
    predict = ffnn.prepare(rng.normal(size=(900, 9)), rng.normal(size=900), np.eye(9), 0)
    assert np.abs(predict({"neurons": 64, "layers": 3, "activation": "relu"})).max() < 0.2
