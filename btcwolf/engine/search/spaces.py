"""Search spaces: from a wolf's place in the unit cube to a model's hyperparameters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Value = float | int | str
Params = dict[str, Value]
Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class RangeAxis:
    name: str
    low: float
    high: float
    whole: bool = False
    log: bool = True

    def at(self, place: float) -> Value:
        low, high = self.low, self.high
        value = float(low * (high / low) ** place if self.log else low + place * (high - low))
        # Few digits, so that the value printed is the value used.
        digits = 3 + max(0, int(math.log10(max(-low, high) / (high - low))))
        return round(value) if self.whole else min(max(float(f"{value:.{digits}g}"), low), high)

    def ticks(self) -> Ticks:
        """Round values, with their places on the axis."""
        if not self.log:
            values = dict.fromkeys(float(self.at(quarter / 4)) for quarter in range(5))
            return [((value - self.low) / (self.high - self.low), f"{value:g}") for value in values]
        decades = math.log10(self.high / self.low)
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        digits = (1, 2, 5) if decades < 2.5 else (1,)
        return [
            (math.log10(value / self.low) / decades, f"{value:g}".replace("e-0", "e-"))
            for value in (float(f"{digit}e{power}") for power in powers for digit in digits)
            if self.low <= value <= self.high
        ]


@dataclass(frozen=True)
class ChoiceAxis:
    name: str
    choices: tuple[Value, ...]

    def at(self, place: float) -> Value:
        return self.choices[min(int(place * len(self.choices)), len(self.choices) - 1)]

    def ticks(self) -> Ticks:
        count = len(self.choices)
        return [((i + 0.5) / count, str(choice)) for i, choice in enumerate(self.choices)]


Axis = RangeAxis | ChoiceAxis
Space = tuple[Axis, ...]


def params_at(space: Space, position: Sequence[float]) -> Params:
    return {axis.name: axis.at(place) for axis, place in zip(space, position, strict=True)}
