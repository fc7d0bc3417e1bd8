"""How each forecaster did across many runs."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from btcwolf.engine.evaluate.scoreboard import NAIVE
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.methods import System
from btcwolf.runs import Run

Forecaster = System | str  # naive, the baselines and the combination go by name

TIE = 1e-9  # a forecast of no change comes back from its logarithm off by rounding


class Finish(NamedTuple):
    """One forecaster in one run. The ratio is the run's leading score."""

    run: Run
    rank: float
    ratio: float
    won: bool


@dataclass(frozen=True)
class Placing:
    """Named as in JSON and CSV. Rates are in percent of the runs that it finished."""

    runs: int
    mean_rank: float
    mean_ratio: float
    worst_ratio: float
    seed_spread: float  # deviation over seeds, averaged over series and periods; NaN for one seed
    wins: int  # by more than luck, corrected for everything that the batch tried
    win_rate: float
    ahead_rate: float  # with a lower error than the benchmark, if only by luck

    @classmethod
    def of(cls, finishes: Sequence[Finish]) -> "Placing":
        by_test = defaultdict(list)
        for finish in finishes:  # only seeds share a series, as each period has its own cut
            by_test[finish.run.series].append(finish.ratio)
        spreads = [np.std(seeds, ddof=1) for seeds in by_test.values() if len(seeds) > 1]
        ratios = np.array([finish.ratio for finish in finishes])
        wins = sum(finish.won for finish in finishes)
        return cls(
            runs=len(finishes),
            mean_rank=float(np.mean([finish.rank for finish in finishes])),
            mean_ratio=float(ratios.mean()),
            worst_ratio=float(ratios.max()),
            seed_spread=float(np.mean(spreads)) if spreads else math.nan,
            wins=wins,
            win_rate=100 * wins / len(finishes),
            ahead_rate=100 * float(np.mean(ratios < 1 - TIE)),
        )


def placings(runs: Sequence[Run], *, systems_only: bool = False) -> dict[Forecaster, Placing]:
    """Best mean rank first."""
    placed = {who: Placing.of(its) for who, its in finishes(runs, systems_only).items()}
    return dict(sorted(placed.items(), key=lambda item: (item[1].mean_rank, item[1].mean_ratio)))


def finishes(runs: Sequence[Run], systems_only: bool = False) -> dict[Forecaster, list[Finish]]:
    found = defaultdict(list)
    for run in runs:
        for who, finish in _finishes(run, systems_only):
            found[who].append(finish)
    return dict(found)


def _finishes(run: Run, systems_only: bool) -> Iterator[tuple[Forecaster, Finish]]:
    board = run.board
    others = {} if systems_only else {NAIVE: run.target.naive, **run.extras}
    field: list[tuple[Forecaster, Forecasts]] = [*board.systems.items(), *others.items()]
    losses = np.array([board.losses(forecasts).mean() for _, forecasts in field])
    for (who, forecasts), loss in zip(field, losses, strict=True):
        tied = np.isclose(losses, loss, TIE, 0)
        rank = np.sum((losses < loss) & ~tied) + (tied.sum() + 1) / 2  # equals share their ranks
        yield who, Finish(run, float(rank), board.ratio(forecasts), _won(run, who))


def _won(run: Run, who: Forecaster) -> bool:
    if isinstance(who, System):
        return who in run.winners
    return run.is_win(run.extra_scores.get(who, run.board.naive))
