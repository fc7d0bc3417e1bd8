"""How large earlier errors were, as known at each origin."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.forecasts import unknown_from

SHARES = np.array([0.25, 0.5, 0.8, 0.9, 0.95, 0.98])
REMEMBERED = 750  # errors
RERANK = 10  # origins between rankings
WARM_UP = 10
STALE = 5  # unchanged closes in a row, after which the market counts as shut
OUTLIER = 2  # times the size that 95% stay within; a larger one adds no more to the mean
CHANCE_STRETCH = 8  # the squared log stretch that one independent error can show by chance


@dataclass(frozen=True, eq=False)
class PastErrors:
    """Absolute errors, in units of their own sigma. Arrays have a row for each origin."""

    horizon: int
    independent: Floats  # how many, as those of a long horizon overlap
    mean: Floats
    quantiles: Floats  # a column for each of SHARES

    def drawn_to(self, expected: Floats) -> Floats:
        """The mean, which leaves `expected` only as far as it differs beyond chance."""
        stretch = np.log(self.mean / expected)
        evidence = np.maximum(self.independent * stretch**2 / CHANCE_STRETCH, 1)
        return np.asarray(expected * np.exp(stretch * (1 - evidence**-2)))


def past_errors(
    sizes: Floats, levels: Floats, horizon: int, start: int, base_sizes: Floats | None = None
) -> PastErrors:
    """For the origins from `start`. `sizes` has an entry for each origin whose outcome is known.

    Before a system's first forecast, its sizes are those of the base forecast, `base_sizes`.
    """
    kept = _telling_rows(np.diff(levels, prepend=levels[0])) - horizon
    kept = kept[kept >= 0]
    sizes, origins = sizes[kept], np.arange(start, len(levels))
    known = np.searchsorted(kept, unknown_from(origins - origins % RERANK, horizon))
    stops, ranking = np.unique(known, return_inverse=True)
    own_from, evident_at = (0, 0) if base_sizes is None else _departure(sizes, base_sizes[kept])
    firsts = np.maximum(stops - REMEMBERED, np.where(stops >= evident_at, own_from, 0))
    found = np.array([_summary(sizes[a:b]) for a, b in zip(firsts, stops, strict=True)])[ranking]
    return PastErrors(horizon, (stops - firsts)[ranking] / horizon, found[:, 0], found[:, 1:])


def _summary(sizes: Floats) -> Floats:
    """The mean, which is never zero, and then the quantiles."""
    count = len(sizes)
    # A new error is as likely to fall in any of the gaps that the ranked ones leave.
    quantiles = np.interp(SHARES * (count + 1), np.arange(count + 1), np.append(0, np.sort(sizes)))
    total = np.minimum(sizes, OUTLIER * quantiles[-2]).sum()
    return np.append((total + 0.01) / (count + 0.01), quantiles)


def _telling_rows(steps: Floats) -> Ints:
    """Bars whose errors say something of the next: past the warm-up, and not in a flat stretch."""
    rows = np.arange(len(steps))
    last_move = np.maximum.accumulate(np.where(steps != 0, rows, 0))
    return rows[(np.cumsum(steps != 0) > WARM_UP) & (rows - last_move < STALE)]


def _departure(errors: Floats, naive_errors: Floats) -> tuple[int, int]:
    """Where a system's own errors begin, and after how many they are plainly not naive ones.

    Until then the naive forecast's longer record stands in for the system's.
    """
    own = np.logical_or.accumulate(errors != naive_errors)
    gap = np.abs(np.cumsum(errors - naive_errors))
    evident = (np.cumsum(own) >= WARM_UP) & (gap > 0.1 * np.cumsum(naive_errors * own))
    return (int(own.argmax()), int(evident.argmax()) + 1) if evident.any() else (0, 0)
