"""Grey wolf optimisation (Mirjalili, Mirjalili and Lewis, 2014) of any loss on the unit cube."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The pack after an iteration; iteration 0 is the random start. Lower fitness is better."""

    iteration: int
    positions: Floats  # (wolves, dimensions), in the unit cube
    fitness: Floats  # (wolves,)
    leaders: Floats  # (3, dimensions): alpha, beta and delta, the best so far
    leader_fitness: Floats  # (3,)


Move = Callable[[Floats, Floats, float, np.random.Generator], Floats]


def encircle(pack: Floats, leaders: Floats, a: float, rng: np.random.Generator) -> Floats:
    """X <- mean over leaders L of L - A |C L - X|, with A ~ U(-a, a) and C ~ U(0, 2)."""
    r1, r2 = rng.random((2, 3, *pack.shape))
    lead = leaders[:, None]
    aims = lead - a * (2 * r1 - 1) * np.abs(2 * r2 * lead - pack)
    return np.asarray(aims.mean(axis=0).clip(-1, 1))


def scatter(pack: Floats, leaders: Floats, a: float, rng: np.random.Generator) -> Floats:
    """Random search: the control that spends the same budget and learns nothing."""
    return rng.uniform(-1, 1, pack.shape)


MOVES: dict[str, Move] = {"gwo": encircle, "random": scatter}


def hunt(
    loss: Callable[[Floats], Floats],
    dimensions: int,
    *,
    wolves: int,
    iterations: int,
    seed: int,
    move: Move = encircle,
) -> Iterator[Snapshot]:
    """Minimise `loss`, which scores a whole pack at once, and yield every state of the pack."""
    rng = np.random.default_rng(seed)
    # The method favours the origin, so the wolves run in a cube centred on it.
    pack = rng.uniform(-1, 1, (wolves, dimensions))
    leaders, leader_fitness = np.empty((0, dimensions)), np.empty(0)
    for iteration in range(iterations + 1):
        positions = (pack + 1) / 2
        fitness = loss(positions)
        fitness = np.where(np.isnan(fitness), np.inf, fitness)
        known = np.concatenate([leader_fitness, fitness])
        best = np.argsort(known, kind="stable")[:3]
        leaders, leader_fitness = np.concatenate([leaders, pack])[best], known[best]
        yield Snapshot(iteration, positions, fitness, (leaders + 1) / 2, leader_fitness)
        if iteration < iterations:
            pack = move(pack, leaders, 2 * (1 - iteration / iterations), rng)
