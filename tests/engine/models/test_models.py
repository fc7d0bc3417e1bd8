import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from btcwolf.engine.methods import MODELS
from btcwolf.engine.models import active_set, conjugate, dual, low_rank, rbf
from btcwolf.engine.search.spaces import params_at

seeds, places = st.integers(0, 999), st.tuples(*[st.floats(0, 1)] * 3)


def problem(seed, rows=200):
    rng = np.random.default_rng(seed)
    x = (
        rng.normal(size=(rows + 40, 5)).astype(np.float32).astype(float)
    )  # as sklearn's trees see it
    y = np.sin(x[:, 0]) + 0.5 * x[:, 1] * x[:, 2] + 0.3 * rng.normal(size=len(x))
    return x[:rows], y[:rows], x[rows:]


def preparer(model):
    return MODELS[model].code().prepare


def ours(model, place, x, y, query, **fixed):
    params = params_at(MODELS[model].space, place[: len(MODELS[model].space)]) | fixed
    return params, preparer(model)(x, y, query, 0)(params)


@given(seeds, places)
def test_rgp_equals_scikit_learn_by_either_solver(seed, place):
    x, y, query = problem(seed)
    p, predicted = ours("rgp", place, x, y, query)
    theirs = GaussianProcessRegressor(kernels.RBF(p["length"]), alpha=p["noise"], optimizer=None)
    np.testing.assert_allclose(predicted, theirs.fit(x, y).predict(query), atol=2e-3)


@pytest.mark.parametrize(
    ("length", "noise", "iterated"),
    [(30, 1e-3, True), (100, 1e-3, True), (8, 0.3, True), (1.5, 10, True), (3, 1e-3, False)],
)
def test_rgp_iterates_where_that_pays_and_keeps_three_digits(length, noise, iterated):
    rng = np.random.default_rng(0)
    x = rng.standard_t(5, (703, 12)).clip(-8, 8)
    x[100:150] = x[100]  # a market that was shut
    x, y, query = x[:603], 0.3 * x[:603, 0] + rng.normal(size=603), x[603:]
    theirs = GaussianProcessRegressor(kernels.RBF(length), alpha=noise, optimizer=None).fit(x, y)
    predicted = preparer("rgp")(x, y, query, 0)({"length": length, "noise": noise})
    np.testing.assert_allclose(predicted, theirs.predict(query), atol=1e-3)
    squared = rbf.squared_distances(x, x, np.float32)
    assert (conjugate.solve(squared, y, 0.5 / length**2, noise, 75) is not None) == iterated


def test_the_kernel_less_one_keeps_its_digits_however_small_it_is():
    squared, row = np.geomspace(1e-12, 1e3, 999, dtype=np.float32), np.empty(999, np.float32)
    rbf.fill_row(squared, 1.0, row)
    np.testing.assert_allclose(row, np.expm1(-squared.astype(float)), rtol=4e-7)


@pytest.mark.parametrize("model", MODELS)
def test_a_candidate_does_not_depend_on_those_before_it(model):
    space, data = MODELS[model].space, problem(2)
    candidates = [params_at(space, at) for at in np.random.default_rng(0).random((6, len(space)))]
    one, other = (preparer(model)(*data, 0) for _ in range(2))
    backwards = [other(params) for params in reversed(candidates)]
    np.testing.assert_array_equal([one(params) for params in candidates], backwards[::-1])


@pytest.mark.parametrize(("length", "is_low_rank"), [(3, False), (300, True), (1e4, True)])
@pytest.mark.parametrize("noise", [1e-4, 1e-8])
def test_nearly_noise_free_rgp_equals_scikit_learn_at_any_rank(length, is_low_rank, noise):
    x, _, query = problem(0, rows=600)
    y = x.sum(axis=1) + 0.01 * x[:, 0] ** 2
    theirs = GaussianProcessRegressor(kernels.RBF(length), alpha=noise, optimizer=None).fit(x, y)
    predicted = preparer("rgp")(x, y, query, 0)({"length": length, "noise": noise})
    np.testing.assert_allclose(predicted, theirs.predict(query), atol=1e-4)
    assert (low_rank.predict(x, y, query, 0.5 / length**2, noise, 75) is not None) == is_low_rank


def test_rgp_gives_nan_where_the_matrix_has_no_factor():
    x, y, query = problem(0)
    assert np.isnan(preparer("rgp")(x, y, query, 0)({"length": 300, "noise": 1e-30})).all()


@given(seeds, places)
def test_svr_equals_libsvm_to_its_tolerance(seed, place):
    x, y, query = problem(seed)
    params, predicted = ours("svr", place, x, y, query)
    np.testing.assert_allclose(
        predicted, SVR(**params, tol=1e-6).fit(x, y).predict(query), atol=0.01
    )


@pytest.mark.parametrize(("gamma", "limit"), [(1e-4, 500), (1e-3, 30)])
def test_newtons_method_alone_solves_an_svr_with_a_flat_kernel(gamma, limit):
    x, _, query = problem(0, rows=300)
    x[:20] = x[20]
    y = x.sum(axis=1) / 2
    theirs = SVR(gamma=gamma, C=limit, epsilon=1e-4, tol=1e-4).fit(x, y).predict(query)
    found = dual.at_zero(rbf.squared_distances(x, x, np.float32), y, gamma, float(limit), 1e-4)
    active_set.optimise(found, 3000)
    assert (found.residual + found.up).max() - (found.residual + found.down).min() < 1e-3
    assert abs(found.beta.sum()) < 1e-6
    assert np.abs(found.beta).max() <= limit
    exact = y - (rbf.rbf(x, x, gamma) - 1) @ found.beta
    np.testing.assert_allclose(found.residual, exact, atol=1e-4)
    predicted = preparer("svr")(x, y, query, 0)({"gamma": gamma, "C": limit, "epsilon": 1e-4})
    np.testing.assert_allclose(predicted, theirs, atol=3e-3)


@given(seeds, places)
def test_knn_equals_scikit_learn(seed, place):
    x, y, query = problem(seed)
    p, predicted = ours("knn", place, x, y, query)
    theirs = KNeighborsRegressor(min(p["k"], len(y)), metric=p["metric"]).fit(x, y)
    np.testing.assert_allclose(predicted, theirs.predict(query), atol=1e-12)


@given(seeds, places, st.integers(8, 60))
def test_rt_equals_scikit_learn_with_its_leaves_shrunk(seed, place, leaf):
    x, y, query = problem(seed)
    p, predicted = ours("rt", place, x, y, query, leaf=leaf)  # smaller leaves tie between features
    tree = DecisionTreeRegressor(max_leaf_nodes=p["splits"] + 1, min_samples_leaf=leaf).fit(x, y)
    rows = tree.tree_.n_node_samples[tree.apply(query)]
    np.testing.assert_allclose(predicted, tree.predict(query) * rows / (rows + p["shrink"]))


def test_a_full_tree_returns_its_training_targets_even_when_they_are_tiny():
    x, y, _ = problem(1, rows=100)
    predict = preparer("rt")(x, y * 1e-3, x, 0)
    np.testing.assert_allclose(predict({"splits": 200, "leaf": 1, "shrink": 0}), y * 1e-3)


@pytest.mark.parametrize("model", MODELS)
def test_constant_inputs_and_targets_give_no_change(model):
    _, predicted = ours(model, (0.5,) * 3, np.zeros((60, 4)), np.zeros(60), np.zeros((7, 4)))
    np.testing.assert_allclose(predicted, np.zeros(7), atol=1e-6)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("protocol", ["causal", "same-day"])
def test_each_tick_marks_where_its_value_is(model, protocol):
    for axis in MODELS[model].space_under(protocol):
        assert len(axis.ticks()) >= 3
        for place, label in axis.ticks():
            value = axis.at(place)
            assert value == (label if isinstance(value, str) else float(label))


@given(seeds, places)
def test_linear_equals_scikit_learns_ridge(seed, place):
    x, y, query = problem(seed)
    p, predicted = ours("linear", place, x, y, query)
    theirs = Ridge(p["alpha"], fit_intercept=False).fit(x, y).predict(query)
    np.testing.assert_allclose(predicted, theirs, atol=1e-9)
