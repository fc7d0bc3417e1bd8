import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.engine.search.gwo import hunt, scatter


def sphere(x):
    return (x**2).sum(axis=1)


def ackley(x):
    ripple = np.exp(np.cos(2 * np.pi * x).mean(axis=1))
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt((x**2).mean(axis=1))) - ripple


def best(loss, dimensions, **options):
    *_, last = hunt(loss, dimensions, **options)
    return last.leader_fitness[0]


@pytest.mark.parametrize(("function", "bound", "goal"), [(sphere, 100, 1e-24), (ackley, 32, 1e-12)])
def test_published_benchmarks(function, bound, goal):
    """Mirjalili and others report 6.6e-28 and 1.1e-13 with these settings."""

    def loss(unit):
        return function(bound * (2 * unit - 1))

    assert np.median([best(loss, 30, wolves=30, iterations=500, seed=s) for s in range(3)]) < goal


@pytest.mark.parametrize("optimum", [(0.13, 0.82, 0.71), (0.0, 1.0, 0.97)])
def test_a_shifted_optimum_is_found_at_the_default_budget_and_better_than_by_chance(optimum):
    def distances(**move):
        options = {"wolves": 12, "iterations": 20} | move
        return [best(lambda u: sphere(u - optimum), 3, seed=s, **options) ** 0.5 for s in range(20)]

    assert np.median(distances()) < min(0.02, np.median(distances(move=scatter)) / 4)


@given(st.integers(3, 9), st.integers(1, 6), st.integers(1, 4), st.integers(0, 999))
def test_snapshots_hold_the_pack_and_the_three_best_so_far(wolves, iterations, dimensions, seed):
    def loss(unit):
        return sphere(unit - 0.3)

    snapshots = list(hunt(loss, dimensions, wolves=wolves, iterations=iterations, seed=seed))
    assert [s.iteration for s in snapshots] == list(range(iterations + 1))
    seen = []
    for snapshot in snapshots:
        seen += loss(snapshot.positions).tolist()
        assert snapshot.positions.shape == (wolves, dimensions)
        assert ((snapshot.positions >= 0) & (snapshot.positions <= 1)).all()
        assert snapshot.fitness.tolist() == seen[-wolves:]
        assert snapshot.leader_fitness.tolist() == sorted(seen)[:3]
        assert loss(snapshot.leaders).tolist() == sorted(seen)[:3]


def test_a_wolf_that_cannot_be_scored_never_leads():
    def loss(unit):
        return np.where(unit[:, 0] < 0.5, np.nan, unit[:, 0])

    assert 0.5 <= best(loss, 1, wolves=8, iterations=10, seed=0) < 0.55
