"""What a probe found."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["features", "forecaster"]
Cause = Literal["own-date", "next-bars", "whole-series", "in-sample", "shuffled", "row-choice"]


@dataclass(frozen=True)
class ColumnReach:
    """How many bars ahead a column sees: 0 if it is causal, or not deterministic and so unjudged.

    `at_least` means that it sees about as far as was probed. `shift` is the largest movement of a
    past value, in the column's standard deviations: NaN where that has no meaning, as for text.
    `cause` is the likeliest kind of leak, if there is one.
    """

    name: str
    reach: int
    at_least: bool
    shift: float
    deterministic: bool = True
    cause: Cause | None = None


@dataclass(frozen=True)
class LeakReport:
    """`notes` are sentences on what was assumed, or could not be checked."""

    columns: tuple[ColumnReach, ...]
    deterministic: bool
    notes: tuple[str, ...] = ()
    kind: Kind = "features"
    calls: int = 0

    @property
    def leaks(self) -> bool:
        return any(column.reach > 0 for column in self.columns)
