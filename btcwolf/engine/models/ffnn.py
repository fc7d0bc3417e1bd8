"""A feed-forward network in single precision, trained by Adam with early stopping.

The output layer starts at zero, so a network that finds nothing to learn predicts no change.
Arrays are (units, batch). A constant last unit in every layer carries the biases.
"""

import math
from itertools import pairwise

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Singles
from btcwolf.engine.compiled import inner, kernel
from btcwolf.engine.models import Predictor
from btcwolf.engine.models.arithmetic import expm1, f32, multiply, multiply_rows
from btcwolf.engine.search.spaces import Params

ACTIVATIONS = ("sigmoid", "tanh", "relu", "softplus")
SIGMOID, TANH, RELU, SOFTPLUS = range(4)
BATCH, RATE, MAX_EPOCHS, PATIENCE = 128, 0.01, 200, 10
HELD_OUT = 0.2  # the share of rows that decides when to stop
MIN_GAIN = 1e-4


def prepare(x: Floats, y: Floats, query: Floats, seed: int) -> Predictor:
    held_rows = int(HELD_OUT * len(y)) + 1
    shuffled = np.random.default_rng(seed).permutation(len(y))
    held, taught = _batches(shuffled[:held_rows]), _batches(shuffled[held_rows:])
    asked = len(y) + _batches(np.arange(len(query)))
    batches, known = np.concatenate([taught, held, asked]), len(taught) + len(held)

    with_bias = np.column_stack([np.vstack([x, query]), np.ones(len(x) + len(query))])
    inputs = np.ascontiguousarray(with_bias[batches].transpose(0, 2, 1), f32)
    targets = np.append(y, np.zeros(len(query)))[batches].astype(f32)

    def predict(params: Params) -> Floats:
        hidden = [int(params["neurons"])] * int(params["layers"])
        sizes = np.array([x.shape[1], *hidden, 1])
        state = initial_state(sizes.tolist(), seed)
        units = _aligned_ones(2, len(sizes), max(sizes) + 1, BATCH)
        outputs = targets.copy()
        activation = ACTIVATIONS.index(str(params["activation"]))
        _train(inputs, outputs, len(taught), known, held_rows, sizes, activation, state, units)
        return np.asarray(outputs[known:].ravel()[: len(query)], float)

    return predict


def _aligned_ones(*shape: int) -> Singles:
    """On a cache line's boundary, so that no load straddles two."""
    room = np.ones(math.prod(shape) + 16, f32)
    return room[-room.ctypes.data % 64 // 4 :][: math.prod(shape)].reshape(shape)


def _batches(rows: Ints) -> Ints:
    """Whole batches; the last is filled up from the first."""
    return np.resize(rows, (-(-len(rows) // BATCH), BATCH))


def initial_state(sizes: list[int], seed: int) -> Singles:
    """Rows: Glorot weights, their gradient, Adam's two moments, and the best weights so far."""
    rng = np.random.default_rng(seed)
    layers = [rng.uniform(-1, 1, b * (a + 1)) * (6 / (a + b)) ** 0.5 for a, b in pairwise(sizes)]
    layers[-1][:] = 0
    weights = np.concatenate(layers)
    return np.array([weights, 0 * weights, 0 * weights, 0 * weights, weights], f32)


@kernel
def _train(
    inputs: Singles,
    targets: Singles,
    taught: int,
    known: int,
    held_rows: int,
    sizes: Ints,
    activation: int,
    state: Singles,
    units: Singles,
) -> None:
    """Learn from batches before `taught`, stop by those before `known`, and predict the rest."""
    weights, best, output = state[0], state[4], units[0, len(sizes) - 1, 0]
    lowest, best_epoch, step = np.inf, 0, 0
    for epoch in range(MAX_EPOCHS + 1):
        loss = 0.0
        for batch in range(taught, known):
            forward(inputs[batch], sizes, activation, weights, units)
            for b in range(min(BATCH, held_rows - (batch - taught) * BATCH)):
                loss += (output[b] - targets[batch, b]) * (output[b] - targets[batch, b])
        if loss < lowest - MIN_GAIN * held_rows:
            lowest, best_epoch = loss, epoch
            for i in range(len(weights)):
                best[i] = weights[i]
        if epoch - best_epoch >= PATIENCE or epoch == MAX_EPOCHS:
            break
        for batch in range(taught):
            step += 1
            forward(inputs[batch], sizes, activation, weights, units)
            backward(targets[batch], sizes, activation, state, units)
            _adam(state, step)
    for batch in range(known, len(inputs)):
        forward(inputs[batch], sizes, activation, best, units)
        for b in range(BATCH):
            targets[batch, b] = output[b]


@inner
def forward(x: Singles, sizes: Ints, activation: int, weights: Singles, units: Singles) -> None:
    """Leave each layer's values in units[0], and the activation's slopes in units[1]."""
    for i in range(len(x)):
        for b in range(BATCH):
            units[0, 0, i, b] = x[i, b]
    at = 0
    for layer in range(1, len(sizes)):
        fan_in, width = sizes[layer - 1] + 1, sizes[layer]
        matrix = weights[at : at + width * fan_in].reshape(width, fan_in)
        at += width * fan_in
        values = units[0, layer, :width]
        multiply(matrix, units[0, layer - 1, :fan_in], values)
        if layer < len(sizes) - 1:
            _activate(values.reshape(-1), units[1, layer, :width].reshape(-1), activation)


@inner
def backward(y: Singles, sizes: Ints, activation: int, state: Singles, units: Singles) -> None:
    """Leave the gradient of half the mean squared error in state[1]; units[1] become deltas."""
    last, at = len(sizes) - 1, state.shape[1]
    for b in range(BATCH):
        units[1, last, 0, b] = (units[0, last, 0, b] - y[b]) * f32(1 / BATCH)
    for layer in range(last, 0, -1):
        fan_in, width = sizes[layer - 1] + 1, sizes[layer]
        at -= width * fan_in
        span, delta = slice(at, at + width * fan_in), units[1, layer, :width]
        multiply_rows(delta, units[0, layer - 1, :fan_in], state[1, span].reshape(width, fan_in))
        if layer > 1:
            passed = units[1, 0, :fan_in]  # the input layer has no slopes, so its room is free
            multiply(state[0, span].reshape(width, fan_in).T[:-1], delta, passed)
            for i in range(fan_in - 1):
                for b in range(BATCH):
                    units[1, layer - 1, i, b] *= passed[i, b]


@inner
def _adam(state: Singles, step: int) -> None:
    weights, gradient, mean, square = state[0], state[1], state[2], state[3]
    rate = f32(RATE * np.sqrt(1 - 0.999 ** float(step)) / (1 - 0.9 ** float(step)))
    for i in range(len(weights)):
        g = gradient[i] + f32(1e-15)  # keeps the moments of dead units from turning subnormal
        mean[i] += f32(0.1) * (g - mean[i])
        square[i] += f32(0.001) * (g * g - square[i])
        weights[i] -= rate * mean[i] / (np.sqrt(square[i]) + f32(1e-8))


@inner
def _activate(values: Singles, slopes: Singles, activation: int) -> None:
    one, two = f32(1), f32(2)
    if activation == RELU:
        for i in range(len(values)):
            slopes[i] = one if values[i] > 0 else f32(0)
            values[i] *= slopes[i]
    elif activation == SOFTPLUS:
        for i in range(len(values)):
            z = values[i]
            e = one + expm1(-abs(z))
            s = e / (two + e)  # log(1 + e) = 2 artanh(s), a series that converges fast
            q = s * s
            series = one + q * (f32(1 / 3) + q * (f32(1 / 5) + q * (f32(1 / 7) + q * f32(1 / 8))))
            values[i] = (z if z > 0 else f32(0)) + two * s * series
            slopes[i] = (one if z > 0 else e) / (one + e)
    else:
        stretch = two if activation == TANH else one  # tanh(z) = 2 sigmoid(2z) - 1
        for i in range(len(values)):
            e = one + expm1(-abs(stretch * values[i]))
            s = (one if values[i] > 0 else e) / (one + e)
            values[i], slopes[i] = stretch * (s - one) + one, stretch * stretch * s * (one - s)
