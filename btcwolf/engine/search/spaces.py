"""Search spaces: from a wolf's place in the unit cube to a model's hyperparameters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Value = float | int | str
Params = dict[str, Value]
Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class LogAxis:
    name: str
    low: float
    high: float
    whole: bool = False

    def at(self, place: float) -> Value:
        value = float(self.low * (self.high / self.low) ** place)
        # Three digits, so that the value printed is the value used.
        return round(value) if self.whole else float(f"{value:.3g}")

    def ticks(self) -> Ticks:
        """Round values, with their places on the axis."""
        decades = math.log10(self.high / self.low)
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        digits = (1, 2, 5) if decades < 2.5 else (1,)
        values = [float(f"{digit}e{power}") for power in powers for digit in digits]
        return [
            (math.log10(value / self.low) / decades, f"{value:g}".replace("e-0", "e-"))
            for value in values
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


Axis = LogAxis | ChoiceAxis
Space = tuple[Axis, ...]


def params_at(space: Space, position: Sequence[float]) -> Params:
    return {axis.name: axis.at(place) for axis, place in zip(space, position, strict=True)}
