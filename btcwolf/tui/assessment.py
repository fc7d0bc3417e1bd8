"""One series' risk, kept for each horizon once it is known. Watch hands it on to Forecast."""

from btcwolf.engine.backtest.split import longest_horizon
from btcwolf.jobs.risk import Risk
from btcwolf.jobs.watch import Watched
from btcwolf.prices.series import PriceSeries

HORIZONS = 1, 3, 7, 14, 30, 90


class Assessment:
    """Making one costs nothing. `watched` and `at` may take a while, and belong in a thread."""

    def __init__(self, series: PriceSeries, watched: Watched | None = None) -> None:
        self.series, self._watched = series, watched
        self._risks: dict[int, Risk] = {}

    @property
    def horizons(self) -> list[int]:
        """The usual ones, as far as the series is long enough."""
        return [each for each in HORIZONS if each <= longest_horizon(self.series.bars)]

    def watched(self) -> Watched:
        if self._watched is None:
            self._watched = Watched.of(self.series.name, self.series)
        return self._watched

    def at(self, horizon: int) -> Risk:
        if horizon not in self._risks:
            self._risks.setdefault(horizon, self.watched().risk.further(horizon))
        return self._risks[horizon]
